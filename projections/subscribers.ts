import { categories, type Category, type ChannelName, type FieldValue } from '../domain/audience.js';
import type { Details } from '../domain/subscriber.js';
import type { Collection } from './collection.js';

export interface SubscriberRow extends Details {
  id: string;
  /** An erased person's row keeps only its id and join key; the rest is empty. */
  erased: boolean;
  consent: Record<Category, boolean>;
  /** Whether there is an address that works, whatever the consent. */
  reachability: { telegram: boolean; email: boolean };
  /** `leaderId` and `magnetParentId`, but never the person's own id. */
  leaders: string[];
  /** A `fieldTerm` for each custom field. */
  terms: string[];
  /** `reachOf` the categories that may be sent there now; 0 when the person is unreachable. */
  telegramReach: number;
}

const segmentFields = ['funnelStage', 'activeAt', 'telegramReach'];

export const subscribers: Collection<SubscriberRow> = {
  name: 'subscribers',
  fields: {
    joinKey: 'string',
    erased: 'boolean',
    leaders: 'strings',
    lists: 'strings',
    terms: 'strings',
    funnelStage: 'number',
    activeAt: 'number',
    telegramReach: 'number',
  },
  indexes: [
    ['joinKey', 'erased', ...segmentFields],
    ['leaders', 'joinKey', ...segmentFields],
    ['lists', 'joinKey', ...segmentFields],
    ['terms', 'joinKey'],
  ],
};

export const subscriberStatuses = ['active', 'unsubscribed', 'bounced', 'erased'] as const;

/** A summary for people to read. Consent and reachability decide what is sent. */
export function statusOf({ erased, answers, unreachableAt }: SubscriberRow): (typeof subscriberStatuses)[number] {
  if (erased) return 'erased';
  if (answers.marketing === 'withdrawn') return 'unsubscribed';
  return unreachableAt.email === undefined ? 'active' : 'bounced';
}

/** Every custom field name that anyone has had; the id is the name. It holds no value, and not whose it was. */
export const fieldNames: Collection = { name: 'fieldNames', fields: {}, indexes: [] };

/** Values compare as text, because a spreadsheet's "3" and an API's 3 are the same to their owner. */
export const fieldTerm = (name: string, value: FieldValue): string => `${name}\u001f${String(value)}`;

/** A set of categories as one number, because an index can hold only one multi-valued field. */
export const reachOf = (allowed: readonly Category[]): number =>
  allowed.reduce((bits, category) => bits | (1 << categories.indexOf(category)), 0);

export const reachField = (channel: ChannelName): `${ChannelName}Reach` => `${channel}Reach`;
