import type { Audience, Segment } from '../audiences/audience.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { Reason } from '../kernel/reason.js';
import { refuse, type Refused } from '../kernel/result.js';
import { identify, successorsOf } from './editing.js';
import { isSending, type Step, type WantedStep } from './step.js';
import type { Trigger } from './trigger.js';

export interface Definition<AnyStep = Step> {
  name: string;
  trigger: Trigger;
  steps: AnyStep[];
  exitWhen: Segment | null;
}

/** An order to enrol those who were in an audience at that time. `count` is what its author was told. */
export interface Admission {
  id: string;
  audience: Audience;
  count: number;
  at: number;
}

/** `sending` names the sending steps, so that the event alone says which jobs it holds or lets go. */
export type SequenceEvent =
  | {
      type: 'SequenceSaved';
      definition: Definition;
      /** For each step that it removes, the step that its people go on to. Null is the end. */
      removed: Record<string, string | null>;
      running: boolean;
      at: number;
    }
  | { type: 'SequenceResumed'; sending: string[]; at: number }
  | { type: 'SequencePaused'; sending: string[]; at: number }
  | { type: 'SequenceStopped'; sending: string[]; cause: Reason; at: number }
  | { type: 'SequenceDeleted'; sending: string[]; at: number }
  | { type: 'AdmissionOrdered'; admission: Admission }
  | { type: 'AdmissionFinished'; at: number };

export interface Sequence extends Definition {
  /** Whether its trigger enrols people. */
  active: boolean;
  /** A fault or a restore holds everyone where they are. Unlike a pause, it turns no newcomer away. */
  stoppedBy: Reason | null;
  /** Every step that was ever removed, so its id is never used again. */
  removed: Record<string, string | null>;
  /** Rises with each change of the definition. */
  version: number;
  admission: Admission | null;
  deleted: boolean;
  createdAt: number;
}

const untouched = { active: false, stoppedBy: null, removed: {}, version: 0, admission: null, deleted: false };

export const sequence: Aggregate<Sequence | undefined, SequenceEvent> = {
  prefix: 'sequence',
  initial: undefined,
  evolve(state, event) {
    switch (event.type) {
      case 'SequenceSaved': {
        const before = state ?? { ...untouched, createdAt: event.at };
        const removed = { ...before.removed, ...event.removed };
        return { ...before, ...event.definition, removed, version: before.version + 1 };
      }
      case 'SequenceResumed':
        return state && { ...state, active: true, stoppedBy: null };
      case 'SequencePaused':
        return state && { ...state, active: false, stoppedBy: null };
      case 'SequenceStopped':
        return state && { ...state, stoppedBy: event.cause };
      case 'SequenceDeleted':
        return state && { ...state, active: false, deleted: true, admission: null };
      case 'AdmissionOrdered':
        return state && { ...state, admission: event.admission };
      case 'AdmissionFinished':
        return state && { ...state, admission: null };
    }
  },
};

type Decided = Decision<SequenceEvent>;

export const noSuchSequence = (): Refused => refuse('not-found', 'sequence-not-found', 'There is no such sequence');

/** Whether its people move on. */
export const isRunning = (state: Sequence | undefined): boolean => state?.active === true && state.stoppedBy === null;

const sendingIn = ({ steps }: Definition): string[] => steps.filter(isSending).map(({ id }) => id);

/** Creates it, turned off, or replaces its definition. */
export function save(state: Sequence | undefined, wanted: Definition<WantedStep>, at: number): Decided {
  const { steps: before = [], removed: gone = {} } = state ?? {};
  const steps = identify(before, wanted.steps, before.length + Object.keys(gone).length);
  if (!steps.ok) return steps;
  const definition = { ...wanted, steps: steps.value };
  const removed = successorsOf(before, steps.value);
  return emit({ type: 'SequenceSaved', definition, removed, running: isRunning(state), at });
}

export const resume = (state: Sequence, at: number): Decided =>
  isRunning(state) ? emit() : emit({ type: 'SequenceResumed', sending: sendingIn(state), at });

export const pause = (state: Sequence, at: number): Decided =>
  state.active ? emit({ type: 'SequencePaused', sending: sendingIn(state), at }) : emit();

/** With a `version`, the fault was in that version's content, and a later one may have mended it. */
export const stop = (state: Sequence | undefined, cause: Reason, at: number, version = state?.version): Decided =>
  state && isRunning(state) && version === state.version
    ? emit({ type: 'SequenceStopped', sending: sendingIn(state), cause, at })
    : emit();

export const remove = (state: Sequence, at: number): Decided =>
  state.deleted ? emit() : emit({ type: 'SequenceDeleted', sending: sendingIn(state), at });

/** `countNow` is how many would enter as things stand. Nobody may set off a larger mailing than they were told of. */
export function admit(state: Sequence, admission: Admission, countNow: number): Decided {
  if (state.admission?.id === admission.id) return emit();
  if (state.admission) return refuse('conflict', 'enrolment-under-way', 'Another audience is still being enrolled');
  if (!state.active) return refuse('conflict', 'sequence-paused', 'Turn the sequence on before you enrol people');
  if (countNow > admission.count) {
    const message = `${countNow} people would enter, not ${admission.count}; state that count to enrol them`;
    return refuse('conflict', 'count-changed', message, { field: 'count', details: { count: countNow } });
  }
  return emit({ type: 'AdmissionOrdered', admission: { ...admission, count: countNow } });
}

export const finishAdmission = (state: Sequence | undefined, id: string, at: number): Decided =>
  state?.admission?.id === id ? emit({ type: 'AdmissionFinished', at }) : emit();
