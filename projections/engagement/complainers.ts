import { expiry } from '../../domain/delivery/expiry.js';
import type { Collection } from '../kernel/collection.js';
import { projection, upsert } from '../kernel/projection.js';

/** Subscribers whose complaint only an expired ledger told of. Their suppression must never be lifted. */
export const complainers: Collection = { name: 'complainers', fields: {}, indexes: [] };

export const complainerProjection = projection(expiry, {
  version: 'complainers-1',
  collections: [complainers],
  project: (event) =>
    ('complainers' in event ? (event.complainers ?? []) : []).map((id) => upsert(complainers, id, () => ({ id }))),
});
