import { type Group, groups } from '../../projections/kernel/collection.js';
import { projectionsOf } from '../../projections/kernel/projection.js';
import { logStart } from '../ports/event-log.js';
import { asError } from '../ports/observability.js';
import type { Ports } from '../ports/ports.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { Installation } from './installation.js';
import { type News, watchNews } from './news.js';
import { together } from './together.js';
import { createWakeup, type Wakeup } from './wakeup.js';

export interface ReadModels {
  /**
   * Waits until the sending group holds all that any process had written when it was called, so a query that follows
   * reads its caller's writes. Throws `Behind`, a `StoreUnavailable`, after `timeoutMs`.
   */
  catchUp: (timeoutMs?: number) => Promise<void>;
  /** Like `catchUp`, for any group. */
  catchUpOn: (group: Group, timeoutMs?: number) => Promise<void>;
  /** For commands: it outwaits an upgrade or a dead projector's lease, and gives up only on a stall. All groups by default. */
  catchUpPatiently: (wanted?: readonly Group[]) => Promise<void>;
  /** Like `catchUp`, but content with an earlier one. Gives the `clock.elapsed()` up to which they are complete. */
  recent: (maxAgeMs: number) => Promise<number>;
  /** Changes whenever the sending group's rows are dropped or replaced. */
  epoch: () => Promise<string | undefined>;
  /** What a group's checkpoint's `source` must be for the rows to suit this log and this program. */
  source: (group: Group) => Promise<string>;
  /** Woken by this process's projector after each batch. */
  advanced: Wakeup;
  news: News;
}

export class Behind extends StoreUnavailable {
  constructor(group: Group) {
    super('The read model', `its ${group} group is behind the log; /healthz and \`vestnik doctor\` say why`);
  }
}

const defaultTimeoutMs = 10_000;
const stallMs = 30_000;
/** How often to look when the projector runs in another process. A store that is slow is asked less often. */
const pollMs = (waitedMs: number): number => Math.min(Math.max(20, waitedMs / 4), 250);

export function watchReadModels(ports: Ports, installation: () => Promise<Installation>): ReadModels {
  const { log, documents, projections, clock, logger } = ports;
  const advanced = createWakeup(clock);
  const versions = new Map(
    groups.map((group) => [
      group,
      projectionsOf(projections, group)
        .map(({ version }) => version)
        .sort()
        .join(),
    ]),
  );
  const source = async (group: Group): Promise<string> =>
    `${(await installation()).logIdentity} ${versions.get(group) ?? ''}`;
  let completeAsOf = -Infinity;
  let refreshing: Promise<void> | undefined;

  async function reachHead(group: Group, timeoutMs: number, whileAdvancing: boolean): Promise<void> {
    const wanted = await source(group);
    const asked = clock.elapsed();
    const head = await log.head();
    let seen = { at: asked, position: logStart };
    for (;;) {
      const checkpoint = await documents.checkpoint(group);
      if (checkpoint?.source === wanted && checkpoint.position >= head) break;
      if (whileAdvancing && checkpoint && checkpoint.position !== seen.position) {
        seen = { at: clock.elapsed(), position: checkpoint.position };
      }
      if (clock.elapsed() - seen.at > timeoutMs) throw new Behind(group);
      await advanced.wait(pollMs(clock.elapsed() - asked));
    }
    if (group === 'sending') completeAsOf = Math.max(completeAsOf, asked);
  }

  const catchUpOn = (group: Group, timeoutMs = defaultTimeoutMs): Promise<void> => reachHead(group, timeoutMs, false);
  const catchUpTogether = together(() => catchUpOn('sending'));
  const catchUp = (timeoutMs?: number): Promise<void> =>
    timeoutMs === undefined ? catchUpTogether() : catchUpOn('sending', timeoutMs);

  async function recent(maxAgeMs: number): Promise<number> {
    const age = clock.elapsed() - completeAsOf;
    if (age > maxAgeMs / 2) {
      refreshing ??= catchUp().finally(() => (refreshing = undefined));
      // Refreshing early keeps a busy caller from ever waiting. If that fails, the next caller meets the failure.
      if (age > maxAgeMs) await refreshing;
      else refreshing.catch((error: unknown) => logger.debug({ error: asError(error) }, 'read models not refreshed'));
    }
    return completeAsOf;
  }

  return {
    catchUp,
    catchUpOn,
    epoch: together(async () => (await documents.checkpoint())?.epoch),
    async catchUpPatiently(wanted = groups) {
      for (const group of wanted) await reachHead(group, stallMs, true);
    },
    recent,
    source,
    advanced,
    news: watchNews(ports, advanced),
  };
}
