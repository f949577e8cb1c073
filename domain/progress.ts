import { type Aggregate, type Decision, emit } from './aggregate.js';

/** The message that shows a broadcast's progress to its author. The stream's id is the broadcast's. */
export type ProgressEvent =
  | { type: 'ProgressMessageSent'; messageId: number; at: number }
  /** Nothing more is to be shown until the broadcast's stream grows past `broadcastRevision`. */
  | { type: 'ProgressClosed'; broadcastRevision: number; at: number };

export interface Progress {
  messageId: number | null;
  closedRevision: number;
}

function evolve(state: Progress, event: ProgressEvent): Progress {
  switch (event.type) {
    case 'ProgressMessageSent':
      return { ...state, messageId: event.messageId };
    case 'ProgressClosed':
      return { ...state, closedRevision: event.broadcastRevision };
  }
}

export const progress: Aggregate<Progress, ProgressEvent> = {
  category: 'progress',
  initial: { messageId: null, closedRevision: -1 },
  evolve,
};

export const noteMessage = (state: Progress, messageId: number, at: number): Decision<ProgressEvent> =>
  state.messageId === messageId ? emit() : emit({ type: 'ProgressMessageSent', messageId, at });

export const close = (state: Progress, broadcastRevision: number, at: number): Decision<ProgressEvent> =>
  state.closedRevision >= broadcastRevision ? emit() : emit({ type: 'ProgressClosed', broadcastRevision, at });
