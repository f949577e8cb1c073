import type { Fault } from '../kernel/fault.js';
import { firstRefusal, type Refused } from '../kernel/result.js';
import type { BotTies } from './bots.js';
import type { FieldValue } from './field-values.js';
import { checkField, checkKey, invalid, keyFault, limits, textFault } from './subscriber-limits.js';
import { timezoneOf } from './timezone.js';

export const subscriberRoles = ['member', 'leader'] as const;

interface Attribute<Value> {
  /** What someone has until they are given another value. */
  blank: Value;
  fault(value: NonNullable<Value>): Fault | undefined;
  /** The stored form of a value that people write in several ways. */
  tidy?(value: NonNullable<Value>): Value;
}

const optional = <Value>(
  fault: (value: Value) => Fault | undefined,
  tidy?: (value: Value) => Value,
): Attribute<Value | null> => ({ blank: null, fault, tidy });

const unless =
  <Value>(fault: Fault, holds: (value: Value) => boolean) =>
  (value: Value): Fault | undefined =>
    holds(value) ? undefined : fault;

const wholeUpTo = (value: number, max: number): boolean => Number.isInteger(value) && value >= 0 && value <= max;

const emailForm = /^[^\s@<>(),;:"\\[\]\p{C}]+@[\p{L}\p{M}\p{N}-]+(\.[\p{L}\p{M}\p{N}-]+)+$/u;

const bareUsername = (text: string): string => text.replace(/^(@|(https?:\/\/)?t\.me\/)/i, '');

const nameFault = (name: string): Fault | undefined => textFault(name, limits.nameChars);
const telegramIdFault = unless({ code: 'not-person-id' }, (id: number) => Number.isSafeInteger(id) && id > 0);
const usernameFault = unless({ code: 'not-username' }, (text: string) => /^\w{1,32}$/.test(bareUsername(text)));
const emailFault = unless(
  { code: 'not-email' },
  (email: string) => email.length <= limits.emailChars && emailForm.test(email) && !email.includes('..'),
);
const timezoneFault = unless({ code: 'not-timezone' }, (name: string) => timezoneOf(name) !== undefined);
const stageFault = unless({ code: 'number-out-of-range', values: { limit: limits.funnelStage } }, (stage: number) =>
  wholeUpTo(stage, limits.funnelStage),
);
const timeFault = unless({ code: 'time-out-of-range' }, (at: number) => wholeUpTo(at, Date.UTC(10_000, 0) - 1));

const role: Attribute<(typeof subscriberRoles)[number]> = { blank: 'member', fault: () => undefined };

/**
 * The plain facts about a person. The events, the rules, the read model and the use cases all take them from this
 * table, so a new one is a line here and a line in the API's schema, which the compiler then asks for.
 */
const attributes = {
  name: optional(nameFault),
  telegramId: optional(telegramIdFault),
  username: optional(usernameFault, bareUsername),
  email: optional(emailFault),
  language: optional(keyFault),
  timezone: optional(timezoneFault, (name) => timezoneOf(name) ?? name),
  role,
  leaderId: optional(keyFault),
  magnetParentId: optional(keyFault),
  funnelStage: optional(stageFault),
  source: optional(keyFault),
  /** When they were first stored, unless a file or a script knows better. */
  joinedAt: optional(timeFault),
};

export type Attributes = { [Name in keyof typeof attributes]: (typeof attributes)[Name]['blank'] };

export interface Profile extends Attributes, BotTies {
  /** The last activity, or 0 for never. */
  activeAt: number;
  /** Permanent keys. A list's title belongs to the list, so renaming one touches no subscriber. */
  lists: string[];
  /** The lists they left themselves. Only their own word puts them back. */
  leftLists: string[];
  /** Of their email: `pending` keeps campaigns away, and `given` is their own. Null where none was asked for. */
  confirmation: 'pending' | 'given' | null;
  /** Only a mark: they get nothing, and all that is known of them stays. */
  deleted: boolean;
  /** When they were last given a leader, other than by an import. */
  placedAt?: number;
}

/** A null field is removed. */
export type ProfileChanges = Partial<Profile> & { fields?: Record<string, FieldValue | null> };

export const attributeNames = Object.keys(attributes) as (keyof Attributes)[];

const byName: ReadonlyMap<string, Attribute<unknown>> = new Map(Object.entries(attributes));

export const blankProfile: Profile = {
  ...(Object.fromEntries(attributeNames.map((name) => [name, attributes[name].blank])) as Attributes),
  activeAt: 0,
  lists: [],
  leftLists: [],
  confirmation: null,
  deleted: false,
};

/** Only the attributes of something that holds more. */
export const attributesOf = <Holder extends Partial<Attributes>>(holder: Holder): Pick<Holder, keyof Attributes> =>
  Object.fromEntries(attributeNames.map((name) => [name, holder[name]]));

/** The form in which a checked value is stored. */
export const tidied = (name: string, value: unknown): unknown =>
  value === null || value === undefined ? value : (byName.get(name)?.tidy?.(value) ?? value);

/** For a name that people give themselves: characters that cannot be stored must not keep them from joining. */
export const usableName = (typed: string | null): string | null =>
  typed?.replace(/[\p{Cc}\p{Cs}]/gu, '').trim() || null;

export const attributeFault = (name: keyof Attributes, value: unknown): Fault | undefined =>
  value === null || value === undefined ? undefined : byName.get(name)?.fault(value);

export function checkProfile(profile: ProfileChanges): Refused | undefined {
  for (const name of attributeNames) {
    const fault = attributeFault(name, profile[name]);
    if (fault !== undefined) return invalid(name, fault);
  }
  const { activeAt = 0, lists = [], leftLists = [], fields = {} } = profile;
  const activityFault = timeFault(activeAt);
  if (activityFault !== undefined) return invalid('lastActiveAt', activityFault);
  return (
    firstRefusal(lists.concat(leftLists), (list) => checkKey('lists', list)) ??
    firstRefusal(Object.keys(fields), (name) => checkField(name, fields[name] ?? null))
  );
}
