import { type Chat, chat, type DealChatEvent, type Marks, updateMarks } from '../../domain/deals/deal-chat.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { type DealChatRow, chats, type MarkRow, marks } from '../../projections/deals/deal-chats.js';
import type { Versioned } from '../ports/document-store.js';
import { logStart, noStream, type Position, type RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { load, type Loaded } from '../runtime/streams.js';

/** Some chats and marks, as the read models had them. A row may be ahead of `completeTo`, and is never behind it. */
export interface ChatIndex {
  completeTo: Position;
  chats: ReadonlyMap<string, Versioned>;
  marks: ReadonlyMap<string, MarkRow>;
}

const noIndex: ChatIndex = { completeTo: logStart, chats: new Map(), marks: new Map() };
const pageSize = 200;

/** Waits for no projector: read models that are behind, or being rebuilt, only leave more of each stream to read. */
export async function readIndex(app: App, dealIds: readonly string[], keys: readonly string[]): Promise<ChatIndex> {
  const { documents } = app;
  const before = await documents.checkpoint('deals');
  if (before?.source !== (await app.readModels.source('deals'))) return noIndex;
  const [chatRows, markRows] = await Promise.all([
    documents.getVersioned(chats, dealIds),
    documents.getMany(marks, keys),
  ]);
  const wasReset = (await documents.checkpoint('deals'))?.epoch !== before.epoch;
  return wasReset ? noIndex : { completeTo: before.position, chats: chatRows, marks: markRows };
}

/** The chat as it is now, with the marks of `keys`, from the index and the few events after it. */
export async function loadChat(
  { log }: Pick<App, 'log'>,
  index: ChatIndex,
  dealId: string,
  keys: readonly string[],
): Promise<Loaded<Chat>> {
  const stream = streamOf(chat, dealId);
  const marksWhere = (holds: (key: string) => boolean): Marks => new Map(keys.map((key) => [key, holds(key)]));
  const indexed = index.chats.get(dealId);
  const row = indexed?.row as DealChatRow | undefined;
  const [newest, ...later] = row ? await log.read(stream, row.revision, pageSize) : [];
  // The positions differ when the log was put back to an older copy, and the projector has yet to notice.
  if (!row || !newest || newest.position !== indexed?.version) {
    return load({ log }, chat, dealId, {
      state: { ...chat.initial, handled: marksWhere(() => false) },
      revision: noStream,
    });
  }

  // A batch is written row by row, so the marks may lack events that the chat's row already has.
  let unsure: RecordedEvent[] = [newest];
  for (let oldest = newest; oldest.position > index.completeTo && oldest.revision > 0;) {
    const from = Math.max(0, oldest.revision - pageSize);
    const page = await log.read(stream, from, oldest.revision - from);
    if (!page[0]) break;
    [oldest, unsure] = [page[0], [...page, ...unsure]];
  }
  const eventsOf = (recorded: RecordedEvent[]): DealChatEvent[] => recorded.map(({ event }) => event as DealChatEvent);
  const indexedMarks = marksWhere((key) => index.marks.get(key)?.dealIds.includes(dealId) ?? false);
  const { membership, seq, parkedCount } = row;
  const atRow = { membership, seq, parkedCount, handled: eventsOf(unsure).reduce(updateMarks, indexedMarks) };
  const loaded = { state: eventsOf(later).reduce(chat.evolve, atRow), revision: row.revision + later.length };
  return later.length + 1 < pageSize ? loaded : load({ log }, chat, dealId, loaded);
}
