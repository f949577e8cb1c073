import { asError } from '../ports/observability.js';
import type { Ports } from '../ports/ports.js';
import { createWakeup, type Wakeup } from './wakeup.js';
import { untilBeat } from './workers.js';

/** Tells the workers of one process that the sending group's rows have changed, or that the wall clock was set. */
export interface News {
  /** Take it before reading the rows. */
  mark: () => number;
  /** Resolves once there is news since `mark`, after `ms`, or when `signal` aborts, whichever is first. */
  wait: (mark: number, ms: number, signal: AbortSignal) => Promise<void>;
  /** Tells it whether this process runs the projector now, whose every batch it then hears of. */
  setProjectedHere: (isHere: boolean) => void;
}

/** How often to look, by where the projector runs. */
const pollMs = { elsewhere: 200, here: 1000 };
/** A backstop, and how often an idle worker proves that its stores answer. */
const maxQuietMs = 10_000;
const clockStepMs = 100;

/** One look at the checkpoint serves every worker that waits, so an idle one costs nothing. */
export function watchNews({ documents, clock, logger }: Ports, advanced: Wakeup): News {
  const changed = createWakeup(clock);
  let seen = { rows: '', origin: 0 };
  let [waiting, looking, restMs] = [0, false, pollMs.elsewhere];

  async function hasChanged(): Promise<boolean> {
    const { epoch = '', position = '' } = (await documents.checkpoint()) ?? {};
    const [before, now] = [seen, { rows: `${epoch} ${position}`, origin: clock.now() - clock.elapsed() }];
    seen = now;
    return now.rows !== before.rows || Math.abs(now.origin - before.origin) > clockStepMs;
  }

  /** Each worker then meets the fault in its own step, and reports it. */
  function asNews(error: unknown): boolean {
    logger.debug({ error: asError(error) }, 'the checkpoint was not read');
    return true;
  }

  async function look(): Promise<void> {
    for (looking = true; waiting > 0;) {
      const batches = advanced.wakes();
      if (await hasChanged().catch(asNews)) changed.wake();
      if (advanced.wakes() === batches) await advanced.wait(untilBeat(clock.elapsed(), restMs));
    }
    looking = false;
  }

  return {
    mark: changed.wakes,
    setProjectedHere(isHere) {
      restMs = isHere ? pollMs.here : pollMs.elsewhere;
      advanced.wake();
    },
    async wait(mark, ms, signal) {
      if (ms <= 0 || changed.wakes() !== mark || signal.aborted) return;
      waiting++;
      const woken = changed.wait(Math.min(ms, maxQuietMs), signal);
      if (!looking) void look();
      await woken;
      waiting--;
    },
  };
}
