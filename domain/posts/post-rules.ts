import { corrected, isCorrectedTo } from '../amendments/amendment.js';
import type { TelegramContent } from '../content/telegram-content.js';
import { checkContent } from '../content/telegram-limits.js';
import { type Decision, emit } from '../kernel/aggregate.js';
import { differences } from '../kernel/differences.js';
import type { Reason } from '../kernel/reason.js';
import { ok, refuse, type Refused, type Result } from '../kernel/result.js';
import { sentBy } from '../kernel/sender.js';
import { ending, isPublishing, mayBeOut, published, type Sighting } from './post-delivery.js';
import { type Creation, type Post, type PostChanges, type PostEvent, postJob } from './post.js';

type Decided = Decision<PostEvent>;

/** A request that was slow on its way, or a clock that is a little off, is no reason to refuse a post. */
const pastToleranceMs = 5 * 60_000;

export const noSuchPost = (): Refused => refuse('not-found', 'publication-not-found', 'There is no such publication');

export const notASeries = (): Refused =>
  refuse('conflict', 'publication-not-series', 'This is a single post, not a series');

const wasRecalled = (): Refused => refuse('conflict', 'publication-recalled', 'This post was recalled');

/** A post that was resolved as published has no message id, and Telegram changes nothing without one. */
export const isOutOfReach = ({ status, messageIds }: { status: string; messageIds: number[] }): boolean =>
  status === 'published' && messageIds.length === 0;

const outOfReach = (): Refused =>
  refuse(
    'conflict',
    'publication-out-of-reach',
    "This post's message id is not known; edit or delete it in the chat itself",
  );

export const notWhile = (status: string, action: string): Refused =>
  refuse('conflict', `publication-${status}`, `A publication whose status is ${status} cannot be ${action}`, {
    details: { status },
  });

/** Judges what a request gives. `standing` is what holds where it gives nothing. */
export function vet(
  given: PostChanges,
  standing: { sendAt: number; expiresAt: number | null },
  now: number,
): Result<null> {
  const checked = given.content ? checkContent(given.content) : ok(null);
  if (!checked.ok) return checked;
  const { sendAt = standing.sendAt, expiresAt = standing.expiresAt } = given;
  if (given.sendAt !== undefined && sendAt < now - pastToleranceMs) {
    const message = `sendAt is more than ${pastToleranceMs / 60_000} minutes in the past; leave it out to send now`;
    return refuse('invalid', 'send-at-past', message, { field: 'sendAt' });
  }
  const timed = given.sendAt !== undefined || given.expiresAt !== undefined;
  return timed && expiresAt !== null && expiresAt <= Math.max(sendAt, now)
    ? refuse('invalid', 'expires-too-early', 'expiresAt must be in the future, and after sendAt', {
        field: 'expiresAt',
      })
    : ok(null);
}

export function create(state: Post | undefined, id: string, creation: Creation, skipped?: Reason): Decided {
  if (state) return emit();
  const job = postJob(id, 1, creation.at);
  return skipped === undefined
    ? emit({ type: 'PublicationScheduled', job, ...creation })
    : emit({ type: 'OccurrenceSkipped', job, reason: skipped, ...creation });
}

/** A failed post can be changed too, and goes out when it is retried. */
export function change(state: Post, seen: Sighting, given: PostChanges): Decided {
  const changes = differences(state, given);
  if (Object.keys(changes).length === 0) return emit();
  if (state.recalled) return wasRecalled();
  if (state.status !== 'scheduled' && state.status !== 'failed') return notWhile(state.status, 'changed');
  if (isPublishing(state, seen) || mayBeOut(state, seen)) return notWhile('publishing', 'changed');
  const vetted = vet(changes, state, seen.at);
  return vetted.ok ? emit({ type: 'PublicationChanged', job: state.job, changes, at: seen.at }) : vetted;
}

export function cancel(state: Post, seen: Sighting): Decided {
  if (state.status === 'cancelled') return emit();
  if (state.status === 'published' || state.status === 'unknown') return notWhile(state.status, 'cancelled');
  if (isPublishing(state, seen)) return notWhile('publishing', 'cancelled');
  return mayBeOut(state, seen)
    ? emit(ending(state, seen, 'PublicationCancelled', { code: 'cancelled' }))
    : emit({ type: 'PublicationCancelled', job: state.job, reason: null, at: seen.at });
}

/**
 * Emits nothing when the post is no longer the one that the sender has prepared. `dueAt` is the time that the sender
 * found to have come, which stays true if the clock is set back.
 */
export function claim(state: Post, seen: Sighting, prepared: Post, address: string, dueAt?: number): Decided {
  const { content, silent, linkPreview, tracking, topicId, job } = prepared;
  const same = Object.keys(differences(state, { content, silent, linkPreview, tracking, topicId, job })).length === 0;
  const due = state.sendAt <= seen.at || state.sendAt === dueAt;
  return same && due && state.status === 'scheduled' && !state.recalled
    ? emit({ type: 'PublicationClaimed', attempt: seen.started + 1, address, at: seen.at })
    : emit();
}

