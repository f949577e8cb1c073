import { defaultPolicy, type Policy, policy, policyId } from '../../domain/policy/policy.js';
import type { Collection, Documents } from '../kernel/collection.js';
import { projection, upsert } from '../kernel/projection.js';

interface PolicyRow {
  id: string;
  policy: Policy;
}

const policies: Collection<PolicyRow> = { name: 'policy', fields: {}, indexes: [] };

export const policyProjection = projection(policy, {
  version: 'policy-1',
  collections: [policies],
  project: (event, { id }) => [
    upsert(policies, id, (row) => ({ id, policy: policy.evolve(row?.policy ?? defaultPolicy, event) })),
  ],
});

/** The policy as the read models have it, for a caller that has waited for them. It reads one row. */
export const policyIn = async (documents: Documents): Promise<Policy> =>
  (await documents.get(policies, policyId))?.policy ?? defaultPolicy;
