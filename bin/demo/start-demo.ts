import { ContainerModule } from 'inversify';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { type PageOptions, type Sandbox, startSandbox } from '../../adapters/sandbox/sandbox.js';
import { importSubscribers } from '../../application/people/import/import.js';
import { actingAs } from '../../application/runtime/app.js';
import { operator } from '../../domain/access/actor.js';
import { valueOf } from '../commands/support/value-of.js';
import { startService } from '../modules/service.js';
import { ConsoleLinks, processRoles } from '../modules/tokens.js';
import { type Environment, parseSettings } from '../settings/settings.js';
import { askForApproval } from './approval.js';
import { addColleague } from './colleague.js';
import { startDealScene } from './deal.js';
import { readersCsv, recordHistory, retentionDays } from './history.js';
import { startInboxScene } from './inbox.js';
import { writeReplies } from './replies.js';
import { describeSample, sampleChannel, sampleCsv, sampleLeader, sampleMembers } from './sample.js';
import type { Scene } from './scene.js';
import { startWebhookScene } from './webhooks.js';
import { newcomer, startWelcomeSeries } from './welcome.js';

interface Demo {
  /** The chat page. */
  url: string;
  stop: () => Promise<void>;
}

type Undo = () => Promise<void>;

const sceneStarters: readonly (() => Promise<Scene>)[] = [startInboxScene, startDealScene, startWebhookScene];

export async function startDemo(environment: Environment): Promise<Demo> {
  const started: Undo[] = [];
  const stop = (): Promise<void> => undoAll(started);
  try {
    return { url: await assemble(environment, (undo) => started.push(undo)), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Last first. One that fails does not keep the others from running. */
async function undoAll(started: Undo[]): Promise<void> {
  try {
    await started.pop()?.();
  } finally {
    if (started.length > 0) await undoAll(started);
  }
}

/** Only harmless settings carry over, so the demo can never reach a real store or a real person. */
async function assemble(environment: Environment, onStop: (undo: Undo) => void): Promise<string> {
  const { VESTNIK_PORT, VESTNIK_API_TOKEN, VESTNIK_TIMEZONE, VESTNIK_LOG_LEVEL = 'error' } = environment;
  const kept = { VESTNIK_PORT, VESTNIK_API_TOKEN, VESTNIK_TIMEZONE, VESTNIK_LOG_LEVEL };
  const { port: wantedPort, apiToken = randomBytes(24).toString('base64url') } = parseSettings(kept);

  const dataDir = await mkdtemp(join(tmpdir(), 'vestnik-demo-'));
  onStop(() => rm(dataDir, { recursive: true, force: true }));
  const scenes: Scene[] = [];
  for (const startScene of sceneStarters) {
    const scene = await startScene();
    onStop(scene.close);
    scenes.push(scene);
  }
  // Links name the port, so it is chosen before the service starts. Any will do when its own is busy.
  const port = await claimable(wantedPort).catch(() => claimable(0));
  const sceneLinks = scenes.map(({ link }) => link);
  // The console signs in with the token after the #, which a browser never sends.
  const consoleLink = { title: 'Console', url: `http://127.0.0.1:${port}/#token=${encodeURIComponent(apiToken)}` };
  const setupToken = randomBytes(32).toString('base64url');
  const editorLink = { title: 'Console as an editor', url: `http://127.0.0.1:${port}/#setup=${setupToken}` };
  const sandbox = await startSandbox({ latencyMs: 60, page: pageOf([consoleLink, editorLink, ...sceneLinks]) });
  onStop(() => sandbox.close());

  const settings = parseSettings({
    ...kept,
    ...scenes.reduce<Environment>((all, scene) => ({ ...all, ...scene.environment }), {}),
    VESTNIK_PORT: String(port),
    VESTNIK_PUBLIC_URL: `http://127.0.0.1:${port}`,
    VESTNIK_API_TOKEN: apiToken,
    VESTNIK_DATA_DIR: dataDir,
    VESTNIK_RETENTION_DAYS: String(retentionDays),
    TELEGRAM_BOT_TOKEN: sandbox.token,
    TELEGRAM_API_ROOT: sandbox.url,
    ADMIN_TELEGRAM_IDS: String(sampleLeader.telegramId),
  });
  const links = new ContainerModule(({ bind }) => {
    bind(ConsoleLinks).toConstantValue([
      { title: 'Telegram chats', russianTitle: 'Чаты Telegram', url: sandbox.url },
      ...sceneLinks,
    ]);
  });
  await recordHistory(settings);
  const service = await startService(settings, processRoles, links);
  onStop(service.stop);

  for (const text of [sampleCsv(Date.now()), readersCsv(Date.now())]) {
    const csv = Readable.from([Buffer.from(text)]);
    valueOf(await importSubscribers(actingAs(service.app, operator), operator, csv, { timezone: settings.timezone }));
  }
  await addColleague(service.app, setupToken);
  await askForApproval(service.app);
  await startWelcomeSeries(service.app);
  meetTheBot(sandbox);
  for (const scene of scenes) await scene.begin(service, apiToken);
  await writeReplies(service.app, sandbox);
  return sandbox.url;
}

const pageOf = (links: PageOptions['links']): PageOptions => ({
  leader: { id: sampleLeader.telegramId, name: sampleLeader.name, note: 'Leader: this is you' },
  recipients: [
    ...sampleMembers
      .slice(0, 4)
      .map((person) => ({ id: person.telegramId, name: person.name, note: describeSample(person) })),
    newcomer,
  ],
  channel: { id: sampleChannel.id, name: sampleChannel.title, note: `Channel @${sampleChannel.username}` },
  links,
});

function meetTheBot(sandbox: Sandbox): void {
  const { telegramId } = sampleLeader;
  sandbox.addChat({ ...sampleChannel, type: 'channel', admins: [telegramId], botIsAdmin: false }).promoteBot();
  sandbox.user({ id: telegramId }).send('/start');
}

/** The port that listening on `port` gives. Rejects when it is busy. */
async function claimable(port: number): Promise<number> {
  const probe = createServer().listen(port, '127.0.0.1');
  await once(probe, 'listening');
  const address = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return address.port;
}
