import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { address, cameFromComplaint, revive } from '../../domain/people/address.js';
import { mailboxOf } from '../../domain/people/mailbox.js';
import { markReachable, markUnreachable, noSuchSubscriber, wasErased } from '../../domain/people/subscriber-rules.js';
import { living } from '../../domain/people/subscriber.js';
import { subscriberRow } from '../../projections/people/subscriber-projection.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { type LookedUp, lookUp } from './addresses.js';
import { changePerson, loadPerson } from './person-stream.js';

/** Format 1 stored no cause with a suppression. This refuses, unless it can show that the cause was a bounce. */
type Doubt = (streams: readonly LookedUp[]) => Promise<Refused | undefined>;

export const causeUnknown = (): Refused =>
  refuse(
    'conflict',
    'suppression-cause-unknown',
    'The log does not show that this suppression came from a bounce, so it stays',
  );

/** Lifts the suppression of someone's email if it came from a bounce. Safe to repeat. */
export async function liftBounce(
  app: App,
  askedId: string,
  doubtAbout: Doubt = () => Promise.resolve(causeUnknown()),
): Promise<Result<SubscriberRow>> {
  const { id, state } = await loadPerson(app, askedId);
  const person = living(state);
  if (state === 'erased' || person?.returning) return wasErased('id');
  if (!person) return noSuchSubscriber();
  if (person.email === null) return refuse('conflict', 'no-address', 'This subscriber has no email address');

  const email = person.email.toLowerCase();
  const deadStreams = async (): Promise<LookedUp[]> =>
    (await lookUp(app, [{ kind: 'email', value: email }])).filter(({ stream }) => stream.state.deadSince !== undefined);
  const dead = await deadStreams();
  if (dead.some(({ stream }) => stream.state.cause === 'complaint')) return cameFromComplaint();
  const ofFormat1 = dead.filter(({ stream }) => stream.state.cause === undefined);
  const doubt = ofFormat1.length > 0 ? await doubtAbout(ofFormat1) : undefined;
  if (doubt) return doubt;
  for (const { streamId } of dead) {
    const revived = await execute(app, address, streamId, (known) => revive(known, app.clock.now()));
    if (!revived.ok) return revived;
  }

  let changed = await changePerson(app, id, (known) => markReachable(known, mailboxOf(email), app.clock.now()));
  // A complaint or a bounce that came just now found them still unreachable, and left their stream alone.
  if ((await deadStreams()).length > 0) {
    const news = { channel: 'email', address: email, reason: { code: 'suppressed' }, at: app.clock.now() } as const;
    changed = await changePerson(app, id, (known) => markUnreachable(known, news));
  }
  const after = changed.ok ? living(changed.value.state) : undefined;
  return after ? ok(subscriberRow(id, after)) : noSuchSubscriber();
}
