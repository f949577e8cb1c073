import { channelTraits } from '../../domain/broadcasts/broadcast.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { type Sequence, sequence, type SequenceEvent } from '../../domain/sequences/sequence.js';
import { isSending, stepJob, stepJobKind } from '../../domain/sequences/step.js';
import { isSameTrigger, type Trigger } from '../../domain/sequences/trigger.js';
import { changeJob, jobs, type JobTerms, putOpenEndedJob } from '../delivery/jobs.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { type Change, projection, upsert } from '../kernel/projection.js';

/** A stretch of the log in which a trigger was on. `to` is absent while it lasts. */
interface Spell {
  trigger: Trigger;
  from: string;
  to?: string;
}

export interface SequenceRow extends Sequence {
  id: string;
  createdKey: string;
  /** The latest ones. The reactor may be behind, and what counts is whether a trigger was on when it was met. */
  spells: Spell[];
}

export const sequences: Collection<SequenceRow> = {
  name: 'sequences',
  fields: { deleted: 'boolean', createdKey: 'string' },
  indexes: [['deleted', 'createdKey']],
};

export const liveSequences = { where: [{ field: 'deleted', eq: false }], orderBy: 'createdKey' } as const;

const maxSpells = 50;

export const triggerAt = ({ spells }: SequenceRow, position: string): Trigger | undefined =>
  spells.find(({ from, to }) => from < position && (to === undefined || position < to))?.trigger;

function spellsAfter(spells: readonly Spell[], { active, trigger }: Sequence, position: string): Spell[] {
  const open = spells.find(({ to }) => to === undefined);
  if (open && active && isSameTrigger(open.trigger, trigger)) return [...spells.slice(0, -1), { ...open, trigger }];
  const closed = spells.map((spell) => ({ to: position, ...spell }));
  return [...closed, ...(active ? [{ trigger, from: position }] : [])].slice(-maxSpells);
}

export const sequenceProjection = projection(sequence, {
  version: 'sequences-1',
  collections: [sequences, jobs],
  project(event, { id }) {
    const apply = (row: SequenceRow | undefined, position: string): SequenceRow | undefined => {
      const next = sequence.evolve(row, event);
      if (!next) return undefined;
      const spells = spellsAfter(row?.spells ?? [], next, position);
      return { ...next, id, createdKey: sortable(next.createdAt) + id, spells };
    };
    return [upsert(sequences, id, apply), ...jobChanges(id, event)];
  },
});

/** A removed step's job keeps running, because it must still record as skipped the people who had reached the step. */
function jobChanges(id: string, event: SequenceEvent): Change[] {
  const control = (steps: string[], to: JobTerms['control']): Change[] =>
    steps.map((step) => changeJob(stepJob(id, step), () => ({ control: to })));
  switch (event.type) {
    case 'SequenceSaved': {
      const ofSteps = event.definition.steps.filter(isSending).map(({ id: step, send: { channel, sender } }) =>
        putOpenEndedJob(stepJob(id, step), {
          kind: stepJobKind,
          lane: laneOf(channel, sender),
          rank: 'bulk',
          priority: 0,
          paid: false,
          dueAt: event.at,
          startsAt: 0,
          onUnknown: 'resend',
          patience: channelTraits[channel].patience,
          control: event.running ? 'self-ending' : 'hold',
        }),
      );
      return [...ofSteps, ...control(Object.keys(event.removed), 'self-ending')];
    }
    case 'SequenceResumed':
    case 'SequenceDeleted':
      return control(event.sending, 'self-ending');
    case 'SequencePaused':
    case 'SequenceStopped':
      return control(event.sending, 'hold');
    case 'AdmissionOrdered':
    case 'AdmissionFinished':
      return [];
  }
}
