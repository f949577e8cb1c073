import { type CustomEvent, customEvent } from '../../domain/sequences/custom-event.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { projection, upsert } from '../kernel/projection.js';

export type CustomEventRow = CustomEvent & { id: string; timeKey: string };

export const customEvents: Collection<CustomEventRow> = {
  name: 'customEvents',
  fields: { subscriberId: 'string', timeKey: 'string' },
  indexes: [['subscriberId', 'timeKey']],
};

export const customEventProjection = projection(customEvent, {
  version: 'custom-events-1',
  collections: [customEvents],
  project: (event, { id }) => [
    upsert(customEvents, id, (row) => {
      const next = customEvent.evolve(row, event);
      return next && { ...next, id, timeKey: sortable(next.at) + id };
    }),
  ],
});
