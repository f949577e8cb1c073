import type { JobRow } from '../../../projections/delivery/jobs.js';
import type { App } from '../../runtime/app.js';
import type { JobKind, Plan, PlanRequest } from './job-kind.js';

/** Asks a job's kind for plans, and sees to it that none repeats a target that the read models do not show yet. */
export interface Planner {
  next: (request: PlanRequest) => Promise<Plan | undefined>;
  /** Call once a plan is in the log, if another may follow. */
  recorded: (plan: Plan) => Promise<void>;
}

/** How far the read models may be behind a kind that plans ahead of them. It bounds what is remembered here. */
const maxLagMs = 500;

export function plannerOf({ clock, readModels }: App, job: JobRow, kind: JobKind): Planner {
  let unprojected: { at: number; targets: ReadonlySet<string> }[] = [];
  const isPlanned = (target: string): boolean => unprojected.some(({ targets }) => targets.has(target));

  return {
    async next(request) {
      if (unprojected.length > 0) {
        const completeAsOf = await readModels.recent(maxLagMs);
        unprojected = unprojected.filter(({ at }) => at >= completeAsOf);
        // An audience is closed only on current rows. A fast lane is often drained, so it first asks for more.
        const plan = await kind.plan(job, { ...request, drained: false });
        const mayClose = request.drained && plan?.targets.length === 0;
        if (!mayClose && !plan?.targets.some(isPlanned)) return plan;
      }
      if (unprojected.length > 0) await readModels.catchUp();
      unprojected = [];
      return kind.plan(job, request);
    },
    async recorded({ targets }) {
      // Waiting for the projector after each chunk would leave a fast lane with nobody at hand.
      if (kind.plansAhead) unprojected.push({ at: clock.elapsed(), targets: new Set(targets) });
      else await readModels.catchUp();
    },
  };
}
