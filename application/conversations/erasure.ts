import { erase, reply } from '../../domain/conversations/reply.js';
import { entries } from '../../projections/conversations/entries.js';
import { findAll } from '../../projections/kernel/page.js';
import { cutStreams } from '../people/cut-streams.js';
import type { Eraser } from '../runtime/app.js';

const entriesAtOnce = 200;

/** Only the replies: the answers are single messages, which have their own eraser. */
export const eraseConversation: Eraser = async (app, subscriberId) => {
  await app.readModels.catchUp();
  const theirs = { where: [{ field: 'subscriberId', eq: subscriberId }], orderBy: 'timeKey' } as const;
  for await (const rows of findAll(app.documents, entries, theirs, entriesAtOnce)) {
    const ids = rows.flatMap((row) => (row.reply ? row.id : []));
    await cutStreams(app, subscriberId, reply, ids, erase);
  }
};
