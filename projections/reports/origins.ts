import type { Origin } from '../../domain/delivery/expiry.js';
import { jobs } from '../delivery/jobs.js';
import type { Collection, Documents } from '../kernel/collection.js';

/** For the jobs whose own rows have expired, since some totals are kept under a job's id. */
export const expiredOrigins: Collection<Origin & { id: string }> = {
  name: 'expiredOrigins',
  group: 'reporting',
  fields: {},
  indexes: [],
};

export async function jobOrigins(documents: Documents, ids: readonly string[]): Promise<Map<string, Origin>> {
  const found = await documents.getMany(jobs, ids);
  const others = ids.filter((id) => !found.has(id));
  return new Map<string, Origin>([...found, ...(await documents.getMany(expiredOrigins, others))]);
}
