import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { startSandbox } from '../../adapters/sandbox/sandbox.js';
import { importSubscribers } from '../../application/subscribers/import.js';
import { operator } from '../../domain/actor.js';
import { roles } from '../part.js';
import { startService } from '../service.js';
import { type Environment, parseSettings } from '../settings.js';
import { describeSample, sampleCsv, sampleLeader, sampleMembers } from './sample.js';

export interface Demo {
  /** The chat page. */
  url: string;
  stop: () => Promise<void>;
}

/** Only harmless settings carry over, so the demo can never reach a real store or a real person. */
export async function startDemo(environment: Environment): Promise<Demo> {
  const { VESTNIK_PORT, VESTNIK_API_TOKEN, VESTNIK_TIMEZONE, VESTNIK_LOG_LEVEL = 'warn' } = environment;
  const kept = { VESTNIK_PORT, VESTNIK_API_TOKEN, VESTNIK_TIMEZONE, VESTNIK_LOG_LEVEL };
  const { port } = parseSettings(kept);
  const recipients = sampleMembers
    .slice(0, 4)
    .map((person) => ({ id: person.telegramId, name: person.name, note: describeSample(person) }));
  const leader = { id: sampleLeader.telegramId, name: sampleLeader.name };
  const sandbox = await startSandbox({ latencyMs: 60, page: { leader, recipients } });
  const dataDir = await mkdtemp(join(tmpdir(), 'vestnik-demo-'));
  const settings = parseSettings({
    ...kept,
    VESTNIK_PORT: String((await isFree(port)) ? port : 0),
    VESTNIK_DATA_DIR: dataDir,
    TELEGRAM_BOT_TOKEN: sandbox.token,
    TELEGRAM_API_ROOT: sandbox.url,
    ADMIN_TELEGRAM_IDS: String(leader.id),
  });
  const service = await startService(settings, roles);

  const csv = Readable.from([Buffer.from(sampleCsv(Date.now()))]);
  const imported = await importSubscribers(service.app, operator, csv, { timezone: settings.timezone });
  if (!imported.ok) throw new Error(imported.refusal.message);
  sandbox.user({ id: leader.id }).send('/start');

  return {
    url: sandbox.url,
    async stop() {
      await service.stop();
      await sandbox.close();
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}

/** The demo's API takes any port when its own is busy, since the page does not need it. */
async function isFree(port: number): Promise<boolean> {
  const probe = createServer().listen(port, '127.0.0.1');
  const free = await once(probe, 'listening').then(
    () => true,
    () => false,
  );
  if (free) await once(probe.close(), 'close');
  return free;
}
