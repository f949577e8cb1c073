import type { Segment } from '../../domain/audiences/audience.js';
import type { MessageData } from '../../domain/content/message-data.js';
import type { Circumstances } from '../../domain/sequences/course.js';
import type { Enrolment } from '../../domain/sequences/enrolment.js';
import { findEvery } from '../../projections/kernel/find-every.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { customEvents } from '../../projections/sequences/custom-events.js';
import { liveSequences, type SequenceRow, sequences } from '../../projections/sequences/sequences.js';
import { audienceTest } from '../audiences/members.js';
import type { App } from '../runtime/app.js';

export const allSequences = ({ documents }: App): Promise<SequenceRow[]> =>
  findEvery(documents, sequences, liveSequences);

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
