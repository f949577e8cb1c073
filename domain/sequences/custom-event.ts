import type { MessageData } from '../content/message-data.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

/** Something that another system says a person did, such as placing an order. */
export interface CustomEvent {
  subscriberId: string;
  name: string;
  data: MessageData;
  at: number;
  erased?: true;
}

export type CustomEventEvent =
  | ({ type: 'CustomEventReceived' } & CustomEvent)
  /** Its person was erased. This is all that is left of the stream. */
  | { type: 'CustomEventErased'; subscriberId: string; at: number };

type Decided = Decision<CustomEventEvent>;

/** Each has a stream of its own, whose name makes a repeat harmless. */
export const customEvent: Aggregate<CustomEvent | undefined, CustomEventEvent> = {
  prefix: 'customevent',
  initial: undefined,
  evolve(_, event) {
    const { subscriberId, at } = event;
    return event.type === 'CustomEventErased'
      ? { subscriberId, name: '', data: {}, at, erased: true }
      : { subscriberId, name: event.name, data: event.data, at };
  },
};

export const receive = (state: CustomEvent | undefined, told: CustomEvent): Decided =>
  state ? emit() : emit({ type: 'CustomEventReceived', ...told });

export const erase = (state: CustomEvent | undefined): Decided =>
  state && !state.erased ? emit({ type: 'CustomEventErased', subscriberId: state.subscriberId, at: state.at }) : emit();
