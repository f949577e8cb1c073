import { erase, reply } from '../../domain/conversations/reply.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { entries } from '../../projections/conversations/entries.js';
import { findAll } from '../../projections/kernel/page.js';
import { extendErasure } from '../people/erasure.js';
import type { App, Eraser } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';

const entriesAtOnce = 200;

/** Only the replies: the answers are single messages, which have their own eraser. */
export const eraseConversation: Eraser = async (app, subscriberId) => {
  await app.readModels.catchUp();
  const theirs = { where: [{ field: 'subscriberId', eq: subscriberId }], orderBy: 'timeKey' } as const;
  for await (const rows of findAll(app.documents, entries, theirs, entriesAtOnce)) {
    const ids = rows.flatMap((row) => (row.reply ? row.id : []));
    if (ids.length > 0) await eraseReplies(app, subscriberId, ids);
  }
};

export async function eraseReplies(app: App, subscriberId: string, ids: readonly string[]): Promise<void> {
  await extendErasure(
    app,
    subscriberId,
    ids.map((id) => streamOf(reply, id)),
  );
  await Promise.all(
    ids.map(async (id) => {
      const marked = await execute(app, reply, id, erase);
      if (marked.ok && marked.value.state) await app.log.truncate(streamOf(reply, id), marked.value.revision);
    }),
  );
}
