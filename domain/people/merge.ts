import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { refuse, type Refused } from '../kernel/result.js';
import { senderOfLane } from '../kernel/sender.js';
import { type BotTies, startedBots, withBots, withMutes } from './bots.js';
import { type Answers, consentEvents, type ConsentRequest, withdrawalsIn } from './consent.js';
import { attributeNames, type Profile, type ProfileChanges } from './profile.js';
import { checkTotals, limits } from './subscriber-limits.js';
import { difference } from './subscriber-rules.js';
import {
  addressKinds,
  addressOf,
  type Details,
  evolveDetails,
  living,
  stored,
  type Subscriber,
  type SubscriberEvent,
  type SubscriberState,
} from './subscriber.js';

// A merge takes three appends. The other's stream is frozen, so that nothing they say can be lost. The survivor
// absorbs what it holds. Only then is the other taken out of audiences, so that no broadcast can miss both.

export interface Merge {
  survivorId: string;
  otherId: string;
}

export type MergeEvent = Merge & { type: 'MergeRequested' | 'MergeFinished'; at: number };

type Decided = Decision<SubscriberEvent>;

/** All requests share a stream, so that two merges cannot each take the other's survivor away. */
export const mergesId = 'all';

/** The state is the merge that is unfinished. They run one at a time. */
export const merges: Aggregate<Merge | undefined, MergeEvent> = {
  prefix: 'merge',
  initial: undefined,
  evolve: (_, { type, survivorId, otherId }) => (type === 'MergeRequested' ? { survivorId, otherId } : undefined),
};

export const finishMerge = (state: Merge | undefined, merge: Merge, at: number): Decision<MergeEvent> =>
  state?.otherId === merge.otherId ? emit({ type: 'MergeFinished', ...merge, at }) : emit();

const addressNames = { telegram: 'Telegram ids', email: 'emails' } as const;

/** A person has one address of each kind, and a merge must lose none. */
export function checkMerge(survivor: Subscriber, other: Subscriber): Refused | undefined {
  for (const kind of addressKinds) {
    const [kept, added] = [addressOf(survivor, kind), addressOf(other, kind)];
    if (kept && added && kept !== added) {
      const message = `They have different ${addressNames[kind]}, and a person has one. Clear the one that is not needed, then merge`;
      return refuse('conflict', 'merge-addresses-differ', message, { field: 'other', details: { kind } });
    }
  }
  if (other.role === 'leader') {
    const wayOn =
      survivor.role === 'leader'
        ? 'both are leaders, so first move the team of one and make them a member'
        : 'merge the other way round';
    const message = `A leader's team and broadcasts hang on their id, so it must stay: ${wayOn}`;
    return refuse('conflict', 'merge-away-leader', message, { field: 'other' });
  }
  const { lists } = stricterOf(survivor, other);
  return checkTotals(lists, { ...other.fields, ...survivor.fields });
}

export const freeze = (state: SubscriberState, into: string, at: number): Decided =>
  living(state) ? emit({ type: 'SubscriberMerging', into, at }) : emit();

export function absorb(state: SubscriberState, merge: Merge, other: Subscriber, at: number): Decided {
  const survivor = living(state);
  if (!survivor || survivor.absorbed?.includes(merge.otherId)) return emit();
  const { answers, lists, leftLists } = stricterOf(survivor, other);
  const wanted = { ...combined(survivor, other, merge), lists, leftLists };
  const changes = { ...difference(survivor, wanted), ...botsOfBoth(survivor, other) };
  const after = evolveDetails(survivor, { type: 'SubscriberChanged', changes, at });
  return emit<SubscriberEvent>(...consentEvents(survivor.answers, wishFor(answers), at), {
    type: 'SubscriberAbsorbed',
    ids: [merge.otherId, ...(other.absorbed ?? [])],
    changes,
    unreachableAt: unreachableOf(after, other),
    memory: {
      heardAt: Math.max(survivor.heardAt, other.heardAt),
      heardBy: { ...other.heardBy, ...survivor.heardBy },
      clickedAt: Math.max(survivor.clickedAt, other.clickedAt),
      stoppedAt: Math.max(survivor.stoppedAt, other.stoppedAt),
      usedLinks: [...survivor.usedLinks, ...other.usedLinks],
    },
    at,
  });
}

export function retire(state: SubscriberState, at: number): Decided {
  const other = stored(state);
  if (other?.mergedInto === undefined || other.retired) return emit();
  return emit({ type: 'SubscriberMergedAway', into: other.mergedInto, at });
}

type Wishes = Pick<Details, 'answers' | 'lists' | 'leftLists'>;

/** A no from either record stands. A yes stands where the other was never asked, since that is no answer at all. */
export function stricterOf(one: Wishes, other: Wishes): Wishes {
  const answers: Answers = { ...other.answers, ...one.answers };
  for (const category of withdrawalsIn(other.answers)) answers[category] = 'withdrawn';
  const leftLists = [...new Set([...one.leftLists, ...other.leftLists])].slice(-limits.leftLists);
  const lists = [...new Set([...one.lists, ...other.lists])].filter((list) => !leftLists.includes(list));
  return { answers, lists, leftLists };
}

const wishFor = (answers: Answers): ConsentRequest => ({
  consent: Object.fromEntries(
    Object.entries(answers).map(([category, answer]) => [category, answer === 'given' ? 'yes' : 'withdraw']),
  ),
  via: 'merge',
});

/** The survivor's values stand, and the other's fill the gaps. */
function combined(survivor: Subscriber, other: Subscriber, { survivorId, otherId }: Merge): ProfileChanges {
  const outsider = (id: string | null): string | null => (id === survivorId || id === otherId ? null : id);
  return {
    ...Object.fromEntries(attributeNames.map((name) => [name, survivor[name] ?? other[name]])),
    leaderId: outsider(survivor.leaderId) ?? outsider(other.leaderId),
    magnetParentId: outsider(survivor.magnetParentId) ?? outsider(other.magnetParentId),
    joinedAt: Math.min(survivor.joinedAt ?? Infinity, other.joinedAt ?? Infinity),
    activeAt: Math.max(survivor.activeAt, other.activeAt),
    confirmation: confirmationOf([survivor, other].filter(({ email }) => email !== null)),
    deleted: survivor.deleted || other.deleted,
    fields: { ...other.fields, ...survivor.fields },
  };
}

/** A bot was started by one Telegram account, so it counts only if that account is the one that stays. */
function botsOfBoth(survivor: Subscriber, other: Subscriber): BotTies {
  const telegramId = survivor.telegramId ?? other.telegramId;
  const started = [survivor, other].filter((each) => each.telegramId === telegramId).flatMap(startedBots);
  return { ...(telegramId !== null && withBots(survivor, started)), ...withMutes(survivor, other.mutedBots ?? []) };
}

/** A confirmation is of an email address, so only the records that have one are asked. */
const confirmationOf = (holders: readonly Subscriber[]): Profile['confirmation'] =>
  (['given', 'pending'] as const).find((wanted) => holders.some(({ confirmation }) => confirmation === wanted)) ?? null;

/** An address that did not work for the other does not work for the survivor either. */
function unreachableOf(survivor: Details, other: Details): Details['unreachableAt'] {
  const shared = Object.entries(other.unreachableAt).filter(([key]) => {
    const { channel } = senderOfLane(key);
    return addressOf(survivor, channel) === addressOf(other, channel);
  });
  return { ...Object.fromEntries(shared), ...survivor.unreachableAt };
}
