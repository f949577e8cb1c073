import { z } from 'zod';
import { contentAnswer } from '../../../../../application/content/telegram/content-schema.js';
import type { ConversationState } from '../../../../../application/conversations/conversation.js';
import type { Entry } from '../../../../../application/conversations/entries.js';
import type { InboxItem } from '../../../../../application/conversations/inbox.js';
import type { Person } from '../../../../../domain/content/template-text.js';
import { personalise } from '../../../../../domain/content/template.js';
import { messageStatuses } from '../../../../../domain/messages/status.js';
import { conversationStatuses } from '../../../../../projections/conversations/conversations.js';
import { formatTime, timeAnswer } from '../../frame/schemas.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';

export const entryAnswer = z.object({
  id: z.string().describe("An answer's is that of its single message"),
  direction: z.enum(['in', 'out']),
  text: z.string().describe('With media, the caption'),
  content: contentAnswer.describe("An answer's placeholders are filled in with the person's present values"),
  at: timeAnswer,
  broadcastId: z.string().nullable().describe('The broadcast that a reply answers'),
  sender: z.string(),
  by: z.object({ kind: z.string(), id: z.string().optional() }).nullable().describe('Who gave an answer'),
  status: z.enum(messageStatuses).nullable().describe('Of an answer'),
  ...optionalReasonFields(),
  possibleDuplicate: z.boolean(),
});

/** An answer is stored as it was typed, so it is filled in again for `reader`. A reply is never a template. */
export function showEntry({ by, delivery, at, ...entry }: Entry, reader: Person): z.output<typeof entryAnswer> {
  const content = entry.direction === 'out' ? personalise(entry.content, reader) : entry.content;
  return {
    ...entry,
    content,
    text: content.text ?? '',
    at: formatTime(at),
    by: by ?? null,
    status: delivery?.status ?? null,
    ...showOptionalReason(delivery?.reason ?? null),
    possibleDuplicate: delivery?.possibleDuplicate ?? false,
  };
}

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
  last: last ? showEntry(last, person) : null,
});
