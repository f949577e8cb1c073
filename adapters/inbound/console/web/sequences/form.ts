import { contentOf, type Draft, draftOfMessage, trackingOf } from '../compose/draft.js';
import type { Answer, Item, Segment } from '../lib/types.js';

export type Summary = Item<'GET /sequences'>;
export type Sequence = Answer<'GET /sequences/{id}'>;
export type Step = Sequence['steps'][number];
export type Trigger = Sequence['trigger'];
export type Wait = NonNullable<Step['wait']>;
export type Changes = NonNullable<Step['set']>;

/** Its fields are rows, since a name is blank or doubled while it is typed. */
export type ChangesForm = Omit<Changes, 'fields'> & { fields: [name: string, value: Value][] };
type Value = NonNullable<Changes['fields']>[string];

export interface StepForm {
  /** Tells it from the others on the screen. */
  key: string;
  /** Only a saved step has one. */
  id?: string;
  if?: Segment;
  /** A message is written in a broadcast's form, so it has the same editors, preview and test. */
  send?: Draft;
  wait?: Wait;
  set?: ChangesForm;
}

export interface Form {
  name: string;
  trigger: Trigger;
  steps: StepForm[];
  exitWhen: Segment | null;
}

export const formOf = ({ name, trigger, steps, exitWhen }: Sequence): Form => ({
  name,
  trigger,
  exitWhen,
  steps: steps.map(({ send, set, ...step }) => ({
    ...step,
    key: step.id,
    send: send && draftOfMessage(send),
    set: set && { ...set, fields: Object.entries(set.fields ?? {}) },
  })),
});

export function changesOf({ fields, ...rest }: ChangesForm): Changes {
  const named = fields.filter(([name, value]) => name.trim() !== '' || value !== null);
  return {
    ...rest,
    fields: named.length > 0 ? Object.fromEntries(named.map(([name, value]) => [name.trim(), value])) : undefined,
  };
}

function sendOf(draft: Draft): object {
  const { channel, sender, category } = draft;

  return { channel, sender, category, content: contentOf(draft), tracking: trackingOf(draft) };
}

export const requestOf = ({ steps, ...rest }: Form): object => ({
  ...rest,
  steps: steps.map(({ key, send, set, ...step }) => ({
    ...step,
    send: send && sendOf(send),
    set: set && changesOf(set),
  })),
});

/**
 * A preview or a test has no event and has passed no step. So a placeholder for the event's data, the tag or a field
 * that a step sets shows its fallback, or else its name.
 */
export function withSampleData(draft: Draft, { trigger, steps }: Pick<Form, 'trigger' | 'steps'>): Draft {
  const own = steps.flatMap(({ set }) => set?.fields.map(([name]) => name.trim()) ?? []);
  if (trigger.type === 'started') own.push('start_tag');
  function sample(whole: string, written: string, fallback = ''): string {
    const name = written.trim();
    if (trigger.type === 'event' && name.startsWith('data.')) return fallback || name.slice('data.'.length);
    return own.includes(name) ? fallback || name : whole;
  }
  return JSON.parse(JSON.stringify(draft).replace(/\{\{([^{}|"]*)(?:\|([^{}"]*))?\}\}/g, sample)) as Draft;
}
