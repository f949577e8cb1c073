import type { Reason } from '../kernel/reason.js';

/** `waiting` and `sending` are both `pending` to users. `sending` means that an attempt is recorded and its outcome is not. */
export type TargetState = 'waiting' | 'sending' | 'sent' | 'failed' | 'skipped' | 'unknown';

export const resolutions = ['sent', 'resend', 'discard'] as const;
export type Resolution = (typeof resolutions)[number];

/** Where the reports count an outcome: at a time of day, and under an account if not under its job. */
export interface Booking {
  at: number;
  account?: string;
}

/** One recipient's story within one job. */
export interface Target {
  id: string;
  state: TargetState;
  /** Attempts that reached the provider, or may have. */
  attempts: number;
  reason?: Reason;
  /** On the lane's clock, like every time that belongs to a wait. */
  notBefore?: number;
  /** While it is deferred: the key of the limits under which that was decided. */
  deferredUnder?: string;
  /** When it first had to wait for room under the cap. */
  cappedSince?: number;
  /** An attempt was in doubt. */
  mayHaveIt?: true;
  /** An attempt was started after one in doubt. */
  possibleDuplicate?: true;
  /** Attempts in doubt that count against the limit, and those put down to an outage. */
  doubts?: number;
  forgiven?: number;
  /** Times the provider told us to slow down for this target alone, and when that began. */
  refusals?: number;
  refusedSince?: number;
  contentVersion?: number;
  messageIds?: number[];
  /** The chat that those ids belong to, when it was addressed by its @username. */
  chatId?: number;
  sentAt?: number;
  resolution?: Resolution;
  /** That of its last failure. Format 1 has none. */
  booking?: Booking;
}

/** A wait that is no backoff. `until` is on the wall clock, and the other times are on the lane's. */
export interface Deferral {
  until: number;
  notBefore: number;
  at: number;
  reason?: Reason;
  /** The key of the limits in force. */
  under: string;
}

/** Each event tells the state that it leaves, so that counts can be kept from the events alone. */
export type TargetEvent =
  /** `countedOn` names the lane when the copies count against its cap. */
  | { type: 'AttemptsStarted'; targets: string[]; contentVersion: number; at: number; countedOn?: string }
  /** The attempt certainly delivered nothing, so it no longer counts against the cap. */
  | { type: 'PlaceGivenBack'; target: string; countedOn: string }
  | ({ type: 'RecipientsDeferred'; targets: string[] } & Deferral)
  /** With `wakes`, the sender did not do this itself, and must be told to look. */
  | { type: 'DeferralsLifted'; targets: string[]; wakes?: true }
  | {
      type: 'RecipientDelivered';
      target: string;
      messageIds: number[];
      chatId?: number;
      pollId?: string;
      at: number;
      account?: string;
    }
  /** `notBefore` is the wait that the last refusal asked for, which a retry keeps. */
  | {
      type: 'RecipientFailed';
      target: string;
      from: 'waiting' | 'sending';
      reason: Reason;
      notBefore?: number;
      at?: number;
      booking?: Booking;
    }
  | { type: 'RecipientUnknown'; target: string; from: 'waiting' | 'sending'; reason: Reason }
  | { type: 'RecipientsSkipped'; targets: string[]; reason: Reason }
  /** It never left, or was refused for no fault of the recipient's. */
  | { type: 'AttemptReleased'; target: string; reachedProvider: boolean; reason?: Reason }
  | { type: 'AttemptRefused'; target: string; reason: Reason; notBefore: number; at: number }
  | { type: 'AttemptInDoubt'; target: string; reason: Reason; notBefore: number; forgiven: boolean; at?: number }
  | { type: 'DoubtForgiven'; target: string }
  | { type: 'MessageIdsLearned'; target: string; messageIds: number[] }
  /** `bookings` are those of the failures that it undoes. */
  | { type: 'RecipientsRequeued'; targets: string[]; from: 'failed' | 'unknown'; bookings?: Booking[] }
  | { type: 'RecipientResolved'; target: string; as: 'sent' | 'skipped' }
  /** The provider's own records show that an attempt in doubt got through. */
  | { type: 'DeliveryConfirmed'; target: string; from: 'waiting' | 'unknown'; at: number };

export interface Move {
  targets: readonly string[];
  /** Both are undefined when the event changes no state. */
  from?: TargetState;
  to?: TargetState;
}

export const isPending = (state: TargetState | undefined): state is 'waiting' | 'sending' =>
  state === 'waiting' || state === 'sending';

/** A job that writes to one person several times tells their targets apart by an entry. No subscriber's id has a tab. */
export const targetFor = (subscriberId: string, entry: string): string =>
  entry === '' ? subscriberId : `${subscriberId}\t${entry}`;

