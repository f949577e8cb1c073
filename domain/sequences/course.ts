import type { Segment } from '../audiences/audience.js';
import { dayMs, nextTimeOfDay } from '../kernel/wall-clock.js';
import type { Category } from '../people/consent.js';
import { awaitsConfirmation } from '../people/reachability.js';
import type { Details } from '../people/subscriber.js';
import type { Departure, Enrolment, EnrolmentEvent, Place } from './enrolment.js';
import type { Definition, Sequence } from './sequence.js';
import { type Changes, isSending, type Step, type Wait } from './step.js';

export type Person = Details & { erased: boolean };

/** All that a person's way through a sequence depends on. */
export interface Circumstances {
  person: Person;
  matches: (segment: Segment) => boolean;
  /** For someone who has no zone of their own. */
  timezone: string;
  now: number;
}

/** What happens next. The changes are made first, so that a crash between the two loses neither. */
export interface Move {
  changes?: Changes;
  event: EnrolmentEvent;
}

export const categoriesIn = ({ steps }: Definition): Category[] => [
  ...new Set(steps.filter(isSending).map(({ send }) => send.category)),
];

/** Why this person must not enter or go on, whatever the sequence's own conditions say. Undefined if they may. */
export function refusalOf(definition: Definition, person: Person): Departure | undefined {
  if (person.erased || person.deleted) return 'deleted';
  const { trigger } = definition;
  const leftItsList = trigger.type === 'list-joined' && person.leftLists.includes(trigger.list);
  const withdrew = categoriesIn(definition).some((category) => person.answers[category] === 'withdrawn');
  return leftItsList || withdrew ? 'unsubscribed' : undefined;
}

export const departureOf = (definition: Definition, { person, matches }: Circumstances): Departure | undefined =>
  refusalOf(definition, person) ?? (definition.exitWhen && matches(definition.exitWhen) ? 'exit-condition' : undefined);

function endOf({ seconds, until }: Wait, from: number, zone: string): number {
  const earliest = from + seconds * 1000;
  return until === undefined ? earliest : nextTimeOfDay(until, zone, earliest - 1);
}

/** A first wait begins on entering, which saves a large audience half its events. */
export function firstPlace({ steps: [first] }: Definition, zone: string, now: number): Place {
  const step = first?.id ?? '';
  return first && 'wait' in first && !first.if
    ? { step, status: 'waiting', dueAt: endOf(first.wait, now, zone) }
    : { step, status: 'arriving', dueAt: 0 };
}

/**
 * A newcomer is asked for consent just as their welcome begins, so a step that went at once would be skipped for nearly
 * everyone. It waits for their answer through their first day in the sequence.
 */
function awaitsAnswer(step: Step, { enteredAt }: Enrolment, { person, now }: Circumstances): boolean {
  if (!isSending(step) || now >= enteredAt + dayMs) return false;
  const { category, channel } = step.send;
  const justAsked = person.answers.marketing === undefined && person.activeAt > enteredAt - dayMs;
  return (category === 'marketing' && justAsked) || awaitsConfirmation(person, channel);
}

/** The steps that still lie before them, in the sequence as it is now. */
export function stepsAhead({ steps, removed }: Sequence, { step, status, done }: Enrolment): Step[] {
  let id: string | null = step;
  while (id !== null && Object.hasOwn(removed, id)) id = removed[id] ?? null;
  const place = steps.findIndex((each) => each.id === id);
  const isBehind = id === step && status !== 'arriving';
  return place < 0 ? [] : steps.slice(place + Number(isBehind)).filter((each) => !done.includes(each.id));
}

/**
 * A merge can leave one person with several places in a sequence, which would send steps out of order. The one furthest
 * behind is kept: it misses no step, and skips those that another has sent.
 */
export const placeToKeep = <Each extends Enrolment>(state: Sequence, places: readonly Each[]): Each | undefined =>
  [...places].sort(
    (a, b) => stepsAhead(state, b).length - stepsAhead(state, a).length || (b.dueAt ?? 0) - (a.dueAt ?? 0),
  )[0];

/**
 * For someone who is due. A wait counts from `sentAt`, when their last message really went, or else from now. It never
 * counts from when they were due, so after downtime nobody gets several steps at once.
 */
export function nextMove(state: Sequence, enrolment: Enrolment, given: Circumstances, sentAt?: number): Move {
  const { person, matches, now: at } = given;
  const moved = (place: Place, did?: string[]): EnrolmentEvent => ({ type: 'EnrolmentMoved', place, did, at });
  const finished: EnrolmentEvent = { type: 'EnrolmentFinished', at };
  const ahead = stepsAhead(state, enrolment);
  const why = ahead.length > 0 ? departureOf(state, given) : refusalOf(state, person);
  if (why) return { event: { type: 'EnrolmentLeft', why, at } };
  const next = ahead.find((each) => !each.if || matches(each.if));
  if (!next) return { event: finished };

  const step = next.id;
  if ('wait' in next) {
    const dueAt = endOf(next.wait, sentAt ?? at, person.timezone ?? given.timezone);
    return { event: moved({ step, status: 'waiting', dueAt }) };
  }
  if ('send' in next) {
    return awaitsAnswer(next, enrolment, given)
      ? { event: moved({ step, status: 'arriving', dueAt: enrolment.enteredAt + dayMs }) }
      : { event: moved({ step, status: 'sending' }) };
  }
  // Later conditions must see the changes, so the steps after this one are another move.
  const after = ahead[ahead.indexOf(next) + 1];
  const event = after ? moved({ step: after.id, status: 'arriving', dueAt: 0 }, [step]) : finished;
  return { changes: next.set, event };
}

/** What news of a person means for an enrolment of theirs that is under way: its end, or the end of its wait for them. */
export function afterNews(state: Sequence, enrolment: Enrolment, given: Circumstances): EnrolmentEvent | undefined {
  const { step, status, dueAt = 0 } = enrolment;
  const { now: at } = given;
  const why = departureOf(state, given);
  if (why) return { type: 'EnrolmentLeft', why, at };
  const [next] = stepsAhead(state, enrolment);
  const answered = status === 'arriving' && dueAt > 0 && !(next && awaitsAnswer(next, enrolment, given));
  return answered ? { type: 'EnrolmentMoved', place: { step, status, dueAt: 0 }, at } : undefined;
}
