import type { Aggregate } from '../kernel/aggregate.js';
import type { Reason } from '../kernel/reason.js';
import { senderOfLane } from '../kernel/sender.js';
import { reachKey } from './bots.js';
import type { Answers, ConsentEvent } from './consent.js';
import type { FieldValue } from './field-values.js';
import { mailboxOf } from './mailbox.js';
import { blankProfile, type Profile, type ProfileChanges } from './profile.js';

export const addressKinds = ['telegram', 'email'] as const;
export type AddressKind = (typeof addressKinds)[number];

/** The row that changed someone, in a file that is known by its fingerprint. */
export interface FileRow {
  file: string;
  line: number;
}

/** A `quiet` change came from an import, and triggers no sequence. */
export type LifeEvent = { row?: FileRow; quiet?: true } & (
  | { type: 'SubscriberJoined'; joinKey: string; profile: ProfileChanges; returning?: true; at: number }
  | { type: 'SubscriberChanged'; changes: ProfileChanges; at: number }
  /** They wrote to the bot, which also proves that this bot reaches them. */
  | { type: 'SubscriberSeen'; sender?: string; language?: string; at: number }
  /** They sent /start, perhaps by a link with a tag. */
  | { type: 'BotStarted'; sender?: string; tag?: string; at: number }
  /** They followed a tracked link. */
  | { type: 'SubscriberClicked'; at: number }
  | { type: 'SubscriberUnreachable'; channel: AddressKind; sender?: string; reason: Reason; at: number }
  /** An operator lifted the suppression of their address. */
  | { type: 'SubscriberReachable'; channel: AddressKind; at: number }
  | { type: 'SignUpConfirmed'; link: string; changes: ProfileChanges; at: number }
  | { type: 'LeaderSuspended' | 'LeaderReinstated'; at: number }
  | ConsentEvent
  | MergingEvent
);

/** The three steps of a merge, which merge.ts explains. */
type MergingEvent =
  | { type: 'SubscriberMerging'; into: string; at: number }
  | {
      type: 'SubscriberAbsorbed';
      ids: string[];
      changes: ProfileChanges;
      unreachableAt: Details['unreachableAt'];
      memory: OwnDoings;
      at: number;
    }
  | { type: 'SubscriberMergedAway'; into: string; at: number };

/** All that is left of a stream once it is cut, so it holds whatever the read models keep of the cut events. */
interface SubscriberErased {
  type: 'SubscriberErased';
  joinKey: string;
  fieldNames: string[];
  at: number;
}

export type SubscriberEvent = LifeEvent | SubscriberErased;

/** What both the rules and the read model keep. */
export interface Details extends Profile {
  /** Unique, and sorts in order of joining. */
  joinKey: string;
  fields: Record<string, FieldValue>;
  answers: Answers;
  /** Since when the present address has not worked, by `reachKey`. */
  unreachableAt: Partial<Record<string, number>>;
  /** The ids that were merged into this one. */
  absorbed?: string[];
  /** The id that this one was merged into. It takes no more changes. */
  mergedInto?: string;
  /** Their address is that of an erased person, and they have not yet confirmed that they want to come back. */
  returning?: boolean;
  /** They may send nothing as a leader. It outlasts a change of role, which a script may make every night. */
  suspended?: boolean;
}

/** What the person did themselves, whatever a file or a script says of them. Each time is 0 for never. */
interface OwnDoings {
  /** When they last wrote to the bot. */
  heardAt: number;
  /** The same for each bot, by `reachKey`. */
  heardBy?: Record<string, number>;
  /** When they last followed a tracked link. */
  clickedAt: number;
  /** When marketing was last withdrawn, or a list left. */
  stoppedAt: number;
  /** The confirmation links that they used. */
  usedLinks: string[];
}

export interface Subscriber extends Details, OwnDoings {
  /** Each value that the address has taken, in order; null where it was cleared. */
  addressHistory: Record<AddressKind, (string | null)[]>;
  /** When their email last took the place of another, or 0. */
  emailChangedAt: number;
  /** For each file that changed them after they joined, the last line that did. */
  fileLines: Record<string, number>;
  /** Every field they ever had. */
  fieldNames: string[];
  /** How many times they were made a leader. */
  appointments: number;
  /** The merge that took this id away is complete. */
  retired?: true;
}

export type SubscriberState = Subscriber | 'erased' | undefined;

export const blankDetails: Details = { ...blankProfile, joinKey: '', fields: {}, answers: {}, unreachableAt: {} };

/** The details that few people have. The rest do without the keys, which would take room in every row. */
export const rareDetails = [
  'absorbed',
  'mergedInto',
  'returning',
  'suspended',
  'placedAt',
  'bots',
  'mutedBots',
] as const satisfies (keyof Details)[];

export const nobody: Subscriber = {
  ...blankDetails,
  addressHistory: { telegram: [], email: [] },
  emailChangedAt: 0,
  fileLines: {},
  fieldNames: [],
  heardAt: 0,
  clickedAt: 0,
  stoppedAt: 0,
  usedLinks: [],
  appointments: 0,
};

/** In the form in which addresses are compared. Null when there is none, undefined when `profile` does not say. */
export function addressOf(profile: Partial<Profile>, kind: AddressKind): string | null | undefined {
  const address = kind === 'telegram' ? profile.telegramId : profile.email;
  if (address === null || address === undefined) return address;
  return typeof address === 'string' ? mailboxOf(address) : String(address);
}

