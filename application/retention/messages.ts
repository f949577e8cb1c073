import { expire, type Expired, expiry } from '../../domain/delivery/expiry.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { message } from '../../domain/messages/message.js';
import { entries } from '../../projections/conversations/entries.js';
import { jobs } from '../../projections/delivery/jobs.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import { findAll, sortable } from '../../projections/kernel/page.js';
import { messages } from '../../projections/messages/messages.js';
import { messageView } from '../messages/queries.js';
import { execute } from '../runtime/streams.js';
import { giveWay, type Pass } from './pass.js';
import { actsIn, complainersIn, isAtRest, originOf } from './summary.js';

const messagesAtOnce = 100;

/** An answer stays for as long as its conversation does. An erased message is only ids already, and stays too. */
export async function sumUpMessages(pass: Pass): Promise<void> {
  const { app, at, cutoff } = pass;
  const { documents } = app;
  // The answers of the conversations that have just expired are then free to go.
  await giveWay(pass);
  const old = { where: [{ field: 'createdKey', lt: sortable(cutoff) }], orderBy: 'createdKey' } as const;
  for await (const rows of findAll(documents, messages, old, messagesAtOnce)) {
    const ids = rows.map(({ id }) => id);
    const [jobRows, answers, copies] = await Promise.all([
      documents.getMany(jobs, ids),
      documents.getMany(entries, ids),
      documents.getMany(
        ledger,
        rows.map(({ id, subscriberId }) => ledgerId(id, subscriberId)),
      ),
    ]);
    const due = new Map<string, Expired>();
    for (const row of rows) {
      const { id, subscriberId, erased, stoppedBy } = row;
      const [job, copy] = [jobRows.get(id), copies.get(ledgerId(id, subscriberId))];
      const { status } = messageView(id, row, copy);
      if (!job || !isAtRest(job, cutoff) || status === 'pending' || erased || stoppedBy || answers.has(id)) continue;
      const complainers = copy?.complainedAt === undefined ? {} : await complainersIn(app, id);
      due.set(id, {
        type: 'MessageExpired',
        status,
        origin: originOf(job),
        acts: await actsIn(app, streamOf(message, id)),
        ...complainers,
        at,
      });
    }
    if (due.size > 0) await pass.begin();
    await Promise.all([...due].map(([id, expired]) => execute(app, expiry, id, (state) => expire(state, expired))));
    await giveWay(pass);
  }
}
