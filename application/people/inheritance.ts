import { withMutes } from '../../domain/people/bots.js';
import { consentEvents, withdrawalsIn } from '../../domain/people/consent.js';
import { difference } from '../../domain/people/subscriber-rules.js';
import { addressOf, type LifeEvent, type Subscriber } from '../../domain/people/subscriber.js';
import type { LookedUp } from './addresses.js';

/**
 * What comes with an address. Whoever is given a dead one is unreachable there. Whoever is given one that another
 * record gave up takes over that record's no, because the same human still reads what is sent there.
 */
export function inheritance(
  person: Subscriber,
  addresses: readonly LookedUp[],
  formerHolders: readonly Subscriber[],
  at: number,
): LifeEvent[] {
  const events: LifeEvent[] = [];
  const deadSince = addresses.find(
    ({ value, stream }) => stream.state.deadSince !== undefined && value === addressOf(person, 'email'),
  )?.stream.state.deadSince;
  if (deadSince !== undefined && person.unreachableAt.email === undefined) {
    events.push({ type: 'SubscriberUnreachable', channel: 'email', reason: { code: 'suppressed' }, at: deadSince });
  }
  if (formerHolders.length === 0) return events;

  const leftLists = formerHolders.flatMap((holder) => holder.leftLists);
  const mutedBots = formerHolders.flatMap((holder) => holder.mutedBots ?? []);
  const changes = { ...difference(person, { leftLists }), ...withMutes(person, mutedBots) };
  if (Object.keys(changes).length > 0) events.push({ type: 'SubscriberChanged', changes, at });
  const withdrawn = formerHolders.flatMap(({ answers }) => withdrawalsIn(answers));
  const consent = Object.fromEntries(withdrawn.map((category) => [category, 'withdraw']));
  return [...events, ...consentEvents(person.answers, { consent, via: 'address' }, at)];
}