/** For the target of a job that writes to people. */
export const subscriberOf = (target: string): string => target.replace(/\t.*/, '');

export const entryOf = (target: string): string => target.slice(subscriberOf(target).length + 1);

export const planned = (id: string): Target => ({ id, state: 'waiting', attempts: 0 });

export function moveOf(event: TargetEvent): Move {
  switch (event.type) {
    case 'AttemptsStarted':
      return { targets: event.targets, from: 'waiting', to: 'sending' };
    case 'RecipientDelivered':
      return { targets: [event.target], from: 'sending', to: 'sent' };
    case 'RecipientFailed':
      return { targets: [event.target], from: event.from, to: 'failed' };
    case 'RecipientUnknown':
      return { targets: [event.target], from: event.from, to: 'unknown' };
    case 'RecipientsSkipped':
      return { targets: event.targets, from: 'waiting', to: 'skipped' };
    case 'AttemptReleased':
    case 'AttemptRefused':
    case 'AttemptInDoubt':
      return { targets: [event.target], from: 'sending', to: 'waiting' };
    case 'RecipientsDeferred':
    case 'DeferralsLifted':
      return { targets: event.targets, from: 'waiting', to: 'waiting' };
    case 'PlaceGivenBack':
    case 'DoubtForgiven':
    case 'MessageIdsLearned':
      return { targets: [event.target] };
    case 'RecipientsRequeued':
      return { targets: event.targets, from: event.from, to: 'waiting' };
    case 'RecipientResolved':
      return { targets: [event.target], from: 'unknown', to: event.as };
    case 'DeliveryConfirmed':
      return { targets: [event.target], from: event.from, to: 'sent' };
  }
}

export function evolveTarget(target: Target, event: TargetEvent): Target {
  return { ...target, state: moveOf(event).to ?? target.state, ...factsOf(target, event) };
}

const undeferred: Partial<Target> = { deferredUnder: undefined, notBefore: undefined, reason: undefined };

function factsOf(target: Target, event: TargetEvent): Partial<Target> {
  const { attempts, doubts = 0, forgiven = 0, refusals = 0 } = target;
  switch (event.type) {
    case 'AttemptsStarted': {
      const facts = {
        attempts: attempts + 1,
        contentVersion: event.contentVersion,
        possibleDuplicate: target.mayHaveIt,
      };
      return target.deferredUnder === undefined ? facts : { ...facts, ...undeferred };
    }
    case 'PlaceGivenBack':
      return {};
    case 'RecipientsDeferred': {
      const { reason, notBefore, under: deferredUnder } = event;
      const cappedSince = target.cappedSince ?? (reason?.code === 'frequency-cap' ? event.at : undefined);
      return { reason, notBefore, deferredUnder, cappedSince };
    }
    case 'DeferralsLifted':
      return undeferred;
    case 'RecipientDelivered': {
      const { messageIds, chatId, at } = event;
      return { messageIds, sentAt: at, reason: undefined, ...(chatId !== undefined && { chatId }) };
    }
    case 'RecipientFailed':
      return { reason: event.reason, notBefore: event.notBefore, booking: event.booking };
    case 'RecipientsSkipped':
      return { reason: event.reason };
    case 'RecipientUnknown':
      return { reason: event.reason, mayHaveIt: true };
    case 'AttemptReleased':
      return { attempts: event.reachedProvider ? attempts : attempts - 1, reason: event.reason ?? target.reason };
    case 'AttemptRefused': {
      const refusedSince = target.refusedSince ?? event.at;
      return { reason: event.reason, notBefore: event.notBefore, refusals: refusals + 1, refusedSince };
    }
    case 'AttemptInDoubt': {
      const charge = event.forgiven ? { forgiven: forgiven + 1 } : { doubts: doubts + 1 };
      return { reason: event.reason, notBefore: event.notBefore, mayHaveIt: true, ...charge };
    }
    case 'MessageIdsLearned':
      return { messageIds: event.messageIds };
    case 'DoubtForgiven':
      return { doubts: doubts - 1, forgiven: forgiven + 1 };
    case 'RecipientsRequeued': {
      const fresh = { doubts: 0, forgiven: 0, refusals: 0, refusedSince: undefined };
      return event.from === 'unknown' ? { ...fresh, notBefore: undefined, resolution: 'resend' } : fresh;
    }
    case 'DeliveryConfirmed':
      return { sentAt: event.at, reason: undefined };
    case 'RecipientResolved':
      return event.as === 'sent'
        ? { resolution: 'sent', reason: { code: 'resolved-as-sent' } }
        : { resolution: 'discard', reason: { code: 'resolved-by-discarding' } };
  }
}
