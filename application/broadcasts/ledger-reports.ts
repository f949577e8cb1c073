import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { notARecipient } from '../../domain/delivery/delivery.js';
import { ledgerExpired } from '../../domain/delivery/expiry.js';
import { keyOf } from '../../domain/kernel/reason.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { type Failure, failurePrefix, failures, failureStatuses } from '../../projections/delivery/failures.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import { paces } from '../../projections/delivery/pace.js';
import { findAll, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { hasExpired } from '../delivery/expiry.js';
import type { App } from '../runtime/app.js';
import { type LedgerFilter, readLedger, recipientView, type RecipientView } from './ledger.js';
import { wouldGet } from './left-out.js';
import { getBroadcast, getSettledBroadcast } from './queries.js';
import type { BroadcastView } from './views.js';

/** A mail server may word each refusal differently. */
export const maxReasons = 100;

export async function countFailures(app: App, actor: Actor, id: string): Promise<Result<Failure[]>> {
  const visible = await getSettledBroadcast(app, actor, id);
  if (!visible.ok) return visible;
  await app.readModels.catchUpOn('reporting');
  return ok(await failuresOf(app, visible.value));
}

/** The commonest first. Past `maxReasons`, the rest of each status are counted together. */
export async function failuresOf(
  app: App,
  broadcast: Pick<BroadcastView, 'id' | 'status' | 'unlisted'>,
): Promise<Failure[]> {
  const { id, unlisted } = broadcast;
  const totals = new Map<string, Failure>();
  const add = (failure: Failure): void => {
    const key = `${failure.status} ${keyOf(failure.reason)}`;
    totals.set(key, { ...failure, count: failure.count + (totals.get(key)?.count ?? 0) });
  };
  if (broadcast.status === 'cancelled' && unlisted > 0)
    add({ status: 'skipped', reason: { code: 'cancelled' }, count: unlisted });
  const where = [{ field: 'id', gt: failurePrefix(id), lt: `${failurePrefix(id)}~` }];
  for await (const rows of findAll(app.documents, failures, { where, orderBy: 'id' })) {
    for (const { targets, ...failure } of rows.flatMap(({ groups }) => groups)) add(failure);
    // SQLite answers without I/O, so only this pause lets the sender run.
    await app.clock.sleep(0);
  }
  const sorted = [...totals.values()].sort((a, b) => b.count - a.count);
  const others = failureStatuses.map((status): Failure => ({
    status,
    reason: { code: 'various' },
    count: sorted.slice(maxReasons).reduce((sum, each) => sum + (each.status === status ? each.count : 0), 0),
  }));
  return [...sorted.slice(0, maxReasons), ...others.filter(({ count }) => count > 0)];
}

/** Equal spans, oldest first, the empty ones too. */
export async function readPace(app: App, actor: Actor, id: string): Promise<Result<{ at: number; sent: number }[]>> {
  const visible = await getBroadcast(app, actor, id);
  if (!visible.ok) return visible;
  await app.readModels.catchUpOn('reporting');
  const row = await app.documents.get(paces, id);
  return ok(row?.sent.map((sent, span) => ({ at: row.from + span * row.spanMs, sent })) ?? []);
}

/** The broadcast, if the actor may also see who got it. */
async function withVisibleRecipients(app: App, actor: Actor, id: string): Promise<Result<BroadcastView>> {
  const visible = await getSettledBroadcast(app, actor, id);
  if (!visible.ok) return visible;
  const right = 'see who got a broadcast';
  return may(actor, right, { ownerId: visible.value.authorId }) ? visible : forbidden(right);
}

export async function getRecipient(
  app: App,
  actor: Actor,
  id: string,
  subscriberId: string,
): Promise<Result<RecipientView>> {
  const visible = await withVisibleRecipients(app, actor, id);
  if (!visible.ok) return visible;
  if (visible.value.ledgerExpiredAt !== null) return ledgerExpired();
  const row = await app.documents.get(ledger, ledgerId(id, subscriberId));
  if (row) return ok(recipientView(row));
  const person = await app.documents.get(subscribers, subscriberId);
  const eligible = person && (await wouldGet(app, visible.value, person));
  // This is about the person as they are now, since nothing is recorded of those who were never planned.
  const details = eligible && { now: 'skip' in eligible ? eligible.skip.code : 'eligible' };
  return notARecipient({ details });
}

export async function listRecipients(
  app: App,
  actor: Actor,
  id: string,
  request: PageRequest & LedgerFilter,
): Promise<Result<Page<RecipientView>>> {
  const visible = await withVisibleRecipients(app, actor, id);
  if (!visible.ok) return visible;
  const page = await readLedger(app, id, request);
  // Asked last, so that a page which lost rows meanwhile is never given.
  return (await hasExpired(app, id)) ? ledgerExpired() : ok(page);
}
