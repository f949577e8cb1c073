import type { Condition, Documents } from '../kernel/collection.js';
import { subscribers } from './subscribers.js';

/** The zones that people are in. `own` is the service's, which stands for those who have none. */
export interface Zones {
  own: string;
  all: readonly string[];
}

/** One look into an index for each zone, however many people there are. */
export async function zonesInUse(documents: Documents, own: string): Promise<Zones> {
  const all = new Set([own]);
  for (let last = ''; ; all.add(last)) {
    const where = [{ field: 'timezone', gt: last }];
    const [next] = await documents.findKeys(subscribers, { where, orderBy: 'timezone', limit: 1 });
    if (!next) return { own, all: [...all] };
    last = String(next.order);
  }
}

/** For subscribers: those in `some` of the zones. */
export const inZones = ({ own, all }: Zones, some: readonly string[]): Condition =>
  some.includes(own)
    ? { field: 'timezone', notIn: all.filter((zone) => !some.includes(zone)) }
    : { field: 'timezone', in: some };
