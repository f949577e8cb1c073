import { z } from 'zod';
import { audienceWarnings } from '../../../../../application/audiences/known-fields.js';
import {
  deleteSegment,
  getSegment,
  listSegments,
  saveSegment,
  segmentVersion,
} from '../../../../../application/audiences/saved-segments.js';
import { once } from '../../../../../application/runtime/idempotency.js';
import type { SavedSegment } from '../../../../../domain/audiences/saved-segment.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, pageOf, pageQuery, showing, timeAnswer, versionAnswer } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { warned, warnings } from '../kernel/warnings.js';
import { segmentInput, segmentName } from './schemas.js';

const params = z.object({ name: segmentName });

const answer = z.object({ name: z.string(), version: versionAnswer, segment: segmentInput, updatedAt: timeAnswer });

const show = (saved: SavedSegment): z.output<typeof answer> => ({
  name: saved.name,
  version: segmentVersion(saved),
  segment: saved.segment,
  updatedAt: formatTime(saved.updatedAt),
});

const shown = showing(show);

export const segmentRoutes = (): Route[] => [
  route({
    method: 'POST',
    path: '/segments',
    summary: 'Save a segment under its name. Broadcasts that are already scheduled keep the old one',
    right: 'change segments',
    body: z.strictObject({ name: segmentName, segment: segmentInput }),
    idempotent: true,
    conditional: true,
    status: 201,
    answer: answer.extend({ warnings }),
    async handle({ app, actor, body: { name, segment }, idempotency, seen }) {
      const saved = await once(app, idempotency, () => saveSegment(app, actor, name, segment, seen));
      if (!saved.ok) return saved;
      return warned(shown(await getSegment(app, actor, name)), (found) => audienceWarnings(app, found, 'segment'));
    },
  }),
  route({
    method: 'GET',
    path: '/segments',
    summary: 'List saved segments by name',
    right: 'read segments',
    query: pageQuery,
    answer: pageOf(answer),
    handle: async ({ app, actor, query }) => shownPage(await listSegments(app, actor, query), show),
  }),
  route({
    method: 'GET',
    path: '/segments/{name}',
    summary: 'Read a saved segment',
    right: 'read segments',
    params,
    answer,
    handle: async ({ app, actor, params: { name } }) => shown(await getSegment(app, actor, name)),
  }),
  route({
    method: 'DELETE',
    path: '/segments/{name}',
    summary: 'Delete a saved segment',
    right: 'change segments',
    params,
    answer: z.object({}),
    conditional: true,
    async handle({ app, actor, params: { name }, seen }) {
      const deleted = await deleteSegment(app, actor, name, seen);
      return deleted.ok ? ok({}) : deleted;
    },
  }),
];
