import assert from 'node:assert/strict';
import { nobody } from '../../domain/people/subscriber.js';
import { nextMove, stepsAhead } from '../../domain/sequences/course.js';
import {
  enrolment,
  enrolmentId,
  enter,
  leave,
  parseEnrolmentId,
  type Place,
} from '../../domain/sequences/enrolment.js';
import { admit, pause, resume, save, type Sequence, sequence, stop } from '../../domain/sequences/sequence.js';
import type { WantedStep } from '../../domain/sequences/step.js';
import { given } from '../support/given.js';

const at = Date.parse('2027-01-11T09:00:00Z');
const hourMs = 3_600_000;
const say = (text: string, id?: string, channel = 'telegram') =>
  ({ id, send: { channel, category: 'marketing', content: { text } } }) as WantedStep;
const wait = (seconds: number, id?: string): WantedStep => ({ id, wait: { seconds } });
const defined = (steps: WantedStep[]) => ({
  name: 'Welcome',
  trigger: { type: 'started' } as const,
  steps,
  exitWhen: null,
});

/** Saves each list of steps in turn. */
function edited(...versions: WantedStep[][]): Sequence {
  let state: Sequence | undefined;
  for (const steps of versions) {
    const decision = save(state, defined(steps), at);
    assert.ok(decision.ok);
    state = decision.value.reduce(sequence.evolve, state);
  }
  return state!;
}
const ids = (steps: { id: string }[]) => steps.map(({ id }) => id).join(' ');
const through = (...places: Place[]) =>
  given(
    enrolment,
    { type: 'Enrolled', place: places[0], at },
    ...places.slice(1).map((place) => ({ type: 'EnrolmentMoved', place, at }) as const),
  ).state!;

const first = [say('a'), wait(60), say('b')];
const waiting = through({ step: '1', status: 'sending' }, { step: '2', status: 'waiting', dueAt: at });

describe('a sequence', () => {
  const saved = {
    type: 'SequenceSaved',
    definition: defined([say('a', '1')]),
    removed: {},
    running: false,
    at,
  } as never;
  const resumed = { type: 'SequenceResumed', sending: ['1'], at } as const;
  const cause = { code: 'file-missing' } as const;
  const admission = { id: 'one', audience: { everyone: true }, count: 5, at } as const;

  it('starts turned off', () =>
    given(sequence, saved)
      .when(pause as never, at)
      .emits());
  it('is turned on once', () =>
    given(sequence, saved, resumed)
      .when(resume as never, at)
      .emits());
  it('is not stopped for a fault in content that has been replaced', () =>
    given(sequence, saved, resumed, saved).when(stop, cause, at, 1).emits());
  it('enrols no audience while it is off', () =>
    given(sequence, saved)
      .when(admit as never, admission, 5)
      .refuses('sequence-paused'));
  it('enrols one audience at a time', () =>
    given(sequence, saved, resumed, { type: 'AdmissionOrdered', admission })
      .when(admit as never, { ...admission, id: 'two' }, 5)
      .refuses('enrolment-under-way'));
  it('refuses the id of a step that it does not have', () =>
    given(sequence, saved)
      .when(save, defined([say('a', '7')]), at)
      .refuses('step-not-found'));
});

describe('editing a sequence', () => {
  const ahead = (...versions: WantedStep[][]) => ids(stepsAhead(edited(first, ...versions), waiting));

  it('knows steps without ids by what they do, and then by their order', () =>
    assert.equal(ids(edited(first, [say('new'), say('b'), wait(5), say('a')]).steps), '4 3 2 1'));
  it("takes a step on another channel for a new one, and never uses a removed step's id again", () =>
    assert.equal(ids(edited(first, [say('a', '1')], [say('a', '1', 'email'), wait(60)]).steps), '4 5'));
  it('gives people the steps that are added after their place, and not before', () =>
    assert.equal(ahead([say('x'), say('a', '1'), wait(60, '2'), say('y'), say('b', '3')]), '5 3'));
  it('never brings them to a step that they have had', () =>
    assert.equal(ahead([wait(60, '2'), say('a', '1'), say('b', '3')]), '3'));
  it('takes them from a removed step to the next that is left, through several edits', () => {
    assert.equal(ahead([say('a', '1'), wait(5), say('b', '3'), say('c')], [say('a', '1'), say('c', '5')]), '5');
    assert.equal(ahead([say('a', '1')]), '');
  });
});

describe('an enrolment', () => {
  const person = { ...nobody, erased: false, answers: { marketing: 'given' as const } };
  const now = { person, matches: () => true, timezone: 'Europe/Moscow', now: at };
  const arriving = through({ step: '1', status: 'arriving', dueAt: 0 });
  const placeAfter = (steps: WantedStep[], changes = {}, sentAt?: number) => {
    const { event } = nextMove(edited(steps), arriving, { ...now, ...changes }, sentAt);
    return 'place' in event ? event.place : event;
  };
  const entered = { type: 'Enrolled', place: { step: '1', status: 'sending' }, at } as const;

  it('is made once', () => given(enrolment, entered).when(enter, entered.place, at).emits());
  it('cannot be left after its end', () =>
    given(enrolment, entered, { type: 'EnrolmentFinished', at }).when(leave, 'unsubscribed', at).emits());
  it('has a name that any subscriber id can stand in', () => {
    const key = { sequenceId: 's', entry: '', subscriberId: 'a.b@c.org' };
    assert.deepEqual(parseEnrolmentId(enrolmentId(key)), key);
  });
  it('counts a wait from when the last message went', () =>
    assert.deepEqual(placeAfter([wait(60)], {}, at - 10_000), { step: '1', status: 'waiting', dueAt: at + 50_000 }));
  it("waits on until a time of day in the person's zone, or else the service's", () => {
    const steps = [{ wait: { seconds: 86_400, until: '10:00' } }];
    const inLondon = { person: { ...person, timezone: 'Europe/London' } };
    assert.deepEqual(
      [placeAfter(steps), placeAfter(steps, inLondon)].map((place) =>
        'dueAt' in place ? (place.dueAt - at) / hourMs : 0,
      ),
      [46, 25],
    );
  });
  it('waits a day for an answer about consent, and no longer', () => {
    const asked = { ...person, answers: {}, activeAt: at };
    assert.deepEqual(placeAfter(first, { person: asked }), { step: '1', status: 'arriving', dueAt: at + 24 * hourMs });
    assert.deepEqual(placeAfter(first, { person: asked, now: at + 24 * hourMs }), { step: '1', status: 'sending' });
  });
  it('is ended only by the withdrawal of a category that it sends', () => {
    const without = (category: string) => ({
      person: { ...person, answers: { marketing: 'given', [category]: 'withdrawn' } },
    });
    assert.deepEqual(placeAfter(first, without('marketing')), { type: 'EnrolmentLeft', why: 'unsubscribed', at });
    assert.deepEqual(placeAfter(first, without('digest')), { step: '1', status: 'sending' });
  });
});
