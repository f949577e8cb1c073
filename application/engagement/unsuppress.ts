import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { Refused, Result } from '../../domain/kernel/result.js';
import { address, cameFromComplaint } from '../../domain/people/address.js';
import { subscriber } from '../../domain/people/subscriber.js';
import { ledger, ledgerId, type LedgerRow } from '../../projections/delivery/ledger.js';
import { complainers } from '../../projections/engagement/complainers.js';
import { findAll } from '../../projections/kernel/page.js';
import { messages } from '../../projections/messages/messages.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { broadcastCopiesOf } from '../broadcasts/copies.js';
import type { LookedUp } from '../people/addresses.js';
import { eventsOf } from '../people/history.js';
import { causeUnknown, liftBounce } from '../people/lift-bounce.js';
import { loadSubscriber } from '../people/person-stream.js';
import type { App } from '../runtime/app.js';

export async function unsuppress(app: App, actor: Actor, id: string): Promise<Result<SubscriberRow>> {
  if (!may(actor, 'lift a suppression')) return forbidden('lift a suppression');
  return liftBounce(app, id, (streams) => doubtAbout(app, streams));
}

/**
 * Format 1 stored a bounce and a complaint alike. So the log must show a bounce and no complaint, among all who ever
 * had the address. A complaint from another address of theirs counts too, since a copy does not tell where it went.
 */
async function doubtAbout(app: App, streams: readonly LookedUp[]): Promise<Refused | undefined> {
  const claims = (await Promise.all(streams.map(({ streamId }) => eventsOf(app, address, streamId)))).flat();
  const ids = [...new Set(claims.flatMap((event) => (event.type === 'AddressClaimed' ? event.subscriberId : [])))];
  const holders = await Promise.all(ids.map((id) => loadSubscriber(app, id)));
  const events = (await Promise.all(ids.map((id) => eventsOf(app, subscriber, id)))).flat();
  const causes = events.flatMap((event) =>
    event.type === 'SubscriberUnreachable' && event.channel === 'email' ? event.reason.code : [],
  );
  const copies = await copiesOf(app, ids);

  const inExpired = (await app.documents.getMany(complainers, ids)).size > 0;
  if (causes.includes('complained') || inExpired || copies.some(({ complainedAt }) => complainedAt !== undefined)) {
    return cameFromComplaint();
  }
  // Someone who only inherited the suppression tells nothing of its cause, and an erased holder's reasons are gone.
  const bounced = causes.some((cause) => cause !== 'suppressed') || copies.some(({ bounce }) => bounce === 'dead');
  if (bounced && holders.every(({ state }) => state !== 'erased')) return undefined;
  return causeUnknown();
}

async function copiesOf(app: App, ids: readonly string[]): Promise<LedgerRow[]> {
  await app.readModels.catchUp();
  const copies: LedgerRow[] = [];
  for await (const row of broadcastCopiesOf(app, ids)) copies.push(row);
  const theirs = { where: [{ field: 'subscriberId', in: ids }], orderBy: 'createdKey' } as const;
  for await (const rows of findAll(app.documents, messages, theirs)) {
    const found = await app.documents.getMany(
      ledger,
      rows.map((row) => ledgerId(row.id, row.subscriberId)),
    );
    copies.push(...found.values());
  }
  return copies;
}
