import type { ChannelName } from '../../domain/kernel/channel.js';
import { hourMs } from '../../domain/kernel/wall-clock.js';
import { categories, type Category } from '../../domain/people/consent.js';
import type { Details } from '../../domain/people/subscriber.js';
import type { Collection, Condition } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { markTerm } from './subscriber-terms.js';

export const notDeleted: Condition = { field: 'status', notIn: ['deleted'] };

export const subscriberStatuses = ['active', 'unconfirmed', 'unsubscribed', 'bounced', 'deleted', 'erased'] as const;
export type SubscriberStatus = (typeof subscriberStatuses)[number];

export interface SubscriberRow extends Details {
  id: string;
  /** A summary for people to read. Consent and reachability decide what is sent. */
  status: SubscriberStatus;
  /** An erased person's row keeps only its id and join key; the rest is empty. */
  erased: boolean;
  consent: Record<Category, boolean>;
  /** Whether there is an address that works, whatever the consent, and confirmed or not. Never for the deleted. */
  reachability: { telegram: boolean; email: boolean };
  /** `leaderId` and `magnetParentId`, but never the person's own id. */
  leaders: string[];
  /** What a search or a segment finds them by: custom fields, name, username, email, further bots and rare marks. */
  terms: string[];
  /** The names of the custom fields that have a value. Unlike the terms they are few, so they can have totals. */
  filled: string[];
  /** `reachOf` the categories that may be sent there now; 0 when the person is unreachable. */
  telegramReach: number;
  /** The same, and 0 while the address awaits confirmation. */
  emailReach: number;
  /** `hourOf` their joining. */
  joinedHour: number | null;
}

export const hourOf = (at: number): number => Math.floor(at / hourMs);

/** What every send filters on. With these in the index of terms, a page of "one of" stops as soon as it is full. */
const sendFields = ['erased', 'status', 'source', 'telegramReach', 'emailReach'];
/** These have few values, unlike the time of activity. */
const steadyFields = [...sendFields, 'funnelStage', 'timezone'];
/** Kept out of the index of terms, where each day's activity would rewrite all of a person's entries. */
const segmentFields = [...steadyFields, 'activeAt', 'joinedAt'];

export const subscribers: Collection<SubscriberRow> = {
  name: 'subscribers',
  fields: {
    joinKey: 'string',
    erased: 'boolean',
    leaders: 'strings',
    lists: 'strings',
    terms: 'strings',
    filled: 'strings',
    funnelStage: 'number',
    activeAt: 'number',
    joinedAt: 'number',
    joinedHour: 'number',
    telegramReach: 'number',
    emailReach: 'number',
    status: 'string',
    source: 'string',
    timezone: 'string',
  },
  indexes: [
    ['joinKey', ...segmentFields],
    ['leaders', 'joinKey', ...segmentFields],
    ['lists', 'joinKey', ...segmentFields],
    ['terms', 'joinKey', ...sendFields],
    ['filled', 'joinKey'],
    ['timezone', 'joinKey'],
    ['joinedHour', 'status', 'source'],
  ],
  totals: [
    ['lists', ...steadyFields],
    steadyFields,
    [...steadyFields, 'lists'],
    ['leaders', ...steadyFields, 'lists'],
    ['filled', ...sendFields, 'lists'],
    ['status', 'joinedHour', 'source'],
  ],
  ranges: ['activeAt', 'joinedAt'],
  // The marks and the custom fields. What a search looks for sorts before them.
  countedElements: { field: 'terms', from: markTerm(''), by: ['leaders', 'lists', ...segmentFields] },
};

/** Every custom field name that anyone has had; the id is the name. It holds no value, and not whose it was. */
export const fieldNames: Collection = { name: 'fieldNames', fields: {}, indexes: [] };

/** A set of categories as one number, because an index can hold only one multi-valued field. */
export const reachOf = (allowed: readonly Category[]): number =>
  allowed.reduce((bits, category) => bits | (1 << categories.indexOf(category)), 0);

export const reachField = (channel: ChannelName): `${ChannelName}Reach` => `${channel}Reach`;

export const placedTerm = (leaderId: string, at: number): string => markTerm(`placed ${leaderId}\u001f${sortable(at)}`);

export const placedBetween = (leaderId: string, from: number, until: number): Condition => ({
  field: 'terms',
  gte: placedTerm(leaderId, from),
  lt: placedTerm(leaderId, until),
  oneAtMost: true,
});

/** The term of those whom a further bot may send this category now. Only the default bot has a field. */
export const reachTerm = (bot: string, category: Category): string => markTerm(`${bot} ${category}`);
