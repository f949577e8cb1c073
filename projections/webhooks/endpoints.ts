import { type Endpoint, endpoint } from '../../domain/webhooks/endpoint.js';
import type { Collection, Documents } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { projection, upsert } from '../kernel/projection.js';

export interface EndpointRow extends Endpoint {
  id: string;
  createdKey: string;
  /** Where in the log it was added. It is told of nothing before. */
  since: string;
}

export const endpoints: Collection<EndpointRow> = {
  name: 'endpoints',
  fields: { removed: 'boolean', createdKey: 'string' },
  indexes: [['removed', 'createdKey']],
};

export const endpointProjection = projection(endpoint, {
  version: 'endpoints-1',
  collections: [endpoints],
  project(event, { id }) {
    function apply(row: EndpointRow | undefined, position: string): EndpointRow | undefined {
      const next = endpoint.evolve(row, event);
      return next && { ...next, id, createdKey: sortable(next.createdAt) + id, since: row?.since ?? position };
    }
    return [upsert(endpoints, id, apply)];
  },
});

export const maxEndpoints = 20;

/** Oldest first. Requests made at the same moment can take it a little past the limit. */
export const presentEndpoints = (documents: Documents): Promise<EndpointRow[]> =>
  documents.find(endpoints, { where: [{ field: 'removed', eq: false }], orderBy: 'createdKey', limit: 1000 });
