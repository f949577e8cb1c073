import { conversation, type ConversationEvent } from '../../domain/conversations/conversation.js';
import { type Decision, emit } from '../../domain/kernel/aggregate.js';
import { conversations, conversationStatuses } from '../../projections/conversations/conversations.js';
import { entries } from '../../projections/conversations/entries.js';
import { jobs } from '../../projections/delivery/jobs.js';
import { findAll, sortable } from '../../projections/kernel/page.js';
import { execute } from '../runtime/streams.js';
import { giveWay, type Pass } from './pass.js';
import { isAtRest, originOf } from './summary.js';

/** One event names them all, so a longer conversation stays. */
const maxEntries = 5000;

export async function sumUpConversations(pass: Pass): Promise<void> {
  const { app, cutoff } = pass;
  for (const status of conversationStatuses) {
    // The unread sort after all of these.
    const where = [
      { field: 'status', eq: status },
      { field: 'sortKey', lt: `0${sortable(cutoff)}` },
    ];
    for await (const rows of findAll(app.documents, conversations, { where, orderBy: 'sortKey' })) {
      const latest = await app.documents.getMany(
        entries,
        rows.map(({ lastEntryId }) => lastEntryId),
      );
      for (const { id } of rows.filter(({ lastEntryId }) => status === 'closed' || !latest.get(lastEntryId)?.reply)) {
        await execute(app, conversation, id, () => decide(pass, id));
      }
    }
  }
}

/** It goes whole, once it is closed or has had its answer, and nothing in it is pending or unknown. */
async function decide(pass: Pass, id: string): Promise<Decision<ConversationEvent>> {
  const { app, cutoff } = pass;
  await giveWay(pass);
  const row = await app.documents.get(conversations, id);
  const where = [{ field: 'subscriberId', eq: id }];
  const all = await app.documents.find(entries, { where, orderBy: 'timeKey', limit: maxEntries + 1 });
  const jobRows = await app.documents.getMany(
    jobs,
    all.map((entry) => entry.id),
  );
  if (!row?.status || row.lastAt >= cutoff || all.length > maxEntries) return emit();
  const isOver = row.status === 'closed' || !all.find((entry) => entry.id === row.lastEntryId)?.reply;
  const isQuiet = all.every(({ timeKey }) => timeKey < sortable(cutoff));
  if (!isOver || !isQuiet || ![...jobRows.values()].every((job) => isAtRest(job, cutoff))) return emit();
  await pass.begin();
  const replies = all.flatMap((entry) => (entry.reply ? entry.id : []));
  const answers = all.flatMap((entry) => (entry.reply ? [] : entry.id));
  const relayed = [...jobRows.values()].filter(({ kind }) => kind === 'relay');
  const relays = Object.fromEntries(relayed.map((job) => [job.id, originOf(job)]));
  return emit({ type: 'ConversationExpired', replies, answers, relays, lastAt: row.lastAt });
}