export function changesIn(event: LifeEvent): ProfileChanges {
  if (event.type === 'SubscriberJoined') return event.profile;
  return 'changes' in event ? event.changes : {};
}

export function evolveDetails<Kept extends Details>(details: Kept, event: LifeEvent): Kept {
  // One copy of one shape, then assignments: merging by spreads was much of the cost of an import.
  const next = { ...details };
  switch (event.type) {
    case 'SubscriberJoined':
      next.joinKey = event.joinKey;
      next.joinedAt = event.at;
      if (event.returning) next.returning = true;
      return change(next, event.profile);
    case 'SubscriberChanged':
      return change(next, event.changes);
    case 'SubscriberSeen':
      next.activeAt = event.at;
      next.language = event.language ?? details.language;
      return clearUnreachable(next, reachKey('telegram', event.sender));
    case 'BotStarted':
      return next;
    case 'SubscriberClicked':
      next.activeAt = event.at;
      return next;
    case 'SignUpConfirmed':
      if (next.returning) next.returning = false;
      return change(next, event.changes);
    case 'LeaderSuspended':
    case 'LeaderReinstated':
      next.suspended = event.type === 'LeaderSuspended';
      return next;
    case 'SubscriberMerging':
    case 'SubscriberMergedAway':
      next.mergedInto = event.into;
      return next;
    case 'SubscriberAbsorbed':
      next.absorbed = [...(details.absorbed ?? []), ...event.ids];
      return Object.assign(change(next, event.changes), { unreachableAt: event.unreachableAt });
    case 'SubscriberReachable':
      return clearUnreachable(next, event.channel);
    case 'SubscriberUnreachable':
      next.unreachableAt = { ...details.unreachableAt, [reachKey(event.channel, event.sender)]: event.at };
      return next;
    case 'ConsentGiven':
    case 'ConsentWithdrawn':
      next.answers = { ...details.answers, [event.category]: event.type === 'ConsentGiven' ? 'given' : 'withdrawn' };
      return next;
  }
}

function change<Kept extends Details>(copy: Kept, changes: ProfileChanges): Kept {
  const { fields } = copy;
  Object.assign(copy, changes);
  copy.fields = changes.fields ? withoutNulls({ ...fields, ...changes.fields }) : fields;
  // That the old address did not work says nothing of the new one.
  for (const key of Object.keys(copy.unreachableAt)) {
    if (addressOf(changes, senderOfLane(key).channel) !== undefined) clearUnreachable(copy, key);
  }
  return copy;
}

const withoutNulls = (fields: Record<string, FieldValue | null>): Details['fields'] =>
  (Object.values(fields).includes(null)
    ? Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null))
    : fields) as Details['fields'];

function clearUnreachable<Kept extends Details>(copy: Kept, key: string): Kept {
  if (copy.unreachableAt[key] !== undefined) {
    copy.unreachableAt = Object.fromEntries(Object.entries(copy.unreachableAt).filter(([other]) => other !== key));
  }
  return copy;
}

function evolve(state: SubscriberState, event: SubscriberEvent): SubscriberState {
  if (state === 'erased' || event.type === 'SubscriberErased') return 'erased';
  const next = evolveDetails(state ?? nobody, event);
  const changes = changesIn(event);
  if (changes.email !== undefined && next.addressHistory.email.length > 0) next.emailChangedAt = event.at;
  for (const kind of addressKinds) {
    const address = addressOf(changes, kind);
    if (address !== undefined)
      next.addressHistory = { ...next.addressHistory, [kind]: [...next.addressHistory[kind], address] };
  }
  if (changes.fields) next.fieldNames = [...new Set([...next.fieldNames, ...Object.keys(changes.fields)])];
  if (changes.role === 'leader') next.appointments++;
  if (event.type === 'SubscriberMergedAway') next.retired = true;
  remember(next, event, state ?? nobody);
  if (event.row) next.fileLines = { ...next.fileLines, [event.row.file]: event.row.line };
  return next;
}

function remember(next: OwnDoings, event: LifeEvent, before: Subscriber): void {
  if (event.type === 'SubscriberSeen') {
    next.heardAt = event.at;
    next.heardBy = { ...before.heardBy, [reachKey('telegram', event.sender)]: event.at };
  }
  if (event.type === 'SubscriberClicked') next.clickedAt = event.at;
  if (event.type === 'SignUpConfirmed') next.usedLinks = [...before.usedLinks, event.link];
  if (event.type === 'SubscriberAbsorbed') Object.assign(next, event.memory);
  const leftAList =
    event.type === 'SubscriberChanged' && event.changes.leftLists?.some((list) => !before.leftLists.includes(list));
  if (leftAList || (event.type === 'ConsentWithdrawn' && event.category === 'marketing')) next.stoppedAt = event.at;
}

export const subscriber: Aggregate<SubscriberState, SubscriberEvent> = {
  prefix: 'subscriber',
  initial: undefined,
  evolve,
};

/** What a stream holds, even if it was merged into another. */
export const stored = (state: SubscriberState): Subscriber | undefined => (state === 'erased' ? undefined : state);

/** Undefined for an id that is unknown, erased or merged away. */
export const living = (state: SubscriberState): Subscriber | undefined =>
  state === 'erased' || state?.mergedInto !== undefined ? undefined : state;

/** Every id under which something may be recorded about them: their own, and those that were merged into it. */
export const allIdsOf = ({ id, absorbed = [] }: { id: string; absorbed?: string[] }): string[] => [id, ...absorbed];
