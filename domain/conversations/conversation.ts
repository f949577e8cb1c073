import type { Origin } from '../delivery/expiry.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

/** `upTo` is how many of the person's replies had been seen, so one that arrived meanwhile is never marked with it. */
export type ConversationEvent =
  | { type: 'ConversationRead'; upTo: number }
  | { type: 'ConversationClosed'; upTo: number }
  | { type: 'ConversationReopened' }
  /** These entries are gone, and the next reply is the first again. */
  | {
      type: 'ConversationExpired';
      replies: string[];
      answers: string[];
      relays: Record<string, Origin>;
      lastAt: number;
    };

/** How far the inbox has dealt with one person's replies. The replies and answers have streams of their own. */
export interface Conversation {
  readUpTo: number;
  closedUpTo: number;
}

type Decided = Decision<ConversationEvent>;

export const conversation: Aggregate<Conversation, ConversationEvent> = {
  prefix: 'conversation',
  initial: { readUpTo: 0, closedUpTo: 0 },
  evolve(state, event) {
    if (event.type === 'ConversationExpired') return conversation.initial;
    if (event.type === 'ConversationReopened') return { ...state, closedUpTo: 0 };
    const readUpTo = Math.max(state.readUpTo, event.upTo);
    return { readUpTo, closedUpTo: event.type === 'ConversationClosed' ? event.upTo : state.closedUpTo };
  },
};

export const read = ({ readUpTo }: Conversation, upTo: number): Decided =>
  upTo > readUpTo ? emit({ type: 'ConversationRead', upTo }) : emit();

export const close = ({ closedUpTo }: Conversation, upTo: number): Decided =>
  upTo > closedUpTo ? emit({ type: 'ConversationClosed', upTo }) : emit();

export const reopen = ({ closedUpTo }: Conversation): Decided =>
  closedUpTo > 0 ? emit({ type: 'ConversationReopened' }) : emit();
