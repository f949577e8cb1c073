import type { ChannelName } from '../kernel/channel.js';
import type { Reason, ReasonCode } from '../kernel/reason.js';
import { hasMuted } from '../people/bots.js';
import { allows, type Category } from '../people/consent.js';
import { type Addresses, awaitsConfirmation, obstacleTo } from '../people/reachability.js';
import type { Details } from '../people/subscriber.js';
import { fullUntil, isLimited, type Limits, quietUntil, waitForRoom } from './limits.js';

export type Addressee = Addresses & Pick<Details, 'answers' | 'source'> & { erased: boolean };

export type Outgoing = { channel: ChannelName; sender?: string } &
  /** `localStart` is when its local time comes in this person's zone. */
  (
    | { kind: 'broadcast'; category: Category; inAudience: boolean; localStart?: number | null }
    /** Without a category, a single message needs no consent. */
    | { kind: 'single'; category: Category | null; sendAt: number | null }
  );

export interface SendingPolicy {
  /** The sources whose people may not get this message's category. */
  barredSources: readonly string[];
}

export interface Deferred {
  deferUntil: number;
  reason?: Reason;
}

export type Eligibility = { send: true } | { skip: Reason } | Deferred;

/** Whether this person gets this message now. Every kind of job that writes to people asks just before each attempt. */
export function eligibility(person: Addressee, message: Outgoing, policy: SendingPolicy, now: number): Eligibility {
  const { channel, sender, category } = message;
  // A single message's reason names what it lacked. A broadcast's does not, since that is the same for all its people.
  const skip = (code: ReasonCode, values?: Reason['values']): Eligibility => ({
    skip: values && message.kind === 'single' ? { code, values } : { code },
  });

  if (person.erased) return skip('erased');
  if (message.kind === 'single' && message.sendAt !== null && message.sendAt > now)
    return { deferUntil: message.sendAt };
  if (message.kind === 'broadcast' && message.localStart && message.localStart > now)
    return { deferUntil: message.localStart, reason: { code: 'local-time' } };
  const obstacle = obstacleTo(person, channel, sender);
  if (obstacle) return skip(obstacle, { channel });
  if (category === null) return { send: true };
  if (person.answers[category] === 'withdrawn') return skip('consent-withdrawn', { category });
  if (message.kind === 'broadcast' && awaitsConfirmation(person, channel)) return skip('unconfirmed');
  if (!allows(person.answers, category)) return skip('no-consent', { category });
  if (channel === 'telegram' && hasMuted(person, category, sender)) return skip('bot-muted');
  if (person.source !== null && policy.barredSources.includes(person.source))
    return skip('source-policy', { category });
  return message.kind === 'broadcast' && !message.inAudience ? skip('left-audience') : { send: true };
}

/**
 * The second half of the question, for someone who may get the message: whether the limits let it go now. The engine
 * asks it for every kind of job, since only a lane's driver knows what counts against the cap.
 */
export function withinLimits(
  person: { timezone: string | null; counted: readonly number[] },
  message: { category: Category | null; waitsForRoomSince?: number },
  limits: Limits,
  now: number,
): Eligibility {
  if (!isLimited(message.category)) return { send: true };
  // Quiet hours come before the cap, since by the morning there may be room under it.
  const morning = quietUntil(limits, person.timezone, now);
  if (morning !== undefined) return { deferUntil: morning, reason: { code: 'quiet-hours' } };
  const roomAt = limits.cap ? fullUntil(limits.cap, person.counted, now) : undefined;
  if (roomAt === undefined) return { send: true };
  const reason = { code: 'frequency-cap' } as const;
  const { waitsForRoomSince: since } = message;
  const deferUntil = since === undefined ? undefined : waitForRoom(roomAt, since, now);
  return deferUntil === undefined ? { skip: reason } : { deferUntil, reason };
}
