import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import {
  type DeadRun,
  deadRuns,
  type DeadRunVerdict,
  isBelieved,
  judge,
  noteDead,
  pauseOnDeadRun,
  runAt,
  runLength,
} from '../../domain/broadcasts/dead-run.js';
import { notGiven, type Reason } from '../../domain/kernel/reason.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import type { Gone } from '../delivery/jobs/job-kind.js';
import { markUnreachable } from '../people/commands.js';
import { liftBounce } from '../people/lift-bounce.js';
import type { App } from '../runtime/app.js';
import { type InTurn, takingTurns } from '../runtime/in-turn.js';
import { execute, load } from '../runtime/streams.js';
import { digest } from '../runtime/tokens.js';
import { countTried, deadAt, domainOf } from './dead-addresses.js';
import { loadBroadcast, record } from './decide.js';

/** The ledger orders of the latest dead addresses at one domain, in order. */
type Latest = string[];

/** Postfix gives up on a mail after five days. */
const latestKeptMs = 7 * dayMs;

const latestKey = async (app: App, job: string, domain: string): Promise<string> =>
  `dead-at:${digest((await app.installation()).sign, 'dead-at', `${job}\n${domain}`, 32)}`;

/** Each node has its own turns, so a simulated one that dies holds up no other. Its read models identify it. */
const turnsByNode = new WeakMap<App['readModels'], InTurn>();

/** A relay's refusals come many at once, and would all be believed before any of them was counted. */
function inTurn<Value>({ readModels }: App, key: string, work: () => Promise<Value>): Promise<Value> {
  const turns = turnsByNode.get(readModels) ?? takingTurns();
  turnsByNode.set(readModels, turns);
  return turns(key, work);
}

/**
 * Suppresses an address that a campaign found dead, unless it is part of a run at its domain. A run shows only at its
 * tenth address, so the suppressions before that are then lifted. Safe to repeat.
 */
export async function takeDeadAddress(app: App, job: string, { target, ...news }: Gone): Promise<void> {
  const domain = domainOf(news.address);
  const key = await latestKey(app, job, domain);
  await inTurn(app, key, async () => {
    const known = runAt((await load(app, deadRuns, job)).state, domain);
    if (isBelieved(known)) await markUnreachable(app, target, { channel: 'email', ...news });
    // A single message is its own job, and makes no run.
    if (known?.verdict || !(await app.documents.get(broadcasts, job))) return;
    // The list of the latest is deleted as the last step below. If a known run still has one, a crash cut its handling
    // short.
    const latest = known ? await latestUnder(app, key) : await addToLatest(app, key, job, target);
    const run = known ?? (await lookForRun(app, job, domain, latest));
    if (!run || latest.length === 0) return;
    await spare(app, job, domain, latest);
    await record(app, job, (state, at) => pauseOnDeadRun(state, run, at));
    await app.workingState.delete(key);
    app.logger.warn({ job, domain }, 'a run of dead addresses waits for a verdict');
  });
}

async function latestUnder(app: App, key: string): Promise<Latest> {
  return ((await app.workingState.get(key))?.value ?? []) as Latest;
}

/** The retries need no bound: a write is lost only when another process has added an address, which is progress. */
async function addToLatest(app: App, key: string, job: string, target: string): Promise<Latest> {
  await app.readModels.catchUp();
  const row = await app.documents.get(ledger, ledgerId(job, target));
  while (row) {
    const entry = await app.workingState.get(key);
    const others = ((entry?.value ?? []) as Latest).filter((order) => order !== row.order);
    const latest = [...others.slice(1 - runLength), row.order];
    if (await app.workingState.put(key, latest, entry?.version, latestKeptMs)) return latest;
  }
  return [];
}

async function lookForRun(app: App, job: string, domain: string, latest: Latest): Promise<DeadRun | undefined> {
  const orders = latest.toSorted();
  const dead = latest.length;
  const tried = dead < runLength ? dead : await countTried(app, job, domain, orders[0] ?? '', orders.at(-1) ?? '');
  // With too few this still reads the stream, where another process may have recorded a run meanwhile.
  const noted = await execute(app, deadRuns, job, (runs) =>
    noteDead(runs, { domain, dead, tried, at: app.clock.now() }),
  );
  return noted.ok ? runAt(noted.value.state, domain) : undefined;
}

/** Lifts what the campaign suppressed at the domain. The ledger may not show yet that the latest are dead. */
async function spare(app: App, job: string, domain: string, latest: Latest): Promise<void> {
  const where = [
    { field: 'job', eq: job },
    { field: 'order', in: latest },
  ];
  const rows = latest.length > 0 ? await app.documents.find(ledger, { where, orderBy: 'order', limit: runLength }) : [];
  for (const { target } of rows) await liftBounce(app, target.id);
  for await (const { target } of deadAt(app, job, domain)) await liftBounce(app, target.id);
}

export async function listDeadRuns(app: App, actor: Actor, id: string): Promise<Result<readonly DeadRun[]>> {
  const found = await loadBroadcast(app, actor, id);
  return found.ok ? ok((await load(app, deadRuns, id)).state) : found;
}

/** A repeat completes what a crash left undone. */
export async function judgeDeadRun(
  app: App,
  actor: Actor,
  id: string,
  domain: string,
  verdict: DeadRunVerdict,
): Promise<Result<readonly DeadRun[]>> {
  if (!may(actor, 'judge a run of dead addresses')) return forbidden('judge a run of dead addresses');
  const campaign = await loadBroadcast(app, actor, id);
  if (!campaign.ok) return campaign;
  return inTurn(app, await latestKey(app, id, domain), async () => {
    const judged = await execute(app, deadRuns, id, (runs) => judge(runs, domain, verdict, app.clock.now()));
    if (!judged.ok) return judged;
    for await (const { target, bounceStatus: status } of deadAt(app, id, domain)) {
      const reason: Reason = status ? { code: 'bounced', values: { status } } : (target.reason ?? notGiven);
      // Someone who has changed their address since then is left alone.
      const at = target.sentAt ?? campaign.value.startedAt ?? 0;
      if (verdict === 'dead') await markUnreachable(app, target.id, { channel: 'email', reason, at });
      else await liftBounce(app, target.id);
    }
    return ok(judged.value.state);
  });
}
