import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { isUploaded, type TelegramContent } from '../../domain/content/telegram-content.js';
import type { Author } from '../../domain/kernel/envelope.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { defaultSender } from '../../domain/kernel/sender.js';
import { allIdsOf } from '../../domain/people/subscriber.js';
import { entries, type EntryRow } from '../../projections/conversations/entries.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import { findAll, findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { messages } from '../../projections/messages/messages.js';
import { assetReader } from '../content/assets.js';
import { downloadFrom, noSuchFile } from '../content/telegram/download.js';
import { messageView, type MessageView } from '../messages/queries.js';
import type { App } from '../runtime/app.js';
import { conversationOf, type ConversationState, partsOf } from './conversation.js';

export interface Entry {
  id: string;
  direction: 'in' | 'out';
  content: TelegramContent;
  sender: string;
  broadcastId: string | null;
  at: number;
  /** Who gave an answer. */
  by?: Author;
  /** What became of an answer. */
  delivery?: Pick<MessageView, 'status' | 'reason' | 'possibleDuplicate'>;
}

/** In the same order. What an erasure has cut is left out. */
export async function entriesFrom({ documents }: App, rows: readonly EntryRow[]): Promise<Entry[]> {
  const answers = rows.filter(({ reply }) => !reply);
  const [sent, copies] = await Promise.all([
    documents.getMany(
      messages,
      answers.map(({ id }) => id),
    ),
    documents.getMany(
      ledger,
      answers.map(({ id, subscriberId }) => ledgerId(id, subscriberId)),
    ),
  ]);
  return rows.flatMap(({ id, subscriberId, reply, erased }): Entry | [] => {
    if (erased) return [];
    if (reply) {
      const { content, sender, broadcastId, at } = reply;
      return { id, direction: 'in', content, sender, broadcastId, at };
    }
    const message = sent.get(id);
    if (!message) return [];
    const { content, sender = defaultSender, createdAt: at, answerBy: by } = message;
    const delivery = messageView(id, message, copies.get(ledgerId(id, subscriberId)));
    return { id, direction: 'out', content, sender, broadcastId: null, at, by, delivery };
  });
}

/** Oldest first, unless `descending`. Every reply that `conversation` counts is among the entries. */
export async function readConversation(
  app: App,
  actor: Actor,
  subscriberId: string,
  { descending, ...page }: PageRequest & { descending?: boolean },
): Promise<Result<Page<Entry> & { conversation: ConversationState | undefined }>> {
  if (!may(actor, 'read the inbox')) return forbidden('read the inbox');
  const found = await partsOf(app, subscriberId);
  if (!found.ok) return found;
  const { person, parts } = found.value;
  if (person.erased) return ok({ items: [], nextCursor: null, conversation: undefined });
  const where = [{ field: 'subscriberId', in: allIdsOf(person) }];
  const { items, nextCursor } = await findPage(app.documents, entries, { where, orderBy: 'timeKey', descending }, page);
  return ok({ items: await entriesFrom(app, items), nextCursor, conversation: conversationOf(parts) });
}

/** For the export of a person's data, whose caller has checked its own right. */
export async function wholeConversation(app: App, ids: readonly string[]): Promise<Entry[]> {
  const all: Entry[] = [];
  const theirs = { where: [{ field: 'subscriberId', in: ids }], orderBy: 'timeKey' } as const;
  for await (const rows of findAll(app.documents, entries, theirs)) all.push(...(await entriesFrom(app, rows)));
  return all;
}

/** The file at that place among an entry's media. One that Telegram holds is fetched each time, and never stored here. */
export async function readEntryFile(
  app: App,
  actor: Actor,
  subscriberId: string,
  id: string,
  place: number,
): Promise<Result<Buffer>> {
  if (!may(actor, 'read the inbox')) return forbidden('read the inbox');
  const found = await partsOf(app, subscriberId);
  if (!found.ok) return found;
  const row = await app.documents.get(entries, id);
  const [entry] = row && allIdsOf(found.value.person).includes(row.subscriberId) ? await entriesFrom(app, [row]) : [];
  const media = entry?.content.media?.[place];
  const uploaded = media && isUploaded(media) ? await assetReader(app)(media.assetId) : undefined;
  if (uploaded) return ok(uploaded.bytes);
  return entry && media && 'fileId' in media ? downloadFrom(app, entry.sender, media.fileId) : noSuchFile();
}
