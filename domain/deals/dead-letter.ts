import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { Reason } from '../kernel/reason.js';
import { refuse } from '../kernel/result.js';

export const invalidCode = 'MSG_DOCUMENT_CARD_INVALID';
export const invalidEventCode = 'CUSTOM_EVENT_INVALID';
export const notProvisionedCode = 'MSG_CHAT_NOT_PROVISIONED';

export const crmEventKinds = ['document-requested', 'deal-created', 'deal-members-changed'] as const;
export type CrmEventKind = (typeof crmEventKinds)[number];

/** The topic of custom events is no part of the deals' contract, but its records are taken in the same way. */
export const recordKinds = [...crmEventKinds, 'custom-event'] as const;
export type RecordKind = (typeof recordKinds)[number];

/** An event that came over HTTP has no partition, offset or record time. */
export interface Origin {
  kind: RecordKind;
  topic: string;
  partition?: number;
  offset?: string;
  timestamp?: number;
}

/** Where a record's key, headers and value are kept. */
export type KeptRecord = { origin: Origin } & (
  | { packed: string }
  /** One that is too large for an event has a `record` stream. */
  | { recordId: string; pieces: number }
  /** One that names a subscriber has a `customevent` stream, which their erasure cuts. */
  | { customEventId: string }
);

export interface Letter {
  code: typeof invalidCode | typeof invalidEventCode | typeof notProvisionedCode;
  /** Never quotes the record, so it may be logged. */
  reason: Reason;
  messageId?: string;
  dealId?: string;
  documentId?: string;
  record: KeptRecord;
  at: number;
}

export const letterStatuses = ['open', 'replayed', 'discarded'] as const;
export type LetterStatus = (typeof letterStatuses)[number];

/** A request that was parked too long has no `DeadLetterRecorded`: its chat records it, in the append that frees its id. */
export type DeadLetterEvent =
  | { type: 'DeadLetterRecorded'; letter: Letter }
  | { type: 'DeadLetterCopied' }
  | { type: 'DeadLetterReplayed'; at: number }
  | { type: 'DeadLetterDiscarded'; at: number };

interface State {
  recorded: boolean;
  copied: boolean;
  status: LetterStatus;
}

export const deadLetter: Aggregate<State, DeadLetterEvent> = {
  prefix: 'deadletter',
  initial: { recorded: false, copied: false, status: 'open' },
  evolve(state, event) {
    switch (event.type) {
      case 'DeadLetterRecorded':
        return { ...state, recorded: true };
      case 'DeadLetterCopied':
        return { ...state, copied: true };
      case 'DeadLetterReplayed':
        return { ...state, status: 'replayed' };
      case 'DeadLetterDiscarded':
        return { ...state, status: 'discarded' };
    }
  },
};

export const recordLetter = (state: State, letter: Letter): Decision<DeadLetterEvent> =>
  state.recorded ? emit() : emit({ type: 'DeadLetterRecorded', letter });

export const markCopied = (state: State): Decision<DeadLetterEvent> =>
  state.copied ? emit() : emit({ type: 'DeadLetterCopied' });

export const markReplayed = (state: State, at: number): Decision<DeadLetterEvent> =>
  state.status === 'replayed' ? emit() : emit({ type: 'DeadLetterReplayed', at });

export function discard({ status }: State, at: number): Decision<DeadLetterEvent> {
  if (status === 'replayed') return refuse('conflict', 'already-replayed', 'This dead letter has been replayed');
  return status === 'discarded' ? emit() : emit({ type: 'DeadLetterDiscarded', at });
}

export interface RecordPiece {
  type: 'RecordPieceKept';
  text: string;
}

export const recordPieces: Aggregate<readonly string[], RecordPiece> = {
  prefix: 'record',
  initial: [],
  evolve: (pieces, { text }) => [...pieces, text],
};
