import type { Segment } from '../audiences/audience.js';
import type { BroadcastSpec } from '../broadcasts/broadcast.js';
import { laneOf } from '../kernel/sender.js';
import type { FieldValue } from '../people/field-values.js';

export type Send = Pick<BroadcastSpec, 'channel' | 'sender' | 'category' | 'content' | 'tracking'>;

export interface Wait {
  seconds: number;
  /** A time of day in the person's zone, such as `10:00`. The wait goes on until it next comes. */
  until?: string;
}

export interface Changes {
  /** A null field is removed. */
  fields?: Record<string, FieldValue | null>;
  /** The keys of lists to join, and to leave. */
  lists?: string[];
  removeLists?: string[];
  funnelStage?: number;
}

export type Deed = { send: Send } | { wait: Wait } | { set: Changes };

/** A step as an editor gives it. Whoever does not match `if` when they reach it passes it by. */
export type WantedStep = Deed & { id?: string; if?: Segment };

/** People's places are kept by its id, which it has for as long as it does the same kind of thing. */
export type Step = WantedStep & { id: string };

export type SendingStep = Step & { send: Send };

export const isSending = (step: Step): step is SendingStep => 'send' in step;

/** A job belongs to one lane, so a step that moves to another channel or sender is a different step. */
export const kindOf = (deed: Deed): string =>
  'send' in deed ? laneOf(deed.send.channel, deed.send.sender) : 'wait' in deed ? 'wait' : 'set';

export const stepJobKind = 'sequence-step';

const stepJobPrefix = 'step.';

export const stepJob = (sequenceId: string, stepId: string): string => `${stepJobPrefix}${sequenceId}.${stepId}`;

/** Undefined for any other kind of job. */
export function parseStepJob(job: string): { sequenceId: string; stepId: string } | undefined {
  if (!job.startsWith(stepJobPrefix)) return undefined;
  const [, sequenceId = '', stepId = ''] = job.split('.');
  return { sequenceId, stepId };
}
