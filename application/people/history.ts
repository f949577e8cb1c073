import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { Aggregate, DomainEvent } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { Category, ConsentWay } from '../../domain/people/consent.js';
import { noSuchSubscriber } from '../../domain/people/subscriber-rules.js';
import { living, subscriber, type SubscriberEvent } from '../../domain/people/subscriber.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';
import { loadPerson } from './person-stream.js';

/** An event, with the id under which it was recorded: the person's own, or one that was merged into it. */
export type Happened = SubscriberEvent & { subscriberId: string };

export interface ConsentRecord {
  category: Category;
  answer: 'given' | 'withdrawn';
  /** When the person said it, as far as is known. */
  at: number;
  recordedAt: number;
  /** Null for what format 1 stored. */
  via: ConsentWay | null;
  subscriberId: string;
}

export async function eventsOf<State, Event extends DomainEvent>(
  app: App,
  { prefix }: Aggregate<State, Event>,
  id: string,
): Promise<Event[]> {
  const events: Event[] = [];
  await load(app, { prefix, initial: 0, evolve: (_: number, event: Event) => events.push(event) }, id);
  return events;
}

/** All that the streams of these ids hold, oldest first. */
export async function historyOf(app: App, ids: readonly string[]): Promise<Happened[]> {
  const streams = await Promise.all(
    ids.map(async (id) => (await eventsOf(app, subscriber, id)).map((event) => ({ ...event, subscriberId: id }))),
  );
  return streams.flat().sort((a, b) => a.at - b.at);
}

export const consentsIn = (history: readonly Happened[]): ConsentRecord[] =>
  history.flatMap((event): ConsentRecord[] => {
    if (event.type !== 'ConsentGiven' && event.type !== 'ConsentWithdrawn') return [];
    const { category, at, saidAt = at, via = null, subscriberId } = event;
    const answer = event.type === 'ConsentGiven' ? 'given' : 'withdrawn';
    return [{ category, answer, at: saidAt, recordedAt: at, via, subscriberId }];
  });

/** Every consent that was given or withdrawn, in the order of recording. An erased person has none. */
export async function listConsents(app: App, actor: Actor, askedId: string): Promise<Result<ConsentRecord[]>> {
  if (!may(actor, "read a subscriber's history")) return forbidden("read a subscriber's history");
  const { id, state } = await loadPerson(app, askedId);
  if (!state) return noSuchSubscriber();
  const person = living(state);
  return ok(person ? consentsIn(await historyOf(app, [...(person.absorbed ?? []), id])) : []);
}
