import { isPending, type Target, type TargetState } from '../../domain/delivery/target.js';
import type { Collection, Filter, Packing } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import type { Aftermath } from './aftermath.js';

export const recipientStatuses = ['pending', 'sent', 'failed', 'skipped', 'unknown'] as const;
export type RecipientStatus = (typeof recipientStatuses)[number];

/** What became of one target of one job. */
export interface LedgerRow extends Aftermath {
  id: string;
  job: string;
  chunk: number;
  /** The order of planning, within the job. */
  order: string;
  status: RecipientStatus;
  target: Target;
  /** The job, once an attempt was in doubt: the person may have a copy whose id nobody knows. */
  doubtedIn?: string;
  /** A further attempt followed one in doubt, so the person may have it twice. */
  repeated?: true;
  /** `marksOf` its aftermath. */
  marks?: number;
}

export const statusOf = (state: TargetState): RecipientStatus => (isPending(state) ? 'pending' : state);

/** What a plain delivery leaves, by place, and then whatever else there is, by name. Nothing is stored for a missing end. */
type Packed = [
  state: number,
  attempts: number,
  contentVersion?: number | null,
  sentAt?: number | null,
  messageIds?: number[] | null,
  restOfTarget?: Partial<Target> | null,
  restOfRow?: Partial<LedgerRow>,
];

const states: readonly TargetState[] = ['waiting', 'sending', 'sent', 'failed', 'skipped', 'unknown'];
const usualInTarget = new Set(['id', 'state', 'attempts', 'contentVersion', 'sentAt', 'messageIds']);
const usualInRow = new Set(['id', 'job', 'chunk', 'order', 'status', 'target']);

function unusualIn<Fields extends object>(fields: Fields, usual: ReadonlySet<string>): Partial<Fields> | undefined {
  let unusual: Partial<Fields> | undefined;
  for (const name in fields) {
    if (!usual.has(name) && fields[name] !== undefined) unusual = { ...unusual, [name]: fields[name] };
  }
  return unusual;
}

const packing: Packing<LedgerRow> = {
  given: ['id', 'order'],
  pack(row) {
    const { state, attempts, contentVersion, sentAt, messageIds } = row.target;
    const packed: Packed = [
      states.indexOf(state),
      attempts,
      contentVersion,
      sentAt,
      messageIds,
      unusualIn(row.target, usualInTarget),
      unusualIn(row, usualInRow),
    ];
    while (packed.at(-1) === undefined) packed.pop();
    return packed;
  },
  unpack(packed, [id = '', order = '']) {
    const [place, attempts, contentVersion, sentAt, messageIds, restOfTarget, restOfRow] = packed as Packed;
    const state = states[place] ?? 'waiting';
    const job = id.slice(0, id.indexOf('/'));
    const target: Target = { id: id.slice(job.length + 1), state, attempts };
    if (typeof contentVersion === 'number') target.contentVersion = contentVersion;
    if (messageIds) target.messageIds = messageIds;
    if (typeof sentAt === 'number') target.sentAt = sentAt;
    if (restOfTarget) Object.assign(target, restOfTarget);
    return { id, job, chunk: parseLedgerOrder(order).chunk, order, status: statusOf(state), target, ...restOfRow };
  },
};

export const ledger: Collection<LedgerRow> = {
  name: 'ledger',
  fields: {
    job: 'string',
    status: 'string',
    order: 'string',
    doubtedIn: 'string',
    repeated: 'boolean',
    marks: 'number',
  },
  indexes: [
    ['job', 'order', 'marks'],
    ['job', 'status', 'order'],
    ['doubtedIn', 'order', 'repeated'],
  ],
  owner: 'job',
  sparse: ['doubtedIn', 'repeated', 'marks'],
  packing,
};

/** The job's possible duplicates. */
export const repeatedIn = (...jobs: string[]): Filter => [
  { field: 'doubtedIn', in: jobs },
  { field: 'repeated', eq: true },
];

export const ledgerId = (job: string, target: string): string => `${job}/${target}`;

export const ledgerOrder = (chunk: number, place: number): string => sortable(chunk, 7) + sortable(place, 4);

export const parseLedgerOrder = (order: string): { chunk: number; place: number } => ({
  chunk: Number(order.slice(0, 7)),
  place: Number(order.slice(7)),
});
