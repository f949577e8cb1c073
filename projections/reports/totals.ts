import { parseAmendmentJob } from '../../domain/amendments/amendment.js';
import { delivery, type DeliveryEvent, parseChunkId } from '../../domain/delivery/delivery.js';
import type { Booking } from '../../domain/delivery/target.js';
import { engagement } from '../../domain/engagement/engagement.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { isPinJob } from '../../domain/posts/post.js';
import { keptTotals } from '../../domain/reports/kept-totals.js';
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
  /** It counts something that only the events of jobs tell, and that a rebuild would miss if they were deleted. */
  unkept: boolean;
  /** While it is being kept: what it held at the mark, and what has been counted since. */
  marked?: { cells: Cell[]; since: Cell[] };
}

export const totals: Collection<TotalsRow> = {
  name: 'reportTotals',
  group: 'reporting',
  fields: { unkept: 'boolean' },
  indexes: [['unkept', 'id']],
};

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

function withCell({ cellMs }: Scale, cells: readonly Cell[], more: Cell): Cell[] {
  const start = more.first - (more.first % cellMs);
  const place = cells.findLastIndex(({ first }) => first >= start && first < start + cellMs);
  const known = cells[place];
  if (!known) return [...cells, more];
  const cell = { ...known, first: Math.min(known.first, more.first), last: Math.max(known.last, more.last) };
  for (const figure of figureNames) if (more[figure] !== undefined) cell[figure] = (cell[figure] ?? 0) + more[figure];
  return cells.with(place, cell);
}

function add(scale: Scale, owner: string, at: number, figure: Figure, count: number): Change {
  const id = rowPrefix(scale, at) + owner;
  const more: Cell = { first: at, last: at };
  more[figure] = count;
  return upsert(totals, id, (row) => {
    const next = { id, owner, cells: withCell(scale, row?.cells ?? [], more), unkept: true };
    return row?.marked ? { ...next, marked: { ...row.marked, since: withCell(scale, row.marked.since, more) } } : next;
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

/** What was kept replaces whatever a rebuild has counted before the mark, since it may have met only some of that. */
export const keptTotalsProjection = projection(keptTotals, {
  version: 'kept-totals-1',
  collections: [totals],
  project: (event, { id }) => [
    upsert(totals, id, (row) => {
      if (event.type === 'TotalsMarked') {
        const cells = row?.cells ?? [];
        return { id, owner: event.owner, cells, unkept: true, marked: { cells, since: [] } };
      }
      const scale = Object.values(scales).find(({ name }) => id.startsWith(`${name}/`));
      if (!row?.marked || !scale) return undefined;
      const { since } = row.marked;
      const cells = since.reduce<Cell[]>((all, more) => withCell(scale, all, more), event.cells);
      return { id, owner: row.owner, cells, unkept: since.length > 0 };
    }),
  ],
});
