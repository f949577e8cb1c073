import { z } from 'zod';
import { contentAnswer } from '../../../../../application/content/telegram/content-schema.js';
import type { ConversationState } from '../../../../../application/conversations/conversation.js';
import type { Entry } from '../../../../../application/conversations/entries.js';
import type { InboxItem } from '../../../../../application/conversations/inbox.js';
import { messageStatuses } from '../../../../../domain/messages/status.js';
import { conversationStatuses } from '../../../../../projections/conversations/conversations.js';
import { formatTime, timeAnswer } from '../../frame/schemas.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';

export const entryAnswer = z.object({
  id: z.string().describe("An answer's is that of its single message"),
  direction: z.enum(['in', 'out']),
  text: z.string().describe('With media, the caption'),
  content: contentAnswer,
  at: timeAnswer,
  broadcastId: z.string().nullable().describe('The broadcast that a reply answers'),
  sender: z.string(),
  by: z.object({ kind: z.string(), id: z.string().optional() }).nullable().describe('Who gave an answer'),
  status: z.enum(messageStatuses).nullable().describe('Of an answer'),
  ...optionalReasonFields(),
  possibleDuplicate: z.boolean(),
});

export const showEntry = ({ by, delivery, at, ...entry }: Entry): z.output<typeof entryAnswer> => ({
  ...entry,
  text: entry.content.text ?? '',
  at: formatTime(at),
  by: by ?? null,
  status: delivery?.status ?? null,
  ...showOptionalReason(delivery?.reason ?? null),
  possibleDuplicate: delivery?.possibleDuplicate ?? false,
});

export const stateAnswer = z.object({
  status: z.enum(conversationStatuses),
  replies: z.int().describe('How many messages the person has written'),
  unread: z.int(),
  sender: z.string().describe('The bot that an answer goes through'),
  at: timeAnswer.describe('Of the last message'),
});

export const showState = ({
  status,
  replies,
  unread,
  sender,
  lastAt,
}: ConversationState): z.output<typeof stateAnswer> => ({
  status,
  replies,
  unread,
  sender,
  at: formatTime(lastAt),
});

export const itemAnswer = stateAnswer.extend({
  subscriberId: z.string(),
  name: z.string().nullable(),
  username: z.string().nullable(),
  last: entryAnswer.nullable(),
});

export const showItem = ({ person, last, ...state }: InboxItem): z.output<typeof itemAnswer> => ({
  subscriberId: person.id,
  name: person.name,
  username: person.username ?? null,
  ...showState(state),
  last: last ? showEntry(last) : null,
});