/** `contentVersion` is the content that was refused, if that is the cause: a refusal of replaced content is old news. */
export const fail = (state: Post, seen: Sighting, cause: Reason, contentVersion?: number): Decided =>
  state.status === 'scheduled' && (contentVersion ?? state.contentVersion) === state.contentVersion
    ? emit(ending(state, seen, 'PublicationFailed', cause))
    : emit();

function anotherRound(state: Post, id: string, at: number): Decided {
  if (state.recalled) return wasRecalled();
  if (state.expiresAt !== null && state.expiresAt <= at && state.status === 'failed') {
    const message = 'This post has expired; change or remove its expiresAt first';
    return refuse('conflict', 'publication-expired', message, { field: 'expiresAt' });
  }
  const { queue, onUnknown, round } = state;
  const sendAt = Math.max(state.sendAt, at);
  return emit({
    type: 'PublicationRetried',
    job: postJob(id, round + 1, at),
    queue,
    ...sentBy(state.sender),
    onUnknown,
    sendAt,
    at,
  });
}

export function retry(state: Post, { at }: Sighting, id: string): Decided {
  if (state.status === 'scheduled') return emit();
  return state.status === 'failed' ? anotherRound(state, id, at) : notWhile(state.status, 'retried');
}

export const outcomes = ['published', 'resend', 'discard'] as const;
export type Outcome = (typeof outcomes)[number];

const discarded: Reason = { code: 'resolved-by-discarding' };

/** With `round`, an answer to an earlier round's question cannot settle a later doubt. */
export function resolve(state: Post, { at }: Sighting, id: string, outcome: Outcome, round?: number): Decided {
  if (state.status !== 'unknown' || (round ?? state.round) !== state.round) {
    const met = {
      published: isOutOfReach(state),
      resend: state.earlierDoubts > 0,
      discard: state.reason?.code === discarded.code,
    };
    return met[outcome]
      ? emit()
      : refuse('conflict', 'publication-not-unknown', 'Only a post whose status is unknown can be resolved');
  }
  if (outcome === 'resend') return anotherRound(state, id, at);
  return outcome === 'published'
    ? emit(published(state, [], at))
    : emit({ type: 'PublicationCancelled', job: state.job, reason: discarded, at });
}

/** An attempt under way is left to end: its copy is then deleted, or the post is cancelled. */
export function recall(state: Post, seen: Sighting): Decided {
  if (state.recalled) return emit();
  if (isOutOfReach(state)) return outOfReach();
  const { job, status, correctedTo } = state;
  const recalled: PostEvent = {
    type: 'PublicationRecalled',
    job,
    supersedes: correctedTo,
    ...sentBy(state.sender),
    at: seen.at,
  };
  const unsent = status === 'failed' || (status === 'scheduled' && !isPublishing(state, seen));
  return unsent ? emit(recalled, ending(state, seen, 'PublicationCancelled', { code: 'recalled' })) : emit(recalled);
}

/** `copyLeft` says that a recall could not delete the post, which may therefore still be corrected. */
export function correct(state: Post, { at }: Sighting, correction: TelegramContent, copyLeft = false): Decided {
  if (state.recalled && !copyLeft) return wasRecalled();
  if (state.status === 'cancelled') return notWhile(state.status, 'corrected');
  if (isOutOfReach(state)) return outOfReach();
  const merged = corrected(state.content, correction);
  if (!merged.ok) return merged;
  const content = merged.value;
  const checked = checkContent(content);
  if (!checked.ok) return checked;
  const { job, contentVersion, correctedTo } = state;
  if (isCorrectedTo(state, content)) return emit();
  return emit({
    type: 'PublicationCorrected',
    job,
    content,
    version: contentVersion + 1,
    supersedes: correctedTo,
    ...sentBy(state.sender),
    at,
  });
}

/** `failure` is undefined when the post was pinned. */
export function endPinning({ pinning, job }: Post, { at }: Sighting, failure?: Reason): Decided {
  if (pinning?.status !== 'pending') return emit();
  return emit(
    failure === undefined ? { type: 'PublicationPinned', job } : { type: 'PinFailed', job, reason: failure, at },
  );
}

export const giveNotice = ({ notices }: Post, number: number): Decided =>
  notices.some((notice) => notice.number === number) ? emit({ type: 'NoticeGiven', number }) : emit();

/** A backup cannot know what was sent after it was made. */
export const doubtIfOverdue = ({ status, sendAt, job }: Post, { at }: Sighting): Decided =>
  status === 'scheduled' && sendAt <= at
    ? emit({ type: 'PublicationInDoubt', job, reason: { code: 'due-after-backup' }, at })
    : emit();
