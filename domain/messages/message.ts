import type { Attachment } from '../content/asset.js';
import { type Content, isMail } from '../content/mail-content.js';
import type { MessageData } from '../content/message-data.js';
import { isUploaded, type Manner } from '../content/telegram-content.js';
import type { OnUnknown } from '../delivery/delivery.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { ChannelName } from '../kernel/channel.js';
import type { Author } from '../kernel/envelope.js';
import { extended } from '../kernel/extended.js';
import type { Reason } from '../kernel/reason.js';
import { refuse } from '../kernel/result.js';
import { sentBy } from '../kernel/sender.js';
import type { Category } from '../people/consent.js';

export interface MessageBody extends Manner {
  channel: ChannelName;
  /** Of the channel's own kind. */
  content: Content;
  data?: MessageData;
  /** Only a mail has them. */
  attachments?: Attachment[];
}

/** The uploaded files that it holds, as a mail's attachments or as Telegram's media. */
export function assetIdsIn({ content, attachments = [] }: Pick<MessageBody, 'content' | 'attachments'>): string[] {
  const media = isMail(content) ? [] : (content.media ?? []).filter(isUploaded);
  return [...new Set([...attachments, ...media].map(({ assetId }) => assetId))];
}

export type MessageSpec = MessageBody & {
  sender?: string;
  subscriberId: string;
  /** Null needs no consent. With a category, consent and the source's policy apply. */
  category: Category | null;
  sendAt: number | null;
  onUnknown: OnUnknown;
  /** Set on an answer in a conversation. */
  answerBy?: Author;
};

/** What became of it is in its delivery stream. This one holds only what that cannot tell. */
export type MessageEvent =
  | { type: 'MessageAccepted'; spec: MessageSpec; at: number }
  | { type: 'MessageStopped'; cause: Reason }
  | { type: 'MessageResumed' }
  | { type: 'MessageCancelled' }
  /** Its person was erased. This is all that is left of the stream, and nothing may follow it. */
  | { type: 'MessageErased'; spec: MessageSpec; createdAt: number; cancelled: boolean; at: number };

export type Message = MessageSpec & { createdAt: number; cancelled: boolean; stoppedBy: Reason | null; erased?: true };

type Decided = Decision<MessageEvent>;

export const message: Aggregate<Message | undefined, MessageEvent> = {
  prefix: 'message',
  initial: undefined,
  evolve(state, event) {
    switch (event.type) {
      case 'MessageAccepted':
        return extended(event.spec, { createdAt: event.at, cancelled: false, stoppedBy: null });
      case 'MessageStopped':
        return state && { ...state, stoppedBy: event.cause };
      case 'MessageResumed':
        return state && { ...state, stoppedBy: null };
      case 'MessageCancelled':
        return state && { ...state, cancelled: true, stoppedBy: null };
      case 'MessageErased':
        return { ...event.spec, createdAt: event.createdAt, cancelled: event.cancelled, stoppedBy: null, erased: true };
    }
  },
};

export const accept = (state: Message | undefined, spec: MessageSpec, at: number): Decided =>
  state ? emit() : emit({ type: 'MessageAccepted', spec, at });

export const stop = (state: Message | undefined, cause: Reason): Decided =>
  state && !state.cancelled && !state.erased && state.stoppedBy === null
    ? emit({ type: 'MessageStopped', cause })
    : emit();

export function resume(state: Message | undefined): Decided {
  if (state?.erased) return refuse('conflict', 'subscriber-erased', 'The person whom this message was for is erased');
  if (state?.cancelled) return refuse('conflict', 'message-cancelled', 'This message was cancelled');
  return state?.stoppedBy ? emit({ type: 'MessageResumed' }) : emit();
}

export const cancel = (state: Message | undefined): Decided =>
  state && !state.cancelled && !state.erased ? emit({ type: 'MessageCancelled' }) : emit();

/** What is kept is named, so that whatever a message comes to hold later is erased unless it is added here. */
export function erase(state: Message | undefined, at: number): Decided {
  if (!state || state.erased) return emit();
  const { channel, subscriberId, category, sendAt, onUnknown, createdAt, cancelled, answerBy } = state;
  const content: Content = isMail(state.content) ? { subject: '' } : {};
  const spec = { channel, content, ...sentBy(state.sender), subscriberId, category, sendAt, onUnknown };
  return emit({ type: 'MessageErased', spec: { ...spec, ...(answerBy && { answerBy }) }, createdAt, cancelled, at });
}
