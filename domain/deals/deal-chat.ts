import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { type ActionStatus, type Card, cardFor, type DocumentRequest } from './card.js';
import type { CrmEventKind, KeptRecord, Letter } from './dead-letter.js';

export interface Member {
  userId: string;
  role: string | null;
}

export interface Membership {
  members: Member[];
  /** When the CRM saw it so. May have a fraction: .NET counts in tenths of a microsecond. */
  asOf: number;
}

export interface Parked {
  request: DocumentRequest;
  /** For the dead letter that it may become. */
  record: KeptRecord;
  at: number;
}

export type Closure = Exclude<ActionStatus, 'Pending'>;

/** `key` is the idempotency mark, stored by the same append as what it guards. */
export type DealChatEvent =
  | { type: 'ChatMembersSet'; key: string; membership: Membership; at: number }
  | { type: 'OutdatedMembersIgnored'; key: string }
  | { type: 'DocumentCardPosted'; key: string; card: Card; wasParked: boolean }
  | { type: 'DocumentCardsClosed'; documentId: string; messageIds: string[]; status: Closure; at: number }
  | ({ type: 'RequestParked'; key: string } & Parked)
  | { type: 'ParkedRequestDeadLettered'; key: string; messageId: string; letterId: string; letter: Letter }
  | { type: 'ClosedRequestDropped'; messageId: string };

/** All that is known of a chat without looking at its cards. The chat exists once it has a `membership`. */
export interface ChatSummary {
  membership: Membership | null;
  seq: number;
  parkedCount: number;
}

/** Holds only the keys that were asked about, since a chat's marks grow without bound. */
export type Marks = ReadonlyMap<string, boolean>;

export interface Chat extends ChatSummary {
  handled: Marks;
}

export const idempotencyKey = (kind: CrmEventKind, messageId: string): string => `messenger-${kind}:${messageId}`;

export const emptySummary: ChatSummary = { membership: null, seq: 0, parkedCount: 0 };

export function summarise<State extends ChatSummary>(state: State, event: DealChatEvent): State {
  switch (event.type) {
    case 'ChatMembersSet':
      return { ...state, membership: event.membership };
    case 'DocumentCardPosted':
      return { ...state, seq: event.card.seq, parkedCount: state.parkedCount - Number(event.wasParked) };
    case 'RequestParked':
      return { ...state, parkedCount: state.parkedCount + 1 };
    case 'ParkedRequestDeadLettered':
    case 'ClosedRequestDropped':
      return { ...state, parkedCount: state.parkedCount - 1 };
    case 'OutdatedMembersIgnored':
    case 'DocumentCardsClosed':
      return state;
  }
}

export const markOf = (event: DealChatEvent): { key: string; handled: boolean } | undefined =>
  'key' in event ? { key: event.key, handled: event.type !== 'ParkedRequestDeadLettered' } : undefined;

/** The last event of a key decides, so events that the marks already hold may be folded in again. */
export function updateMarks(marks: Marks, event: DealChatEvent): Marks {
  const mark = markOf(event);
  return mark && marks.has(mark.key) ? new Map(marks).set(mark.key, mark.handled) : marks;
}

export const chat: Aggregate<Chat, DealChatEvent> = {
  prefix: 'chat',
  initial: { ...emptySummary, handled: new Map() },
  evolve: (state, event) => ({ ...summarise(state, event), handled: updateMarks(state.handled, event) }),
};

export const isMember = ({ membership }: Pick<ChatSummary, 'membership'>, userId: string): boolean =>
  membership?.members.some((member) => member.userId === userId) ?? false;

function wasHandled({ handled }: Chat, key: string): boolean {
  const answer = handled.get(key);
  if (answer === undefined) throw new Error(`The chat was loaded without the mark ${key}`);
  return answer;
}

export function setMembers(
  state: Chat,
  change: { kind: Exclude<CrmEventKind, 'document-requested'>; messageId: string; membership: Membership },
  at: number,
): Decision<DealChatEvent> {
  const { kind, messageId, membership } = change;
  const key = idempotencyKey(kind, messageId);
  if (wasHandled(state, key)) return emit();
  const outdated = state.membership && (kind === 'deal-created' || membership.asOf < state.membership.asOf);
  return emit(outdated ? { type: 'OutdatedMembersIgnored', key } : { type: 'ChatMembersSet', key, membership, at });
}

/** While earlier requests are still parked, a new one queues behind them even though the chat exists. */
export function requestDocument(state: Chat, { request, record, at }: Parked): Decision<DealChatEvent> {
  const key = idempotencyKey('document-requested', request.messageId);
  if (wasHandled(state, key)) return emit();
  if (!state.membership || state.parkedCount > 0) return emit({ type: 'RequestParked', key, request, record, at });
  const card = cardFor(request, state.seq + 1, 'Pending', at);
  return emit({ type: 'DocumentCardPosted', key, card, wasParked: false });
}
