import { parseStream } from '../../domain/kernel/aggregate.js';
import { request } from '../../domain/kernel/idempotency.js';
import { logStart, type Position, type RecordedEvent } from '../ports/event-log.js';
import { installationStream } from '../runtime/installation.js';
import { readLog } from '../runtime/read-log.js';
import { giveWay, type Tenure } from './pass.js';

export interface OldRequests {
  any: (cutoff: number) => Promise<boolean>;
  discard: (cutoff: number) => Promise<void>;
}

/** No read model lists the idempotency keys, so the log is read: from its start once, and then from where that ended. */
export function oldRequests(tenure: Tenure): OldRequests {
  const { log } = tenure.app;
  let doneUpTo: Position = logStart;

  /** Gives the newest event of each old stream, a batch at a time. A batch counts as done once the next is asked for. */
  async function* find(cutoff: number): AsyncGenerator<RecordedEvent[]> {
    // Events of format 1 have no time, and are older than the upgrade.
    const undatedAt = (await log.last(installationStream))?.envelope?.recordedAt ?? Infinity;
    const isOld = ({ envelope }: RecordedEvent): boolean => (envelope?.recordedAt ?? undatedAt) < cutoff;
    for await (const batch of readLog(log, doneUpTo, await log.head(), [request.prefix])) {
      const firstNew = batch.findIndex((recorded) => !isOld(recorded));
      const old = firstNew < 0 ? batch : batch.slice(0, firstNew);
      const streams = new Set(
        old.map(({ stream }) => stream).filter((name) => parseStream(name).prefix === request.prefix),
      );
      const lasts = await Promise.all([...streams].map((stream) => log.last(stream)));
      const due = lasts.flatMap((last) => (last && isOld(last) ? last : []));
      if (due.length > 0) yield due;
      doneUpTo = old.at(-1)?.position ?? doneUpTo;
      if (firstNew >= 0) return;
      await giveWay(tenure);
    }
  }

  return {
    async any(cutoff) {
      for await (const due of find(cutoff)) return due.length > 0;
      return false;
    },
    async discard(cutoff) {
      for await (const due of find(cutoff)) await Promise.all(due.map((last) => log.discard(last)));
    },
  };
}
