import { delivery, parseChunkId } from '../../domain/delivery/delivery.js';
import { engagement, type EngagementEvent } from '../../domain/engagement/engagement.js';
import { hourMs } from '../../domain/kernel/wall-clock.js';
import { marksOf } from '../delivery/aftermath.js';
import { ledger, ledgerId, type LedgerRow } from '../delivery/ledger.js';
import { type Counter, tallies, type Tally, type TallyRow } from '../delivery/tallies.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { type Change, projection, update, upsert } from '../kernel/projection.js';

/** A job's tallies by hour and by link. Their ids begin with the job's, so one range holds each kind. */
export const breakdowns: Collection<TallyRow> = { name: 'breakdowns', group: 'reporting', fields: {}, indexes: [] };

export const hourPrefix = (job: string): string => `${job}/hour/`;
export const linkPrefix = (job: string): string => `${job}/link/`;

const hourId = (job: string, at: number): string => hourPrefix(job) + sortable(at - (at % hourMs));

const add = (collection: Collection<TallyRow>, id: string, more: Tally): Change =>
  upsert(collection, id, (row) => {
    const tally = { ...row?.tally };
    for (const counter of Object.keys(more) as Counter[]) tally[counter] = (tally[counter] ?? 0) + (more[counter] ?? 0);
    return { id, tally };
  });

export function tallyOf(event: EngagementEvent): Tally {
  switch (event.type) {
    case 'CopyOpened':
      return event.machine ? { machineOpened: 1 } : { opened: 1 };
    case 'LinkClicked':
      return event.machine ? { machineClicks: 1 } : { clicks: 1, clicked: Number(event.firstOfCopy) };
    case 'CopyBounced':
      return { [event.class]: 1, ...(event.replaces ? { [event.replaces]: -1 } : { bounced: 1 }) };
    case 'CopyComplainedOf':
      return { complained: 1 };
    case 'CopyRepliedTo':
      return { replied: 1 };
    case 'RecipientUnsubscribed':
      return { unsubscribed: 1 };
  }
}

function factsOf({ clicks = 0 }: LedgerRow, event: EngagementEvent): Partial<LedgerRow> {
  switch (event.type) {
    case 'CopyOpened':
      return event.machine ? {} : { openedAt: event.at };
    case 'LinkClicked':
      return event.machine ? {} : { clicks: clicks + 1 };
    case 'CopyBounced':
      return { bounce: event.class, bounceStatus: event.status };
    case 'CopyComplainedOf':
      return { complainedAt: event.at };
    case 'CopyRepliedTo':
      return {};
    case 'RecipientUnsubscribed':
      return { unsubscribedAt: event.at };
  }
}

export const engagementProjection = projection(engagement, {
  version: 'engagement-2',
  collections: [tallies, ledger],
  project: (event) => [
    add(tallies, event.job, tallyOf(event)),
    update(ledger, ledgerId(event.job, event.target), (row) => {
      const facts = factsOf(row, event);
      return { ...facts, marks: marksOf({ ...row, ...facts }) };
    }),
  ],
});

export const breakdownProjection = projection(engagement, {
  version: 'breakdowns-1',
  collections: [breakdowns],
  project(event) {
    const tally = tallyOf(event);
    const ofHour = add(breakdowns, hourId(event.job, event.at), tally);
    if (event.type !== 'LinkClicked') return [ofHour];
    const clicked = Number(event.firstOfLink && !event.machine);
    return [ofHour, add(breakdowns, linkPrefix(event.job) + event.link, { ...tally, clicked })];
  },
});

export const sentTimelineProjection = projection(delivery, {
  version: 'sent-timeline-2',
  collections: [breakdowns],
  project: (event, { id }) =>
    event.type === 'RecipientDelivered' || event.type === 'DeliveryConfirmed'
      ? [add(breakdowns, hourId(parseChunkId(id).job, event.at), { sent: 1 })]
      : [],
});
