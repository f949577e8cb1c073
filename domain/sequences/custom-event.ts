import type { MessageData } from '../content/message-data.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

/** Something that another system says a person did, such as placing an order. */
export interface CustomEvent {
  subscriberId: string;
  name: string;
  data: MessageData;
  at: number;
  /** It could not be taken, so it has no name or data, and triggers nothing. */
  refused?: true;
  erased?: true;
}

export type CustomEventEvent =
  | ({ type: 'CustomEventReceived' } & CustomEvent)
  /** A piece of a record that became a dead letter. It is kept here, where its person's erasure reaches it. */
  | { type: 'RefusedEventKept'; subscriberId: string; text: string; at: number }
  /** Its person was erased. This is all that is left of the stream. */
  | { type: 'CustomEventErased'; subscriberId: string; at: number };

type Decided = Decision<CustomEventEvent>;

/** Each has a stream of its own, whose name makes a repeat harmless. */
export const customEvent: Aggregate<CustomEvent | undefined, CustomEventEvent> = {
  prefix: 'customevent',
  initial: undefined,
  evolve(_, event) {
    const { subscriberId, at } = event;
    if (event.type === 'CustomEventReceived') return { subscriberId, name: event.name, data: event.data, at };
    const blank = { subscriberId, name: '', data: {}, at };
    return event.type === 'CustomEventErased' ? { ...blank, erased: true } : { ...blank, refused: true };
  },
};

/** The same stream, read as the pieces of a refused record. Null once they are erased. */
export const refusedPieces: Aggregate<readonly string[] | null, CustomEventEvent> = {
  prefix: customEvent.prefix,
  initial: [],
  evolve: (pieces, event) => (pieces && event.type === 'RefusedEventKept' ? [...pieces, event.text] : null),
};

export const receive = (state: CustomEvent | undefined, told: CustomEvent): Decided =>
  state ? emit() : emit({ type: 'CustomEventReceived', ...told });

export const erase = (state: CustomEvent | undefined): Decided =>
  state && !state.erased ? emit({ type: 'CustomEventErased', subscriberId: state.subscriberId, at: state.at }) : emit();
