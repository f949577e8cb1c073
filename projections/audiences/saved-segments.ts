import { type SavedSegment, savedSegment } from '../../domain/audiences/saved-segment.js';
import type { Collection } from '../kernel/collection.js';
import { projection, upsert } from '../kernel/projection.js';

export type SavedSegmentRow = SavedSegment & { id: string; deleted: boolean };

export const savedSegments: Collection<SavedSegmentRow> = {
  name: 'savedSegments',
  fields: { deleted: 'boolean', name: 'string' },
  indexes: [['deleted', 'name']],
};

export const savedSegmentProjection = projection(savedSegment, {
  version: 'saved-segments-1',
  collections: [savedSegments],
  project: (event, { id }) => [
    upsert(savedSegments, id, (row) => {
      const next = savedSegment.evolve(row, event);
      return next ? { ...next, id, deleted: false } : row && { ...row, deleted: true };
    }),
  ],
});
