import type { Broadcast } from '../../domain/broadcasts/broadcast.js';
import { goesByZone, openingIn } from '../../domain/broadcasts/timing.js';
import { keyOfLimits } from '../../domain/delivery/limits.js';
import { inZones, type Zones, zonesInUse } from '../../projections/people/zones.js';
import type { Plan, PlanRequest } from '../delivery/jobs/job-kind.js';
import type { App } from '../runtime/app.js';
import { planAudience, readCursor } from './plan.js';

/** Sleepers who fit in this many chunks are planned all the same, so that a small broadcast's ledger names everyone. */
const fewChunks = 4;
const zonesKeptMs = 10_000;

type Planner = (id: string, broadcast: Broadcast, request: PlanRequest) => Promise<Plan>;

/**
 * Plans only the zones whose time has come, so that a sleeping million is never read. The audience is walked again
 * whenever a zone opens. The sweep after the cut-off takes no notice of zones, so nobody who moves is missed.
 */
export function plannerByZone(app: App): Planner {
  let kept: { zones: Zones; at: number } | undefined;

  async function zonesAsOf(maxAgeMs: number): Promise<Zones> {
    const at = app.clock.elapsed();
    if (!kept || at - kept.at >= maxAgeMs) kept = { zones: await zonesInUse(app.documents, app.timezone), at };
    return kept.zones;
  }

  const planOnward: Planner = async (id, broadcast, request) => {
    const planAll = (cursor: string): Promise<Plan> => planAudience(app, id, broadcast, { ...request, cursor });
    const isPastCutOff = readCursor(request.cursor).cutOffAt !== undefined;
    if (!goesByZone(broadcast, request.limits) || isPastCutOff) return planAll(request.cursor);

    const now = app.clock.now();
    const opensAt = (zone: string): number => openingIn(zone, broadcast, request.limits, now).at;
    const openingsOf = ({ all }: Zones): number[] => all.map(opensAt).filter((at) => at > now);
    function walk(zones: Zones, wanted: 'open' | 'closed', from: string, limit = request.limit): Promise<Plan> {
      const some = zones.all.filter((zone) => (opensAt(zone) > now ? 'closed' : 'open') === wanted);
      const cursor = passingOver(from, openingsOf(zones), keyOfLimits(request.limits));
      return planAudience(app, id, broadcast, { ...request, cursor, limit, drained: false }, [inZones(zones, some)]);
    }

    const rest = await walk(await zonesAsOf(zonesKeptMs), 'open', request.cursor);
    if (rest.targets.length > 0 || !request.drained) return rest;
    const zones = await zonesAsOf(0);
    const openings = openingsOf(zones);
    if (openings.length > 0) {
      // Someone before the cursor may have moved into an open zone, so it looks once more before the job sleeps.
      const missed = await walk(zones, 'open', '');
      if (missed.targets.length > 0) return missed;
      const few = fewChunks * request.limit;
      const sleepers = await walk(zones, 'closed', '', few + 1);
      if (sleepers.targets.length > few) return { targets: [], cursor: request.cursor, nextAt: Math.min(...openings) };
    }
    return planAll(rest.cursor ?? '');
  };

  return async (id, broadcast, request) => {
    const plan = await planOnward(id, broadcast, request);
    const { passedOver } = readCursor(plan.cursor ?? '');
    if (!passedOver || plan.targets.length > 0 || request.drained) return plan;
    // `planOnward` starts again only once everyone planned has been tried, and their chats may be busy for long. A zone
    // that has opened meanwhile must not wait for that.
    const hasOpened = passedOver.until <= app.clock.now() || passedOver.under !== keyOfLimits(request.limits);
    return hasOpened ? planOnward(id, broadcast, { ...request, cursor: '' }) : plan;
  };
}

/** Notes in the cursor that its walk leaves out zones that open at these times. */
function passingOver(from: string, openings: readonly number[], limitsKey: string): string {
  if (openings.length === 0) return from;
  const cursor = readCursor(from);
  const { until = Infinity, under = limitsKey } = cursor.passedOver ?? {};
  return JSON.stringify({ ...cursor, passedOver: { until: Math.min(until, ...openings), under } });
}
