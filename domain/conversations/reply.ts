import type { TelegramContent } from '../content/telegram-content.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { Reason } from '../kernel/reason.js';

/** All that outlives an erasure. None of it is personal. */
export interface ReplyFacts {
  subscriberId: string;
  /** The bot that they wrote to. */
  sender: string;
  /** The broadcast that it answers. */
  broadcastId: string | null;
  /** The leader who gets it in the bot. */
  leaderId: string | null;
  /** It came close behind several others, so it is passed on after other people's. */
  inBurst: boolean;
  /** Telegram's id of the message, which orders those that came in the same millisecond. */
  messageId: number;
  at: number;
}

/** One message that a person wrote to the bot. */
export type Reply = ReplyFacts & { content: TelegramContent; relayStopped?: true; erased?: true };

export type ReplyEvent =
  | ({ type: 'ReplyReceived'; content: TelegramContent } & ReplyFacts)
  /** It will not be passed on to the leader, and stays in the inbox. */
  | { type: 'RelayStopped'; cause: Reason }
  /** Its person was erased. This is all that is left of the stream, and nothing may follow it. */
  | ({ type: 'ReplyErased' } & ReplyFacts);

type Decided = Decision<ReplyEvent>;

const factsOf = ({ subscriberId, sender, broadcastId, leaderId, inBurst, messageId, at }: ReplyFacts): ReplyFacts => ({
  subscriberId,
  sender,
  broadcastId,
  leaderId,
  inBurst,
  messageId,
  at,
});

export const reply: Aggregate<Reply | undefined, ReplyEvent> = {
  prefix: 'reply',
  initial: undefined,
  evolve(state, event) {
    switch (event.type) {
      case 'ReplyReceived':
        return { ...factsOf(event), content: event.content };
      case 'RelayStopped':
        return state && { ...state, relayStopped: true };
      case 'ReplyErased':
        return { ...factsOf(event), content: {}, erased: true };
    }
  },
};

export const receive = (state: Reply | undefined, facts: ReplyFacts, content: TelegramContent): Decided =>
  state ? emit() : emit({ type: 'ReplyReceived', ...facts, content });

export const stopRelay = (state: Reply | undefined, cause: Reason): Decided =>
  state && !state.erased && !state.relayStopped ? emit({ type: 'RelayStopped', cause }) : emit();

export const erase = (state: Reply | undefined): Decided =>
  state && !state.erased ? emit({ type: 'ReplyErased', ...factsOf(state) }) : emit();
