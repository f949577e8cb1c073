import assert from 'node:assert/strict';
import { importSubscribers } from '../../application/people/import/import.js';
import { saveSubscriber } from '../../application/people/commands.js';
import type { App } from '../../application/runtime/app.js';
import { orderAdmission } from '../../application/sequences/admissions.js';
import { changeSequence, createSequence } from '../../application/sequences/commands.js';
import { recordCustomEvent } from '../../application/sequences/custom-events.js';
import { operator } from '../../domain/access/actor.js';
import { enrolments } from '../../projections/sequences/enrolments.js';
import { sequences } from '../../projections/sequences/sequences.js';
import type { Cluster } from './cluster.js';
import type { StepOf } from './history.js';
import type { Person } from './people.js';
import type { Stage } from './stage.js';
import { timeline } from './timeline.js';

export const sequenceId = 'q';
/** The ids of the sending steps as first saved, in order. A wait stands between each two. */
export const sendingSteps = ['1', '3', '6'];

/** Something that entitles a person to enter. Without a person it is an admission of everyone. */
export interface Invitation {
  person?: Person;
  /** The number in the event's data, where they enter for each event. */
  entry: number;
  asked: number;
  /** Infinity while it is unanswered, or if it was refused. */
  answered: number;
}

/** A copy's text begins with its step and its entry, which is all that the provider knows it by. */
export const copyName = (step: string, entry: number | string) => `${sequenceId}-${step}-${entry}`;

function stepsOf({ channel, repeats, waitMs }: StepOf<'sequence'>) {
  const send = (id: string) => {
    const text = `${copyName(id, repeats ? '{{data.entry|0}}' : 0)} version 1`;
    return { id, send: { channel, content: channel === 'email' ? { subject: text, text } : { text } } };
  };
  const wait = (id: string) => ({ id, wait: { seconds: waitMs / 1000 } });
  return [send('1'), wait('2'), send('3'), { id: '4', set: { fields: { welcomed: true } } }, wait('5'), send('6')];
}

/** One sequence, and what the operator knows of it without asking the service. */
export function sequenceStory(stage: Stage, { ask }: Cluster, people: Person[], made: StepOf<'sequence'>) {
  const { clock, reached, events, stores } = stage;
  const story = { made, on: timeline(clock, { active: false }), invitations: [] as Invitation[], reordered: false };
  const turn = (active: boolean) =>
    story.on.change({ active }, () => ask((app) => changeSequence(app, operator, sequenceId, { active })));

  async function invite(person: Person | undefined, entry: number, request: (app: App) => Promise<{ ok: boolean }>) {
    const invitation = { person, entry, asked: clock.elapsed(), answered: Infinity };
    story.invitations.push(invitation);
    const { ok } = await ask(request);
    if (ok) invitation.answered = clock.elapsed();
    return ok;
  }

  function trigger(person: Person, entry: number) {
    const { id } = person;
    const told = { subscriberId: id, name: 'ordered', data: { entry } };
    if (made.repeats) return invite(person, entry, (app) => recordCustomEvent(app, operator, `${id}/${entry}`, told));
    return invite(person, 0, async (app) => {
      await saveSubscriber(app, operator, { id, funnelStage: 0 });
      return saveSubscriber(app, operator, { id, funnelStage: 1 });
    });
  }

  async function* fileAbout({ id, addresses }: Person) {
    yield Buffer.from(`id,telegram_id,funnel_stage\n${id},${addresses.telegram},1\n`);
  }

  async function create() {
    const trigger = made.repeats
      ? ({ type: 'event', name: 'ordered', repeat: true } as const)
      : ({ type: 'stage-reached', stage: 1 } as const);
    const request = { name: 'Simulated', active: true, trigger, steps: stepsOf(made) };
    assert.ok(
      await story.on.change({ active: true }, () => ask((app) => createSequence(app, operator, sequenceId, request))),
    );
    reached.add('action: sequence');
  }

  async function act({ act }: StepOf<'sequencing'>, person: Person, number: number) {
    const order = { id: `order-${number}`, audience: { everyone: true } as const, count: 100 };
    const acts: Record<typeof act, () => Promise<unknown>> = {
      trigger: () => trigger(person, number),
      import: () =>
        ask((app) => importSubscribers(app, operator, fileAbout(person), { timezone: 'UTC' })).then(({ ok }) => ok),
      enrol: () => invite(undefined, 0, (app) => orderAdmission(app, operator, sequenceId, order)),
      pause: () => turn(false),
      resume: () => turn(true),
      reorder() {
        story.reordered = true;
        const [first, ...rest] = stepsOf(made);
        return ask((app) => changeSequence(app, operator, sequenceId, { steps: [...rest, first] })).then(
          ({ ok }) => ok,
        );
      },
    };
    if (await acts[act]()) reached.add(`sequence: ${act}`);
  }

  /** An erasure may cut an event before the reactor comes to it. */
  function hasReacted() {
    const cut = new Set(events.filter(({ event }) => event.type.endsWith('Erased')).map(({ stream }) => stream));
    const lastTrigger = events.findLastIndex(
      ({ stream, event }) =>
        !cut.has(stream) &&
        (event.type === 'CustomEventReceived' || (event['changes']?.funnelStage === 1 && !event['quiet'])),
    );
    const to = events.findLast(({ stream }) => stream === 'reactor-sequences')?.event['to'];
    const place = to ? events.indexOf(events.filter(({ stream }) => stream === to.stream)[to.revision]) : -1;
    return place >= lastTrigger;
  }

  /** The operator resumes it if it stands still. True once everyone has come to an end. */
  async function hasEnded() {
    const row = await stores.documents.get(sequences, sequenceId);
    if (!row?.active || row.stoppedBy) return turn(true).then(() => false);
    const underWay = await stores.documents.count(enrolments, [{ field: 'status', notIn: ['finished', 'left'] }]);
    return underWay === 0 && !row.admission && hasReacted();
  }

  let creating: Promise<void> | undefined;
  let acts = 0;
  return {
    story,
    hasEnded,
    create: () => (creating = create()),
    /** Gives the subject whose requests are made in turn, and the request. */
    request(step: StepOf<'sequencing'>): [unknown, () => Promise<unknown>] {
      const [person, number] = [people[step.which % people.length], ++acts];
      const isPersonal = step.act === 'trigger' || step.act === 'import';
      return [isPersonal ? person.id : sequenceId, () => creating!.then(() => act(step, person, number))];
    },
  };
}

export type Sequencing = ReturnType<typeof sequenceStory>;
