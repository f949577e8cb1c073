import type { App } from '../runtime/app.js';
import { type Lease, LeaseLost } from '../runtime/lease.js';

/** One look at all that may have grown old. */
export interface Pass {
  app: App;
  lease: Lease;
  /** When it began, before it read any read model. */
  at: number;
  /** What ended before this is old. */
  cutoff: number;
  /** Call before each summary. It makes sure that a round has begun. */
  begin: () => Promise<void>;
}

export type Tenure = Pick<Pass, 'app' | 'lease'>;

/** Call between steps. It keeps the projector's backlog to one step, so that sending goes on. */
export async function giveWay({ app, lease }: Tenure): Promise<void> {
  if (lease.signal.aborted || !lease.held()) throw new LeaseLost();
  await app.readModels.catchUpPatiently(['sending', 'reporting']);
  // An embedded store would never give way by itself.
  await app.clock.sleep(0);
}
