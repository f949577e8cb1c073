import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { sentenceOf } from '../../domain/kernel/reason.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { ledger, type LedgerRow } from '../../projections/delivery/ledger.js';
import { findAll } from '../../projections/kernel/page.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { noteAct } from '../access/acts.js';
import { keepLedger } from '../delivery/expiry.js';
import { csvLines, csvStart } from '../people/csv/lines.js';
import { guard, timeCell } from '../people/csv/spreadsheet-text.js';
import { getPeople } from '../people/same-person.js';
import type { App } from '../runtime/app.js';
import { ledgerConditions, type LedgerFilter } from './ledger.js';
import { getSettledBroadcast } from './queries.js';

const columns: Record<string, (row: LedgerRow, person: SubscriberRow | undefined) => string | number> = {
  subscriber_id: ({ target }) => guard(target.id),
  name: (_, person) => guard(person?.name ?? ''),
  email: (_, person) => guard(person?.email ?? ''),
  status: ({ status }) => status,
  attempts: ({ target }) => target.attempts,
  reason: ({ target }) => (target.reason ? guard(sentenceOf(target.reason)) : ''),
  possible_duplicate: ({ target }) => String(target.possibleDuplicate ?? false),
  sent_at: ({ target }) => timeCell(target.sentAt),
  opened_at: ({ openedAt }) => timeCell(openedAt),
  clicks: ({ clicks = 0 }) => clicks,
  bounce: ({ bounce = '' }) => bounce,
  bounce_status: ({ bounceStatus = '' }) => guard(bounceStatus),
  complained_at: ({ complainedAt }) => timeCell(complainedAt),
  unsubscribed_at: ({ unsubscribedAt }) => timeCell(unsubscribedAt),
  reason_code: ({ target }) => target.reason?.code ?? '',
};

/** The ledger as CSV, a page at a time, with each person's name and address as they are now. */
export async function exportLedger(
  app: App,
  actor: Actor,
  id: string,
  filter: LedgerFilter,
): Promise<Result<AsyncIterable<string>>> {
  if (!may(actor, 'export a ledger')) return forbidden('export a ledger');
  async function* pages(): AsyncGenerator<string> {
    yield csvStart([Object.keys(columns)]);
    for await (const rows of findAll(app.documents, ledger, {
      where: ledgerConditions(id, filter),
      orderBy: 'order',
    })) {
      const people = await getPeople(
        app,
        rows.map(({ target }) => target.id),
      );
      const cells = rows.map((row) => Object.values(columns).map((cell) => cell(row, people.get(row.target.id))));
      yield csvLines(cells);
      await app.clock.sleep(0);
    }
  }
  const visible = await getSettledBroadcast(app, actor, id, { whileListing: true });
  if (!visible.ok) return visible;
  const expired = await keepLedger(app, id);
  if (expired) return expired;
  await noteAct(app, 'broadcast.ledger-exported', id);
  return ok(pages());
}
