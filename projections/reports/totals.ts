import { parseAmendmentJob } from '../../domain/amendments/amendment.js';
import { delivery, type DeliveryEvent, parseChunkId } from '../../domain/delivery/delivery.js';
import type { Booking } from '../../domain/delivery/target.js';
import { engagement } from '../../domain/engagement/engagement.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { isPinJob } from '../../domain/posts/post.js';
import { tallyOf } from '../engagement/statistics.js';
import type { Collection, Condition } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { type Change, projection, upsert } from '../kernel/projection.js';

export const figureNames = ['sent', 'failed', 'opened', 'clicked', 'unsubscribed', 'replied'] as const;
export type Figure = (typeof figureNames)[number];

/** What happened within one span of time, and when the first and the last of it did. */
export type Cell = Partial<Record<Figure, number>> & { first: number; last: number };

export interface TotalsRow {
  id: string;
  /** A job or an account. It is empty in a row for all of them together. */
  owner: string;
  cells: Cell[];
}

export const totals: Collection<TotalsRow> = { name: 'reportTotals', group: 'reporting', fields: {}, indexes: [] };

/** A row holds the cells of one owner for `rowMs`. A report reads the coarsest scale that suits each part of its period. */
export interface Scale {
  name: string;
  cellMs: number;
  rowMs: number;
}

/** Every time zone's midnight falls on a quarter of an hour, so these can be added up into anyone's days. */
const quarters = { cellMs: 900_000, rowMs: dayMs };

export const scales = {
  ownQuarters: { name: 'q', ...quarters },
  ownDays: { name: 'd', cellMs: dayMs, rowMs: 32 * dayMs },
  allQuarters: { name: 'a', ...quarters },
} satisfies Record<string, Scale>;

/** Stands for the time of what was recorded without one. A report gives it the time of its job. */
export const undated = 0;

const rowPrefix = ({ name, rowMs }: Scale, at: number): string => `${name}/${sortable(Math.floor(at / rowMs), 7)}/`;

/** The rows that hold any time from `from` until `to`. */
export const rowsBetween = (scale: Scale, from: number, to: number): Condition => ({
  field: 'id',
  gte: rowPrefix(scale, from),
  lt: rowPrefix(scale, to - 1 + scale.rowMs),
});

function add(scale: Scale, owner: string, at: number, figure: Figure, count: number): Change {
  const id = rowPrefix(scale, at) + owner;
  const start = at - (at % scale.cellMs);
  return upsert(totals, id, (row) => {
    const cells = row?.cells.slice() ?? [];
    const place = cells.findLastIndex(({ first }) => first >= start && first < start + scale.cellMs);
    const cell = { ...(cells[place] ?? { first: at, last: at }) };
    cell.first = Math.min(cell.first, at);
    cell.last = Math.max(cell.last, at);
    cell[figure] = (cell[figure] ?? 0) + count;
    cells[place < 0 ? cells.length : place] = cell;
    return { id, owner, cells };
  });
}

function book(job: string, { at, account = job }: Booking, figure: Figure, count = 1): Change[] {
  const own = add(scales.ownQuarters, account, at, figure, count);
  if (at === undated) return [own];
  return [own, add(scales.ownDays, account, at, figure, count), add(scales.allQuarters, '', at, figure, count)];
}

function outcomesOf(job: string, event: DeliveryEvent): Change[] {
  switch (event.type) {
    case 'RecipientDelivered':
    case 'DeliveryConfirmed':
      return book(job, event, 'sent');
    case 'RecipientResolved':
      return event.as === 'sent' ? book(job, { at: undated }, 'sent') : [];
    case 'RecipientFailed':
      return book(job, event.booking ?? { at: undated }, 'failed');
    case 'RecipientsRequeued': {
      // A failure that is tried again is taken back from where it was counted.
      const { bookings = [], targets, from } = event;
      const unbooked = from === 'failed' ? targets.length - bookings.length : 0;
      return [
        ...bookings.flatMap((booking) => book(job, booking, 'failed', -1)),
        ...(unbooked > 0 ? book(job, { at: undated }, 'failed', -unbooked) : []),
      ];
    }
    default:
      return [];
  }
}

/** Recalls, corrections and pins have ledgers too, and send nothing new. */
const sendsCopies = (job: string): boolean => parseAmendmentJob(job).source === '' && !isPinJob(job);

export const outcomeTotalsProjection = projection(delivery, {
  version: 'outcome-totals-1',
  collections: [totals],
  project(event, { id }) {
    const { job } = parseChunkId(id);
    const changes = outcomesOf(job, event);
    return changes.length > 0 && sendsCopies(job) ? changes : [];
  },
});

export const responseTotalsProjection = projection(engagement, {
  version: 'response-totals-1',
  collections: [totals],
  project(event) {
    const tally: Partial<Record<Figure, number>> = tallyOf(event);
    return figureNames.flatMap((figure) => (tally[figure] ? book(event.job, event, figure) : []));
  },
});
