import type { HealthCheck } from '../operations/health.js';
import { asError } from '../ports/observability.js';
import type { App } from '../runtime/app.js';
import { type Lease, LeaseLost, whileLeased } from '../runtime/lease.js';
import { childOf } from '../runtime/workers.js';
import { oldRequests } from './requests.js';
import { roundState, runRound } from './round.js';

/** Its note says why retention is stuck, if it is. */
export const retentionLease = 'retention';

const everyMs = 3_600_000;
const afterFailureMs = 60_000;

export interface Retention {
  run: (app: App, signal: AbortSignal) => Promise<void>;
  health: HealthCheck;
}

/** Without `days` it expires nothing, and ends once it has finished any round that an earlier setting began. */
export function retentionWorker(days: number | undefined): Retention {
  let trouble: string | undefined;

  async function work(app: App, lease: Lease, onIdle: () => void): Promise<void> {
    const requests = oldRequests({ app, lease });
    while (!lease.signal.aborted) {
      try {
        if (days !== undefined || (await roundState(app)) !== 'RoundFinished')
          await runRound({ app, lease }, days, requests);
        trouble = undefined;
        if (days === undefined) onIdle();
      } catch (thrown) {
        if (thrown instanceof LeaseLost) break;
        // It is tried again without end, since the cause may pass, and health tells of it meanwhile.
        const error = asError(thrown);
        trouble = error.message;
        app.logger.error({ error }, 'retention is stuck; retrying');
      }
      await app.clock.sleep(trouble === undefined ? everyMs : afterFailureMs, lease.signal);
    }
    trouble = undefined;
  }

  return {
    health: { name: 'retention', advisory: true, trouble: () => trouble },
    run(app, signal) {
      const running = childOf(signal);
      return whileLeased(
        app,
        retentionLease,
        running.signal,
        (lease) => work(app, lease, () => running.abort()),
        () => trouble ?? '',
      );
    },
  };
}
