import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

/** Why someone did not go on to the end. */
export const departures = ['unsubscribed', 'exit-condition', 'deleted', 'merged'] as const;
export type Departure = (typeof departures)[number];

/** The step that someone is at, and what they wait for there. A `dueAt` of zero means at once, whatever the clock says. */
export type Place = { step: string } & (
  | { status: 'arriving'; dueAt: number } // The step has not begun.
  | { status: 'waiting'; dueAt: number } // The step is a wait, which ends then.
  | { status: 'sending' } // The step's job has been offered them.
);

/** These hold only ids, so an erasure has nothing to cut. `did` names the steps that changed the person on the way. */
export type EnrolmentEvent =
  | { type: 'Enrolled'; place: Place; customEventId?: string; at: number }
  | { type: 'EnrolmentMoved'; place: Place; did?: string[]; at: number }
  | { type: 'EnrolmentFinished'; at: number }
  | { type: 'EnrolmentLeft'; why: Departure; at: number };

export const enrolmentStatuses = ['arriving', 'waiting', 'sending', 'finished', 'left'] as const;
export type EnrolmentStatus = (typeof enrolmentStatuses)[number];

/** One person's place in one sequence. */
export interface Enrolment {
  status: EnrolmentStatus;
  /** Once it has ended, the last step that they were at. */
  step: string;
  dueAt?: number;
  /** The steps that have sent or set something for them. None is repeated, even if the steps are reordered. */
  done: string[];
  /** The custom event whose data its steps may name. */
  customEventId?: string;
  enteredAt: number;
  movedAt: number;
  why?: Departure;
}

export interface EnrolmentKey {
  sequenceId: string;
  /** Empty where a person enters once. Where they enter for each event, it stands for that event. */
  entry: string;
  subscriberId: string;
}

/** The stream's name is what makes a person enter once. */
export const enrolmentId = ({ sequenceId, entry, subscriberId }: EnrolmentKey): string =>
  `${sequenceId}.${entry}.${subscriberId}`;

export function parseEnrolmentId(id: string): EnrolmentKey {
  const [sequenceId = '', entry = ''] = id.split('.', 2);
  return { sequenceId, entry, subscriberId: id.slice(sequenceId.length + entry.length + 2) };
}

export const isUnderWay = ({ status }: Pick<Enrolment, 'status'>): boolean =>
  status !== 'finished' && status !== 'left';

function at(place: Place, done: string[]): Pick<Enrolment, 'status' | 'step' | 'dueAt' | 'done'> {
  const { status, step } = place;
  return status === 'sending'
    ? { status, step, dueAt: undefined, done: [...done, step] }
    : { status, step, dueAt: place.dueAt, done };
}

export const enrolment: Aggregate<Enrolment | undefined, EnrolmentEvent> = {
  prefix: 'enrolment',
  initial: undefined,
  evolve(state, event) {
    const movedAt = event.at;
    switch (event.type) {
      case 'Enrolled':
        return { ...at(event.place, []), customEventId: event.customEventId, enteredAt: event.at, movedAt };
      case 'EnrolmentMoved':
        return state && { ...state, ...at(event.place, [...state.done, ...(event.did ?? [])]), movedAt };
      case 'EnrolmentFinished':
        return state && { ...state, status: 'finished', dueAt: undefined, movedAt };
      case 'EnrolmentLeft':
        return state && { ...state, status: 'left', why: event.why, dueAt: undefined, movedAt };
    }
  },
};

type Decided = Decision<EnrolmentEvent>;

export const enter = (state: Enrolment | undefined, place: Place, now: number, customEventId?: string): Decided =>
  state ? emit() : emit({ type: 'Enrolled', place, ...(customEventId !== undefined && { customEventId }), at: now });

export const leave = (state: Enrolment | undefined, why: Departure, now: number): Decided =>
  state && isUnderWay(state) ? emit({ type: 'EnrolmentLeft', why, at: now }) : emit();
