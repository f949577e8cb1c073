import { broadcast } from '../../domain/broadcasts/broadcast.js';
import { unsubscribe as recordLeaving } from '../../domain/engagement/engagement.js';
import { living } from '../../domain/people/subscriber.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { copyWithMessage } from '../broadcasts/copies.js';
import { copyOf } from '../content/links/copy.js';
import { readUnsubscribeToken, type Ticket } from '../content/mail/unsubscribe-link.js';
import { leaveLists, setConsent } from '../people/commands.js';
import { loadPerson } from '../people/person-stream.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import { actingAs, type App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';
import { engage } from './copies.js';

export interface Offer extends Ticket {
  /** The campaign's lists that the person is still on. */
  lists: string[];
  /** There is nothing left to withdraw. */
  withdrawn: boolean;
  language: string | null;
}

/** Changes nothing, and reads only the log. Undefined for a link that is not ours. */
export async function readOffer(app: App, token: string): Promise<Offer | undefined> {
  const ticket = readUnsubscribeToken((await app.installation()).sign, token);
  if (!ticket) return undefined;
  const { subscriberId, category, job } = ticket;
  const [loaded, { state: campaign }] = await Promise.all([loadPerson(app, subscriberId), load(app, broadcast, job)]);
  const person = living(loaded.state);
  const named = campaign && 'lists' in campaign.audience ? campaign.audience.lists : [];
  const lists = named.filter((list) => person?.lists.includes(list));
  const withdrawn = !person || person.answers[category] === 'withdrawn';
  return { ...ticket, lists, withdrawn, language: person?.language ?? null };
}

/** Safe to repeat. Someone who is erased gets nothing more, so their request is met already. */
export async function unsubscribe(node: App, offer: Offer, scope: 'category' | 'lists'): Promise<void> {
  const { subscriberId: id, category, job, order, lists } = offer;
  const actor = { kind: 'person', id, admin: false } as const;
  const app = actingAs(node, actor);
  const left = await (scope === 'lists'
    ? leaveLists(app, actor, id, lists)
    : setConsent(app, actor, id, category, false, 'unsubscribe-link'));
  if (!left.ok && left.refusal.kind !== 'not-found') throw new Error(left.refusal.message);
  const { sign } = await app.installation();
  await engage(app, copyOf(sign, job, order, id), (state, happening) => recordLeaving(state, happening, scope));
}

const patienceMs = 2000;

/**
 * Counts a tap on a Telegram copy's button in that copy's broadcast. The button names none, so the copy is found by
 * its message id. The withdrawal is recorded already, so while the read models are away the tap goes uncounted.
 */
export async function countButtonTap(app: App, person: SubscriberRow, lane: string, messageId: number): Promise<void> {
  try {
    await app.readModels.catchUp(patienceMs);
    const row = await copyWithMessage(app, person, lane, messageId);
    if (!row) return;
    const copy = copyOf((await app.installation()).sign, row.job, row.order, row.target.id);
    await engage(app, copy, (state, happening) => recordLeaving(state, happening, 'category'));
  } catch (error) {
    if (!(error instanceof StoreUnavailable)) throw error;
    app.logger.warn({ error }, 'an unsubscribe was not counted in its broadcast');
  }
}
