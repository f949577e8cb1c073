import type { EventLog, RecordedEvent } from '../../application/ports/event-log.js';
import { StoreUnavailable } from '../../application/ports/store-unavailable.js';
import { createApp, defaultTuning } from '../../application/runtime/app.js';
import { features } from '../support/modules.js';
import type { simulatedTime } from './clock.js';
import type { History, PortCall, StepOf } from './history.js';
import { simulatedOutside } from './outside.js';
import { quietPorts } from './quiet-ports.js';
import { simulatedReceivers } from './receivers.js';
import { sendersOf } from './senders.js';
import { memoryDocuments, memoryLeases, memoryLog, memoryWorkingState } from './stores.js';

/** A time in which a node could not count on doing or recording anything. */
export interface Mishap {
  node: number;
  from: number;
  to: number;
}

/** All that outlives a node: the stores, the providers, the faults that lie in wait, and the record of what happened. */
export function setStage({ clock, setBack }: ReturnType<typeof simulatedTime>, history: History) {
  const events: (Pick<RecordedEvent, 'id' | 'stream' | 'event'> & { at: number })[] = [];
  const stored = memoryLog(clock);
  const log: EventLog = {
    ...stored,
    async append(stream, revision, added) {
      const appended = await stored.append(stream, revision, added);
      if (!appended.conflict && Number(appended.position) > events.length) {
        for (const { id, event } of added) events.push({ id, stream, event, at: clock.elapsed() });
      }
      return appended;
    },
  };
  const stores = {
    log,
    documents: memoryDocuments(),
    leases: memoryLeases(clock),
    workingState: memoryWorkingState(clock),
  };

  const clockSteps: { at: number; ms: number }[] = [];
  const reached = new Set<string>();
  /** Exceptions that no fault explains. */
  const errors: string[] = [];
  const unexpected = (error: unknown) => {
    if (error instanceof Error && !(error instanceof StoreUnavailable)) errors.push(error.stack!);
  };
  const shared = { ...features, senders: sendersOf(history), ...quietPorts(unexpected) };
  const { chunkSize, jobsPerPage, shortWaitMs } = history;
  const tuning = { ...defaultTuning, chunkSize, jobsPerPage, shortWaitMs, runsAhead: 2 };

  return {
    clock,
    history,
    stores,
    events,
    shared,
    tuning,
    /** For setting the scene and looking on: no fault touches it. */
    app: createApp({ ...stores, clock, ...shared }, tuning),
    outside: simulatedOutside(clock, history, reached),
    receivers: simulatedReceivers(clock, history),
    faults: {
      traps: [] as StepOf<'trap'>[],
      outages: [] as { store: 'log' | 'documents'; node: number | undefined; until: number }[],
      lagUntil: 0,
      /** Appends whose callers have given up, and that have not reached the log yet. */
      onTheirWay: new Set<{ stream: string; landing: Promise<{ conflict: boolean }> }>(),
      called: new Set<PortCall>(),
    },
    mishaps: [] as Mishap[],
    /** From when a lane's driver began to stand down for another process, until it had let go. */
    handovers: [] as { lane: string; from: number; to: number }[],
    /** Other times in which the lane may stand still, such as a clean restart or lagging read models. */
    upsets: [] as { from: number; to: number }[],
    clockSteps,
    setClockBack(ms: number) {
      clockSteps.push({ at: clock.elapsed(), ms });
      setBack(ms);
    },
    reached,
    errors,
    unexpected,
  };
}

export type Stage = ReturnType<typeof setStage>;
