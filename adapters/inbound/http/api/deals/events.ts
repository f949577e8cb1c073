import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { viewLetter, viewOriginal } from '../../../../../application/deals/dead-letter-view.js';
import {
  discardDeadLetter,
  getDeadLetter,
  listDeadLetters,
  replayDeadLetter,
} from '../../../../../application/deals/dead-letters.js';
import type { Desk } from '../../../../../application/deals/desk.js';
import { outcomes, receive } from '../../../../../application/deals/intake.js';
import { listParked } from '../../../../../application/deals/queries.js';
import { once } from '../../../../../application/runtime/idempotency.js';
import {
  type CrmEventKind,
  crmEventKinds,
  letterStatuses,
  recordKinds,
} from '../../../../../domain/deals/dead-letter.js';
import { ok, refuse } from '../../../../../domain/kernel/result.js';
import { maxJsonBytes } from '../../frame/body.js';
import { route, type Route } from '../../frame/route.js';
import { formatOptionalTime, identifier, pageOf, pageQuery, timeAnswer } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { reasonFields } from '../kernel/reasons.js';

const outcomeAnswer = z.object({ outcome: z.enum(outcomes) });

const letterAnswer = z.object({
  id: z.string(),
  status: z.enum(letterStatuses),
  code: z.string(),
  ...reasonFields,
  messageId: z.string().nullable(),
  dealId: z.string().nullable(),
  documentId: z.string().nullable(),
  origin: z.object({
    kind: z.enum(recordKinds),
    topic: z.string(),
    partition: z.int().nullable(),
    offset: z.string().nullable(),
  }),
  copied: z.boolean().describe('Whether the dead-letter topic has it'),
  createdAt: timeAnswer,
});

const bytes = z.base64().nullable();
const originalAnswer = z.object({
  key: bytes,
  value: bytes,
  headers: z.array(z.object({ name: z.string(), value: bytes })),
});

const parkedAnswer = z.object({
  messageId: z.string(),
  dealId: z.string(),
  documentId: z.string(),
  status: z.string(),
  parkedAt: timeAnswer.nullable(),
});

const params = z.object({ id: identifier });

export function dealEventRoutes(desk: Omit<Desk, 'app'>, topics: Record<CrmEventKind, { topic: string }>): Route[] {
  const names = crmEventKinds.map((kind) => topics[kind].topic).join(', ');
  return [
    route({
      method: 'POST',
      path: '/crm/events/{topic}',
      summary: 'Take the JSON of a CRM event, as from the Kafka topic of that name',
      right: 'send CRM events',
      params: z.object({ topic: identifier.describe(`One of ${names}`) }),
      // As bytes, since a dead letter keeps them.
      upload: { type: 'application/json', maxBytes: maxJsonBytes },
      idempotent: true,
      answer: outcomeAnswer,
      async handle({ app, actor, params: { topic }, upload, header, idempotency }) {
        const kind = crmEventKinds.find((each) => topics[each].topic === topic);
        if (!kind) return refuse('not-found', 'topic-not-found', `The topics are ${names}`, { field: 'topic' });
        const headers = ['traceparent', 'tracestate'].flatMap((name): [string, Buffer][] => {
          const value = header(name);
          return value === undefined ? [] : [[name, Buffer.from(value)]];
        });
        const record = { origin: { kind, topic }, key: null, value: await buffer(upload), headers };
        const received = await once(app, idempotency, () => receive({ ...desk, app }, actor, record));
        return received.ok ? ok({ outcome: received.value }) : received;
      },
    }),
    route({
      method: 'GET',
      path: '/crm/parked',
      summary: 'Requests that wait for their chat, oldest first',
      right: 'list parked requests',
      query: pageQuery,
      answer: pageOf(parkedAnswer),
      async handle({ app, actor, query }) {
        const page = await listParked(app, actor, query);
        return shownPage(page, ({ messageId, dealId, documentId, status, parkedAt = null }) => {
          return { messageId, dealId, documentId, status, parkedAt: formatOptionalTime(parkedAt) };
        });
      },
    }),
    route({
      method: 'GET',
      path: '/crm/dead-letters',
      summary: 'Dead letters, oldest first',
      right: 'list dead letters',
      query: pageQuery.extend({ status: z.enum(letterStatuses).optional() }),
      answer: pageOf(letterAnswer),
      handle: async ({ app, actor, query }) => shownPage(await listDeadLetters(app, actor, query), viewLetter),
    }),
    route({
      method: 'GET',
      path: '/crm/dead-letters/{id}',
      summary: 'A dead letter, with its original key, value and headers in base64',
      right: 'list dead letters',
      params,
      answer: letterAnswer.extend({ original: originalAnswer }),
      async handle({ app, actor, params: { id } }) {
        const found = await getDeadLetter(app, actor, id);
        if (!found.ok) return found;
        return ok({ ...viewLetter(found.value.letter), original: viewOriginal(found.value.original) });
      },
    }),
    route({
      method: 'POST',
      path: '/crm/dead-letters/{id}/replay',
      summary: 'Handle a dead letter again; safe to repeat',
      right: 'handle dead letters',
      params,
      answer: outcomeAnswer,
      handle: ({ app, actor, params: { id } }) => replayDeadLetter({ ...desk, app }, actor, id),
    }),
    route({
      method: 'POST',
      path: '/crm/dead-letters/{id}/discard',
      summary: 'Take a dead letter off the list of open ones',
      right: 'handle dead letters',
      params,
      answer: letterAnswer,
      async handle({ app, actor, params: { id } }) {
        const discarded = await discardDeadLetter(app, actor, id);
        return discarded.ok ? ok(viewLetter(discarded.value)) : discarded;
      },
    }),
  ];
}
