import { conversation } from '../../domain/conversations/conversation.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { type Change, projection, upsert } from '../kernel/projection.js';

export const conversationStatuses = ['open', 'closed'] as const;
export type ConversationStatus = (typeof conversationStatuses)[number];

/** Under the subscriber's id. It holds no text, which is in the entries. */
export interface ConversationRow {
  id: string;
  /** Null once its person is erased. */
  status: ConversationStatus | null;
  replies: number;
  unread: number;
  /** The bot that they last wrote to, or were written to by. */
  sender: string;
  lastEntryId: string;
  lastAt: number;
  /** Descending, it puts the unread first, and then the latest. */
  sortKey: string;
}

export const conversations: Collection<ConversationRow> = {
  name: 'conversations',
  fields: { status: 'string', sortKey: 'string', lastAt: 'number' },
  indexes: [['status', 'sortKey']],
};

const blank = { status: 'open', replies: 0, unread: 0, sender: '', lastEntryId: '', lastAt: 0, sortKey: '' } as const;

const keyed = (row: ConversationRow): ConversationRow => ({
  ...row,
  sortKey: `${Number(row.unread > 0)}${sortable(row.lastAt)}${row.id}`,
});

/** Begins the conversation if there is none. */
export const changeConversation = (id: string, changes: (row: ConversationRow) => Partial<ConversationRow>): Change =>
  upsert(conversations, id, (row = { id, ...blank }) =>
    row.status === null ? undefined : keyed({ ...row, ...changes(row) }),
  );

/** It ignores the row as it was, because a rebuild will not meet the events that were cut. */
export const endConversation = (id: string): Change =>
  upsert(conversations, id, () => ({ id, ...blank, status: null }));

export const conversationProjection = projection(conversation, {
  version: 'conversations-1',
  collections: [conversations],
  project: (event, { id }) =>
    event.type === 'ConversationExpired'
      ? []
      : [
          changeConversation(id, ({ replies, unread, status }) => {
            if (event.type === 'ConversationReopened') return { status: 'open' };
            const closes = event.type === 'ConversationClosed' && event.upTo >= replies;
            return { unread: Math.min(unread, Math.max(0, replies - event.upTo)), status: closes ? 'closed' : status };
          }),
        ],
});
