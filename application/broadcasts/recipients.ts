import type { Actor } from '../../domain/access/actor.js';
import { reopen } from '../../domain/broadcasts/broadcast-rules.js';
import { chunkId, delivery, notARecipient, resolve, retryFailed } from '../../domain/delivery/delivery.js';
import { ledgerExpired } from '../../domain/delivery/expiry.js';
import type { Resolution } from '../../domain/delivery/target.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { isReachable } from '../../domain/people/reachability.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import { findAll } from '../../projections/kernel/page.js';
import { noteAct } from '../access/acts.js';
import { unknownBroadcast } from '../audiences/resolve.js';
import { hasExpired, keepLedger } from '../delivery/expiry.js';
import { getPeople } from '../people/same-person.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { loadBroadcast, record } from './decide.js';
import { recipientView, type RecipientView } from './ledger.js';
import { getBroadcast } from './queries.js';
import type { BroadcastView } from './views.js';

/** Makes the failed recipients pending again. Those who are still gone stay failed, with their reason. */
export async function retryFailedRecipients(
  app: App,
  actor: Actor,
  id: string,
): Promise<Result<BroadcastView & { retried: number }>> {
  const current = await loadBroadcast(app, actor, id, 'go on with a broadcast');
  if (!current.ok) return current;
  const allowed = reopen(current.value, app.clock.now());
  if (!allowed.ok) return allowed;
  const { segment } = current.value.audience;
  const expired = (await keepLedger(app, id)) ?? (await unknownBroadcast(app, segment, 'audience.segment'));
  if (expired) return expired;

  await app.readModels.catchUp();
  const where = [
    { field: 'job', eq: id },
    { field: 'status', eq: 'failed' },
  ];
  let retried = 0;
  for await (const rows of findAll(app.documents, ledger, { where, orderBy: 'order' })) {
    const people = await getPeople(
      app,
      rows.map(({ target }) => target.id),
    );
    const reachable = rows.filter(({ target }) => {
      const person = people.get(target.id);
      return person && isReachable(person, current.value.channel, current.value.sender);
    });
    for (const number of new Set(reachable.map(({ chunk }) => chunk))) {
      const targets = reachable.filter(({ chunk }) => chunk === number).map(({ target }) => target.id);
      await execute(app, delivery, chunkId(id, number), (chunk) => retryFailed(chunk, targets));
      retried += targets.length;
    }
  }
  // After a crash here the sender finds the pending recipients, and reopens the broadcast itself.
  if (retried > 0) {
    await record(app, id, reopen);
    await noteAct(app, 'broadcast.retried', id);
  }
  const view = await getBroadcast(app, actor, id);
  return view.ok ? ok({ ...view.value, retried }) : view;
}

export async function resolveRecipient(
  app: App,
  actor: Actor,
  id: string,
  subscriberId: string,
  resolution: Resolution,
): Promise<Result<RecipientView>> {
  const current = await loadBroadcast(app, actor, id, 'go on with a broadcast');
  if (!current.ok) return current;
  const allowed = resolution === 'resend' ? reopen(current.value, app.clock.now()) : ok([]);
  if (!allowed.ok) return allowed;

  await app.readModels.catchUp();
  if (await hasExpired(app, id)) return ledgerExpired();
  const row = await app.documents.get(ledger, ledgerId(id, subscriberId));
  if (!row) return notARecipient();
  const resolved = await execute(app, delivery, chunkId(id, row.chunk), (chunk) =>
    resolve(chunk, subscriberId, resolution),
  );
  if (!resolved.ok) return resolved;
  if (resolved.value.events.length > 0) {
    if (resolution === 'resend') await record(app, id, reopen);
    await noteAct(app, 'broadcast.recipient-resolved', id);
  }
  await app.readModels.catchUp();
  return ok(recipientView((await app.documents.get(ledger, row.id)) ?? row));
}
