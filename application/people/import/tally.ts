import type { Refusal } from '../../../domain/kernel/result.js';
import { hasMuted, startedBots } from '../../../domain/people/bots.js';
import { allows, categories } from '../../../domain/people/consent.js';
import { isReachable } from '../../../domain/people/reachability.js';
import { limits } from '../../../domain/people/subscriber-limits.js';
import type { Subscriber } from '../../../domain/people/subscriber.js';
import type { Enrolled } from '../enrol.js';
import type { Column } from './columns.js';
import type { PersonRow } from './rows.js';

export interface Rejection {
  line: number;
  reason: string;
  /** `row-unreadable`, or the code with which saving the same person would be refused. */
  reasonCode: string;
  /** As a refusal's, with the `column` at fault. */
  details?: Refusal['details'];
}

export interface Counts {
  created: number;
  updated: number;
  unchanged: number;
  /** The first `maxRejectionsListed`, in order. */
  rejected: Rejection[];
  rejectedCount: number;
  /** Rows that went in, and whose person may not be sent marketing. */
  withoutConsent: number;
  /** Rows with a yes that was ignored, because the person had withdrawn that consent. */
  keptWithdrawn: number;
  /** People with neither an email nor a Telegram id. */
  withoutAddress: number;
  /** People who agreed to marketing and have an address that it can go to. */
  reachable: number;
}

/** What the rows so far add up to. */
export interface Tally {
  counts: Counts;
  /** People who have consent, but have not confirmed their address. */
  unconfirmed: number;
  /** For each column, the rows whose yes it kept from counting. */
  withheld: Map<Column, number>;
  /** For each column, the cells that were passed over, and the first one's line and fault. */
  passedOver: Map<Column, { count: number; line: number; fault: string }>;
  /** The columns that are custom fields, and the fields that attributes brought. */
  fieldNames: Set<string>;
  /** What each person was counted as, so that a second row about them counts in its place. */
  counted: Map<string, Standing>;
}

type Standing = 'reachable' | 'withoutAddress' | 'unconfirmed' | 'other';

export const maxRejectionsListed = 10_000;
/** Beyond this many people, a second row about someone may count them twice. */
const maxPeopleRemembered = 20_000;

export const emptyTally = (columns: readonly Column[]): Tally => ({
  counts: {
    created: 0,
    updated: 0,
    unchanged: 0,
    rejected: [],
    rejectedCount: 0,
    withoutConsent: 0,
    keptWithdrawn: 0,
    withoutAddress: 0,
    reachable: 0,
  },
  unconfirmed: 0,
  withheld: new Map(),
  passedOver: new Map(),
  fieldNames: new Set(columns.flatMap(({ fields }) => fields)),
  counted: new Map(),
});

export function countRejected({ counts }: Tally, rejection: Rejection): void {
  if (++counts.rejectedCount <= maxRejectionsListed) counts.rejected.push(rejection);
}

export function countEnrolled(tally: Tally, row: PersonRow & { line: number }, { id, state, outcome }: Enrolled): void {
  const { counts, withheld, passedOver, fieldNames, counted } = tally;
  const { answers } = state;
  counts[outcome]++;
  if (!allows(answers, 'marketing')) counts.withoutConsent++;
  if (categories.some((category) => row.wish.consent?.[category] === 'yes' && !allows(answers, category))) {
    counts.keptWithdrawn++;
  }

  const [before, now] = [counted.get(id), standingOf(state)];
  if (before) addTo(tally, before, -1);
  addTo(tally, now, 1);
  if (before !== undefined || counted.size < maxPeopleRemembered) counted.set(id, now);

  for (const { column, fault } of row.remarks) {
    if (fault === undefined) withheld.set(column, (withheld.get(column) ?? 0) + 1);
    else {
      const first = passedOver.get(column) ?? { count: 0, line: row.line, fault };
      passedOver.set(column, { ...first, count: first.count + 1 });
    }
  }
  for (const name in row.wish.profile.fields) if (fieldNames.size < limits.fields) fieldNames.add(name);
}

function addTo(tally: Tally, standing: Standing, people: number): void {
  if (standing === 'unconfirmed') tally.unconfirmed += people;
  else if (standing !== 'other') tally.counts[standing] += people;
}

export function standingOf(person: Subscriber): Standing {
  const { email, telegramId, answers, deleted, unreachableAt, confirmation } = person;
  if (email === null && telegramId === null) return 'withoutAddress';
  if (deleted || !allows(answers, 'marketing')) return 'other';
  const hears = (bot: string): boolean => isReachable(person, 'telegram', bot) && !hasMuted(person, 'marketing', bot);
  if (startedBots(person).some(hears)) return 'reachable';
  if (email === null || unreachableAt.email !== undefined) return 'other';
  return confirmation === 'pending' ? 'unconfirmed' : 'reachable';
}
