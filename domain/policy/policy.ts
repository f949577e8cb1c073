import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { differences } from '../kernel/differences.js';
import { refuse } from '../kernel/result.js';

/** One sender gives one person at most `messages` in any stretch of `hours`. */
export interface Cap {
  messages: number;
  hours: number;
}

/** Times of day such as `21:00`, on each person's own clock. They include `from` and exclude `to`, and may span midnight. */
export interface QuietHours {
  from: string;
  to: string;
}

export interface LeaderRules {
  /** Whether a leader's broadcast waits for an administrator. */
  approval: boolean | null;
  /** The most broadcasts that one leader may send in a day. */
  perDay: number | null;
}

export const replyRoutes = ['off', 'inbox', 'leader'] as const;

/** The rules of the whole installation. One that is null is off. */
export interface Policy {
  cap: Cap | null;
  quietHours: QuietHours | null;
  leaders: LeaderRules;
  replies: (typeof replyRoutes)[number];
}

/** What is left out is kept, inside `leaders` too. */
export interface PolicyChanges {
  cap?: Cap | null;
  quietHours?: QuietHours | null;
  leaders?: Partial<LeaderRules> | null;
  replies?: Policy['replies'] | null;
}

/** `changes` has each key whose value changed, whole. */
export interface PolicyChanged {
  type: 'PolicyChanged';
  changes: Partial<Policy>;
  at: number;
}

export const defaultPolicy: Policy = {
  cap: null,
  quietHours: null,
  leaders: { approval: null, perDay: null },
  replies: 'inbox',
};

/** There is one stream. The plain prefix `policy` belongs to the policies of sources. */
export const policy: Aggregate<Policy, PolicyChanged> = {
  prefix: 'servicepolicy',
  initial: defaultPolicy,
  evolve: (state, { changes }) => ({ ...state, ...changes }),
};
export const policyId = 'all';

export function changePolicy(state: Policy, wanted: PolicyChanges, at: number): Decision<PolicyChanged> {
  const { cap = state.cap, quietHours = state.quietHours, leaders = {}, replies = state.replies } = wanted;
  if (quietHours && quietHours.from === quietHours.to) {
    return refuse('invalid', 'quiet-hours-empty', 'Quiet hours must end at another time than they begin', {
      field: 'quietHours.to',
    });
  }
  const next: Policy = {
    cap,
    quietHours,
    leaders: leaders ? { ...state.leaders, ...leaders } : defaultPolicy.leaders,
    replies: replies ?? 'off',
  };
  const changes = differences(state, next);
  return Object.keys(changes).length > 0 ? emit({ type: 'PolicyChanged', changes, at }) : emit();
}
