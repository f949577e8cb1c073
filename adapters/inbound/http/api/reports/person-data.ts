import { z } from 'zod';
import { auditOfPerson } from '../../../../../application/audit/person.js';
import type { AuditView } from '../../../../../application/audit/queries.js';
import { type CopyData, type PersonData, personData } from '../../../../../application/reports/person-data.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, identifier, timeAnswer } from '../../frame/schemas.js';
import { auditAnswer, showAudit } from '../audit/audit.js';
import { recipientAnswer, showRecipient } from '../broadcasts/ledger-schemas.js';
import { entryAnswer, showEntry } from '../conversations/schemas.js';
import { messageAnswer, showMessage } from '../messages/messages.js';
import { consentAnswer, showConsent } from '../people/identity.js';
import { showSubscriber, subscriberAnswer } from '../people/schemas.js';
import { enrolmentAnswer, showEnrolment } from '../sequences/schemas.js';

const votes = z
  .array(z.int())
  .nullable()
  .describe('For each option of their copy of a poll, if anyone has voted on it');

const copyAnswer = recipientAnswer.extend({
  votes,
  clicked: z.array(z.object({ url: z.string().nullable(), at: timeAnswer })),
});

const showCopy = ({ clicked, ...copy }: CopyData): z.output<typeof copyAnswer> => ({
  ...showRecipient(copy),
  votes: copy.votes,
  clicked: clicked.map(({ url, at }) => ({ url, at: formatTime(at) })),
});

const recordText = z.string().nullable();
const asText = (bytes: Buffer | null): string | null => bytes?.toString() ?? null;

const dataAnswer = z.object({
  subscriber: subscriberAnswer,
  consents: z.array(consentAnswer),
  history: z
    .array(
      z.object({
        type: z.string(),
        at: timeAnswer,
        subscriberId: z.string(),
        details: z.record(z.string(), z.unknown()),
      }),
    )
    .describe('Every change to their record, oldest first. The details are as stored, with times in milliseconds'),
  suppression: z
    .object({ since: timeAnswer, cause: z.enum(['bounce', 'complaint']).nullable() })
    .nullable()
    .describe('Of their email'),
  broadcasts: z.array(copyAnswer.extend({ broadcastId: z.string() })),
  messages: z.array(messageAnswer.extend({ votes })),
  conversation: z.array(entryAnswer).describe('What they wrote to the bot, and the answers'),
  sequences: z.array(enrolmentAnswer),
  steps: z
    .array(copyAnswer.extend({ sequenceId: z.string(), stepId: z.string() }))
    .describe('What sequences sent them'),
  events: z.array(z.object({ name: z.string(), data: z.record(z.string(), z.unknown()), at: timeAnswer })),
  deadLetters: z
    .array(
      z.object({
        key: recordText,
        value: recordText,
        headers: z.array(z.object({ name: z.string(), value: recordText })),
        at: timeAnswer,
      }),
    )
    .describe('The Kafka records of their custom events that could not be taken, read as UTF-8'),
  wrote: z.array(z.string()).describe('The ids of the broadcasts that they wrote'),
  posted: z.array(z.string()).describe('The ids of the posts and series that they wrote'),
  chats: z.array(z.string()).describe('The channels and groups that the bot offers them to post in'),
  wizards: z.array(z.unknown()).describe("What they have typed into the bot's wizard and not sent, as it is stored"),
  deals: z.array(z.string()).describe('The ids of the deals whose chats have a member with their id'),
  audit: z.array(auditAnswer).describe('What was done to their record, and what they did as a leader, newest first'),
});

type Audited = PersonData & { audit: AuditView[] };

const show = ({ suppression, ...data }: Audited): z.output<typeof dataAnswer> => ({
  subscriber: showSubscriber(data.subscriber),
  consents: data.consents.map(showConsent),
  history: data.history.map(({ type, at, subscriberId, ...details }) => ({
    type,
    at: formatTime(at),
    subscriberId,
    details,
  })),
  suppression: suppression && { ...suppression, since: formatTime(suppression.since) },
  broadcasts: data.broadcasts.map(({ broadcastId, ...copy }) => ({ broadcastId, ...showCopy(copy) })),
  messages: data.messages.map((message) => ({ ...showMessage(message), votes: message.votes })),
  conversation: data.conversation.map((entry) => showEntry(entry, data.subscriber)),
  sequences: data.sequences.map(showEnrolment),
  steps: data.steps.map(({ sequenceId, stepId, ...copy }) => ({ sequenceId, stepId, ...showCopy(copy) })),
  events: data.events.map((event) => ({ name: event.name, data: event.data, at: formatTime(event.at) })),
  deadLetters: data.deadLetters.map(({ key, value, headers, at }) => ({
    key: asText(key),
    value: asText(value),
    headers: headers.map(([name, bytes]) => ({ name, value: asText(bytes) })),
    at: formatTime(at),
  })),
  wrote: data.wrote,
  posted: data.posted,
  chats: data.chats,
  wizards: data.wizards,
  deals: data.deals,
  audit: data.audit.map(showAudit),
});

export const personDataRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/subscribers/{id}/data',
    summary: 'Export all that is held about one person',
    right: "read all of a subscriber's data",
    params: z.object({ id: identifier }),
    answer: dataAnswer,
    async handle({ app, actor, params: { id } }) {
      const found = await personData(app, actor, id);
      if (!found.ok) return found;
      const audit = await auditOfPerson(app, actor, found.value.subscriber);
      return audit.ok ? ok(show({ ...found.value, audit: audit.value })) : audit;
    },
  }),
];
