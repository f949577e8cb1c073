import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { allIdsOf } from '../../domain/people/subscriber.js';
import {
  type ConversationRow,
  conversations,
  type ConversationStatus,
  conversationStatuses,
} from '../../projections/conversations/conversations.js';
import { entries } from '../../projections/conversations/entries.js';
import { matches } from '../../projections/kernel/filter.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { addressConditions, nameConditions, usernameConditions } from '../../projections/people/subscriber-terms.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import { getPerson } from '../people/same-person.js';
import type { App } from '../runtime/app.js';
import { conversationOf, type ConversationState, partsIn } from './conversation.js';
import { entriesFrom, type Entry } from './entries.js';

export interface InboxItem extends ConversationState {
  person: SubscriberRow;
  last: Entry | undefined;
}

interface InboxQuery extends PageRequest {
  status?: ConversationStatus;
  /** Begins words of the person's name or of one message, or their username or email; or is their id. */
  q?: string;
}

const walkStep = 250;
/** Names are not indexed with conversations, so one page of a search looks at this many. */
const maxWalked = 5000;
const maxMatchingEntries = 2000;

/** Of conversations, not of messages. */
export const countUnread = (app: App): Promise<number> =>
  app.documents.count(conversations, [
    { field: 'status', eq: 'open' },
    { field: 'sortKey', gte: '1' },
  ]);

/** The unread first, and then the latest. A page of a search may be short, or empty, and still have a next one. */
export async function listConversations(
  app: App,
  actor: Actor,
  { status, q, limit, cursor }: InboxQuery,
): Promise<Result<Page<InboxItem> & { unread: number }>> {
  if (!may(actor, 'read the inbox')) return forbidden('read the inbox');
  await app.readModels.catchUp();
  const isWanted = q ? await searchFor(app, q) : () => true;
  const where = [{ field: 'status', in: status ? [status] : conversationStatuses }];
  const listing = { where, orderBy: 'sortKey', descending: true } as const;
  const unread = await countUnread(app);
  const items: InboxItem[] = [];

  for (let walked = 0; ;) {
    const step = await findPage(app.documents, conversations, listing, { limit: q ? walkStep : limit, cursor });
    const people = await app.documents.getMany(
      subscribers,
      step.items.map(({ id }) => id),
    );
    for (const row of step.items) {
      const stored = people.get(row.id);
      const person = stored?.mergedInto === undefined ? stored : await getPerson(app, row.id);
      const item = person && !person.erased && isWanted(person) ? await itemAt(app, row, person) : undefined;
      if (item && items.push(item) === limit) {
        return ok({ items, unread, nextCursor: row === step.items.at(-1) ? step.nextCursor : row.sortKey });
      }
    }
    walked += step.items.length;
    if (step.nextCursor === null || walked >= maxWalked) return ok({ items, unread, nextCursor: step.nextCursor });
    cursor = step.nextCursor;
    await app.clock.sleep(0);
  }
}

/** A conversation of several parts is listed once: at the first part that has the status of the whole. */
async function itemAt(app: App, row: ConversationRow, person: SubscriberRow): Promise<InboxItem | undefined> {
  const parts = person.absorbed?.length ? await partsIn(app, person) : [row];
  const whole = conversationOf(parts);
  if (whole?.status !== row.status) return undefined;
  if (parts.some(({ status, sortKey }) => status === row.status && sortKey > row.sortKey)) return undefined;
  const lastRow = await app.documents.get(entries, whole.lastEntryId);
  const [last] = await entriesFrom(app, lastRow ? [lastRow] : []);
  return { ...whole, person, last };
}

async function searchFor(app: App, text: string): Promise<(person: SubscriberRow) => boolean> {
  const words = nameConditions(text);
  const newest = { where: words, orderBy: 'timeKey', descending: true, limit: maxMatchingEntries };
  const hits = words.length === 0 ? [] : await app.documents.find(entries, newest);
  const wanted = new Set([text, ...hits.map(({ subscriberId }) => subscriberId)]);
  const ways = [words, usernameConditions(text), addressConditions(text)].filter((way) => way.length > 0);
  return (person) =>
    [...allIdsOf(person), String(person.telegramId)].some((id) => wanted.has(id)) ||
    ways.some((way) => matches(person, way));
}
