import { z } from 'zod';
import { countFailures, getRecipient, readPace } from '../../../../../application/broadcasts/ledger-reports.js';
import { showReason } from '../../../../../domain/kernel/reason.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { failureStatuses } from '../../../../../projections/delivery/failures.js';
import { maxSpans } from '../../../../../projections/delivery/pace.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, identifier, timeAnswer } from '../../frame/schemas.js';
import { reasonFields } from '../kernel/reasons.js';
import { count } from '../kernel/schemas.js';
import { recipientAnswer, showRecipient } from './ledger-schemas.js';

const params = z.object({ id: identifier });

export const ledgerReportRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/broadcasts/{id}/failures',
    summary: 'Count the failed, skipped and unknown recipients by reason, the commonest first',
    right: 'see a broadcast',
    params,
    answer: z.object({ items: z.array(z.object({ status: z.enum(failureStatuses), ...reasonFields, count })) }),
    async handle({ app, actor, params: { id } }) {
      const found = await countFailures(app, actor, id);
      if (!found.ok) return found;
      return ok({ items: found.value.map((failure) => ({ ...failure, ...showReason(failure.reason) })) });
    },
  }),
  route({
    method: 'GET',
    path: '/broadcasts/{id}/progress',
    summary: `Count the copies sent in each of up to ${maxSpans} equal spans of time`,
    right: 'see a broadcast',
    params,
    answer: z.object({ items: z.array(z.object({ at: timeAnswer.describe("The span's start"), sent: count })) }),
    async handle({ app, actor, params: { id } }) {
      const found = await readPace(app, actor, id);
      return found.ok ? ok({ items: found.value.map(({ at, sent }) => ({ at: formatTime(at), sent })) }) : found;
    },
  }),
  route({
    method: 'GET',
    path: '/broadcasts/{id}/recipients/{subscriberId}',
    summary: 'Read what became of one recipient',
    right: 'see who got a broadcast',
    params: params.extend({ subscriberId: identifier }),
    answer: recipientAnswer,
    async handle({ app, actor, params: { id, subscriberId } }) {
      const found = await getRecipient(app, actor, id, subscriberId);
      return found.ok ? ok(showRecipient(found.value)) : found;
    },
  }),
];
