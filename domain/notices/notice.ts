import type { Review } from '../broadcasts/broadcast.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

export type About =
  | { kind: 'post'; id: string; /** Among the post's own notices, which hold what befell it. */ number: number }
  | { kind: 'broadcast'; id: string; stopped: 'paused' | 'cancelled'; by: 'operator' | 'system' }
  | { kind: 'leader'; id: string; news: 'appointed' | 'suspended' | 'reinstated' }
  /** The daily note to a leader, of those who came into their team in that time. */
  | { kind: 'newcomers'; id: string; from: number; until: number }
  /** For the administrators: that request to approve a broadcast. */
  | { kind: 'approval'; id: string; number: number }
  /** For the leader: what became of such a request. */
  | {
      kind: 'review';
      id: string;
      outcome: Exclude<Review['outcome'], 'withdrawn'>;
      correction: boolean;
      reason?: string;
    };

/** Something that a bot has to tell an author or the administrators. Its id begins with that of its cause, if it has one. */
export interface Notice {
  sender: string;
  about: About;
  at: number;
}

export type NoticeEvent = ({ type: 'NoticeRaised' } & Notice) | { type: 'NoticeSettled' };

type State = 'absent' | 'pending' | 'settled';

export const notice: Aggregate<State, NoticeEvent> = {
  prefix: 'notice',
  initial: 'absent',
  evolve: (_, { type }) => (type === 'NoticeRaised' ? 'pending' : 'settled'),
};

export const raise = (state: State, raised: Notice): Decision<NoticeEvent> =>
  state === 'absent' ? emit({ type: 'NoticeRaised', ...raised }) : emit();

/** It was told, or there is nobody to tell, or nothing any more. */
export const settle = (state: State): Decision<NoticeEvent> =>
  state === 'pending' ? emit({ type: 'NoticeSettled' }) : emit();
