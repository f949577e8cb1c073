import { z } from 'zod';
import { type PersonData, personData } from '../../../../../application/reports/person-data.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, identifier, showing, timeAnswer } from '../../frame/schemas.js';
import { recipientAnswer, showRecipient } from '../broadcasts/schemas.js';
import { entryAnswer, showEntry } from '../conversations/schemas.js';
import { messageAnswer, showMessage } from '../messages/messages.js';
import { consentAnswer, showConsent } from '../people/identity.js';
import { showSubscriber, subscriberAnswer } from '../people/schemas.js';
import { enrolmentAnswer, showEnrolment } from '../sequences/schemas.js';

const copyAnswer = recipientAnswer.extend({
  clicked: z.array(z.object({ url: z.string().nullable(), at: timeAnswer })),
});

const showCopy = ({
  clicked,
  ...copy
}: Omit<PersonData['broadcasts'][number], 'broadcastId'>): z.output<typeof copyAnswer> => ({
  ...showRecipient(copy),
  clicked: clicked.map(({ url, at }) => ({ url, at: formatTime(at) })),
});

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
  messages: z.array(messageAnswer),
  conversation: z.array(entryAnswer).describe('What they wrote to the bot, and the answers'),
  sequences: z.array(enrolmentAnswer),
  steps: z
    .array(copyAnswer.extend({ sequenceId: z.string(), stepId: z.string() }))
    .describe('What sequences sent them'),
  events: z.array(z.object({ name: z.string(), data: z.record(z.string(), z.unknown()), at: timeAnswer })),
  wrote: z.array(z.string()).describe('The ids of the broadcasts that they wrote'),
});

const show = ({ suppression, ...data }: PersonData): z.output<typeof dataAnswer> => ({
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
  messages: data.messages.map(showMessage),
  conversation: data.conversation.map(showEntry),
  sequences: data.sequences.map(showEnrolment),
  steps: data.steps.map(({ sequenceId, stepId, ...copy }) => ({ sequenceId, stepId, ...showCopy(copy) })),
  events: data.events.map((event) => ({ name: event.name, data: event.data, at: formatTime(event.at) })),
  wrote: data.wrote,
});

export const personDataRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/subscribers/{id}/data',
    summary: 'Export all that is held about one person',
    right: "read all of a subscriber's data",
    params: z.object({ id: identifier }),
    answer: dataAnswer,
    handle: async ({ app, actor, params: { id } }) => showing(show)(await personData(app, actor, id)),
  }),
];
