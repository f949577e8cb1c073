import type { Segment } from '../../domain/audiences/audience.js';
import type { MessageData } from '../../domain/content/message-data.js';
import type { Circumstances } from '../../domain/sequences/course.js';
import type { Enrolment } from '../../domain/sequences/enrolment.js';
import { findAll } from '../../projections/kernel/page.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { customEvents } from '../../projections/sequences/custom-events.js';
import { liveSequences, type SequenceRow, sequences } from '../../projections/sequences/sequences.js';
import { audienceTest } from '../audiences/members.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from '../runtime/app.js';

const maxTries = 3;

/**
 * Reads from read models that held the whole log throughout. Had they been dropped meanwhile, a missing row would pass
 * for a sequence that is off, or for a person who has never entered.
 */
export async function readWhole<Value>({ readModels }: App, read: () => Promise<Value>): Promise<Value> {
  for (let tries = 0; tries < maxTries; tries++) {
    const epoch = await readModels.epoch();
    await readModels.catchUp();
    const value = await read();
    if ((await readModels.epoch()) === epoch) return value;
  }
  throw new StoreUnavailable('The read model', 'it keeps being replaced');
}

export async function allSequences({ documents }: App): Promise<SequenceRow[]> {
  const all: SequenceRow[] = [];
  for await (const rows of findAll(documents, sequences, liveSequences)) all.push(...rows);
  return all;
}

/** Answers for these people and these segments only. */
export async function readCircumstances(
  app: App,
  segments: readonly (Segment | null | undefined)[],
  people: readonly SubscriberRow[],
): Promise<(person: SubscriberRow) => Circumstances> {
  const now = app.clock.now();
  const tests = new Map<Segment, (person: SubscriberRow) => boolean>();
  for (const segment of segments) {
    if (segment) tests.set(segment, await audienceTest(app, { everyone: true, segment }, now, people));
  }
  return (person) => ({
    person,
    matches: (segment) => tests.get(segment)?.(person) ?? false,
    timezone: app.timezone,
    now,
  });
}

/** The data of the custom events that these enrolments began with, by the event's id. */
export async function readData(app: App, entered: readonly Enrolment[]): Promise<Record<string, MessageData>> {
  const ids = entered.flatMap(({ customEventId }) => customEventId ?? []);
  const rows = ids.length > 0 ? await app.documents.getMany(customEvents, ids) : [];
  return Object.fromEntries(Array.from(rows, ([id, { data }]) => [id, data]));
}

/** Like `Promise.all`, but it fails only once all have ended, so that no append of a failed pass outlives it. */
export async function together(work: readonly Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === 'rejected') throw result.reason;
}
