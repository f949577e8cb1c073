import { ok, type Result } from '../../domain/kernel/result.js';
import { noSuchSubscriber } from '../../domain/people/subscriber-rules.js';
import { allIdsOf } from '../../domain/people/subscriber.js';
import {
  type ConversationRow,
  conversations,
  type ConversationStatus,
} from '../../projections/conversations/conversations.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { getPerson } from '../people/same-person.js';
import type { App } from '../runtime/app.js';

// A conversation is stored under the id that the person had when they wrote. After a merge it may thus have several
// parts, which are read and marked together.

export interface ConversationState extends Pick<
  ConversationRow,
  'replies' | 'unread' | 'sender' | 'lastEntryId' | 'lastAt'
> {
  status: ConversationStatus;
}

export async function partsIn(app: App, person: SubscriberRow): Promise<ConversationRow[]> {
  const rows = await app.documents.getMany(conversations, allIdsOf(person));
  return [...rows.values()].filter(({ status }) => status !== null);
}

/** Whoever the id means now, with the parts of their conversation. */
export async function partsOf(
  app: App,
  subscriberId: string,
): Promise<Result<{ person: SubscriberRow; parts: ConversationRow[] }>> {
  await app.readModels.catchUp();
  const person = await getPerson(app, subscriberId);
  return person ? ok({ person, parts: await partsIn(app, person) }) : noSuchSubscriber();
}

export function conversationOf(parts: readonly ConversationRow[]): ConversationState | undefined {
  const [latest] = parts.toSorted((a, b) => b.lastAt - a.lastAt);
  if (!latest) return undefined;
  const { sender, lastEntryId, lastAt } = latest;
  const sum = (count: 'replies' | 'unread'): number => parts.reduce((total, part) => total + part[count], 0);
  const status = parts.some((part) => part.status === 'open') ? 'open' : 'closed';
  return { status, replies: sum('replies'), unread: sum('unread'), sender, lastEntryId, lastAt };
}
