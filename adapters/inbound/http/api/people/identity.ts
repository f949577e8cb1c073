import { z } from 'zod';
import { unsuppress } from '../../../../../application/engagement/unsuppress.js';
import { moveTeamUnderOversight } from '../../../../../application/leaders/commands.js';
import { type ConsentRecord, listConsents } from '../../../../../application/people/history.js';
import { mergeSubscribers } from '../../../../../application/people/merge.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { categories, consentWays } from '../../../../../domain/people/consent.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, identifier, pageOf, showing, timeAnswer } from '../../frame/schemas.js';
import { showSubscriber, subscriberAnswer } from './schemas.js';

const params = z.object({ id: identifier });
const shown = showing(showSubscriber);

export const consentAnswer = z.object({
  category: z.enum(categories),
  answer: z.enum(['given', 'withdrawn']),
  at: timeAnswer.describe('When the person said it. For an import, the date in the file, if it had one'),
  recordedAt: timeAnswer,
  via: z.enum(consentWays).nullable().describe('Null for what format 1 stored'),
  subscriberId: z.string().describe('Their id, or one that was merged into it'),
});

export const showConsent = (record: ConsentRecord): z.output<typeof consentAnswer> => ({
  ...record,
  at: formatTime(record.at),
  recordedAt: formatTime(record.recordedAt),
});

export const identityRoutes = (): Route[] => [
  route({
    method: 'POST',
    path: '/subscribers/{id}/merge',
    summary: 'Make one person of two, under this id. The other id then means this person too',
    right: 'merge subscribers',
    params,
    body: z.strictObject({ other: identifier }),
    answer: subscriberAnswer,
    handle: async ({ app, actor, params: { id }, body }) => shown(await mergeSubscribers(app, actor, id, body.other)),
  }),
  route({
    method: 'POST',
    path: '/subscribers/{id}/move-team',
    summary: "Move everyone in this id's structure into another leader's, or into none",
    right: 'move a team',
    params,
    body: z.strictObject({ to: identifier.nullable() }),
    answer: z.object({ moved: z.int().nonnegative() }),
    handle: ({ app, actor, params: { id }, body }) => moveTeamUnderOversight(app, actor, id, body.to),
  }),
  route({
    method: 'POST',
    path: '/subscribers/{id}/unsuppress',
    summary: "Lift the suppression of a person's email, if it came from a bounce",
    right: 'lift a suppression',
    params,
    answer: subscriberAnswer,
    handle: async ({ app, actor, params: { id } }) => shown(await unsuppress(app, actor, id)),
  }),
  route({
    method: 'GET',
    path: '/subscribers/{id}/consents',
    summary: 'List when and how each consent was given or withdrawn, oldest first, in one page',
    right: "read a subscriber's history",
    params,
    answer: pageOf(consentAnswer),
    async handle({ app, actor, params: { id } }) {
      const found = await listConsents(app, actor, id);
      return found.ok ? ok({ items: found.value.map(showConsent), nextCursor: null }) : found;
    },
  }),
];
