import { type Reply, reply, type ReplyEvent, type ReplyFacts } from '../../domain/conversations/reply.js';
import { singleTargetTerms } from '../../domain/delivery/retry-terms.js';
import { defaultSender, laneOf } from '../../domain/kernel/sender.js';
import { message } from '../../domain/messages/message.js';
import { changeJob, endCutJob, jobs, type JobTerms, putJob, timesOf } from '../delivery/jobs.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { type Change, projection, upsert } from '../kernel/projection.js';
import { nameTerms } from '../people/subscriber-terms.js';
import { changeConversation, conversations, endConversation } from './conversations.js';

/** A reply or an answer, under its own id. An answer's content is in its single message's row. */
export interface EntryRow {
  id: string;
  subscriberId: string;
  timeKey: string;
  /** The words of its text. */
  terms: string[];
  reply?: Reply;
  erased?: true;
}

export const entries: Collection<EntryRow> = {
  name: 'conversationEntries',
  fields: { subscriberId: 'string', timeKey: 'string', terms: 'strings' },
  indexes: [
    ['subscriberId', 'timeKey'],
    ['terms', 'timeKey'],
  ],
};

const maxIndexedWords = 200;

const termsOf = ({ text = '' }: { text?: string }): string[] => nameTerms(text, maxIndexedWords);

export const replyProjection = projection(reply, {
  version: 'replies-1',
  collections: [entries, conversations, jobs],
  project: (event, { id }) => [
    upsert(entries, id, (row) => {
      const next = reply.evolve(row?.reply, event);
      if (!next) return undefined;
      const { subscriberId, at, messageId, content, erased } = next;
      const timeKey = sortable(at) + sortable(messageId) + id;
      return { id, subscriberId, timeKey, terms: termsOf(content), reply: next, ...(erased && { erased }) };
    }),
    ...effectsOf(id, event),
  ],
});

function effectsOf(id: string, event: ReplyEvent): Change[] {
  if (event.type === 'RelayStopped') return [changeJob(id, () => ({ control: 'stop' }))];
  const { subscriberId, sender, leaderId, at } = event;
  const relayed = (change: typeof putJob): Change[] => (leaderId === null ? [] : [change(id, relayTerms(event))]);
  if (event.type === 'ReplyErased') return [endConversation(subscriberId), ...relayed(endCutJob)];
  const latest = { status: 'open', sender, lastEntryId: id, lastAt: at } as const;
  return [
    changeConversation(subscriberId, (row) => ({ ...latest, replies: row.replies + 1, unread: row.unread + 1 })),
    ...relayed(putJob),
  ];
}

const relayTerms = ({ subscriberId, sender, inBurst, at }: ReplyFacts): JobTerms => ({
  kind: 'relay',
  lane: laneOf('telegram', sender),
  ...singleTargetTerms('resend'),
  ...timesOf(null, at),
  // One person's replies keep their order.
  strand: `relaying ${subscriberId}`,
  rank: 'prompt',
  priority: inBurst ? -1 : 0,
  paid: false,
  control: 'self-ending',
});

export const answerProjection = projection(message, {
  version: 'answers-1',
  collections: [entries, conversations],
  project(event, { id }) {
    if (!('spec' in event) || !event.spec.answerBy) return [];
    const { subscriberId, sender = defaultSender, content } = event.spec;
    const erased = event.type === 'MessageErased';
    const at = erased ? event.createdAt : event.at;
    const row = { id, subscriberId, timeKey: `${sortable(at)}answer${id}`, terms: termsOf(content) };
    return [
      upsert(entries, id, () => ({ ...row, ...(erased && { erased }) })),
      erased
        ? endConversation(subscriberId)
        : changeConversation(subscriberId, () => ({ unread: 0, sender, lastEntryId: id, lastAt: at })),
    ];
  },
});
