import { conversation } from '../../domain/conversations/conversation.js';
import { changeConversation, conversations } from '../conversations/conversations.js';
import { entries } from '../conversations/entries.js';
import { type Change, projection, remove } from '../kernel/projection.js';
import { reportingCollections, sendingCollections, withoutReportingRows, withoutSendingRows } from './jobs.js';

/**
 * Keeps open a conversation whose person wrote again while it was expiring. A rebuild cannot tell how many replies were
 * deleted, so the count starts anew.
 */
function reopened(id: string): Change {
  const change = changeConversation(id, () => ({ status: 'open', replies: 1, unread: 1 }));
  return { ...change, apply: (row, position) => row && change.apply(row, position) };
}

export const expiredConversationProjection = projection(conversation, {
  version: 'expired-conversations-1',
  collections: [conversations, entries, ...sendingCollections],
  project: (event, { id }) =>
    event.type === 'ConversationExpired'
      ? [
          remove(conversations, { field: 'id', eq: id }, { field: 'lastAt', lte: event.lastAt }),
          reopened(id),
          remove(entries, { field: 'id', in: [...event.replies, ...event.answers] }),
          ...Object.keys(event.relays).flatMap(withoutSendingRows),
        ]
      : [],
});

export const expiredRelayReportsProjection = projection(conversation, {
  version: 'expired-relay-reports-1',
  collections: reportingCollections,
  project: (event) =>
    event.type === 'ConversationExpired'
      ? Object.entries(event.relays).flatMap((relay) => withoutReportingRows(...relay))
      : [],
});
