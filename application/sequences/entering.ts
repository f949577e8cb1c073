import { allIdsOf } from '../../domain/people/subscriber.js';
import { firstPlace, refusalOf } from '../../domain/sequences/course.js';
import { enrolment, enrolmentId, enter } from '../../domain/sequences/enrolment.js';
import { enrolmentsOf } from '../../projections/sequences/enrolments.js';
import type { SequenceRow } from '../../projections/sequences/sequences.js';
import { getPeople } from '../people/same-person.js';
import { noStream, type RecordedEvent } from '../ports/event-log.js';
import { allEnded } from '../runtime/all-ended.js';
import { type App, causedBy } from '../runtime/app.js';
import { readWhole } from '../runtime/read-whole.js';
import { execute } from '../runtime/streams.js';

/** Someone who may enter a sequence. */
export interface Candidate {
  subscriberId: string;
  /** Empty unless they enter for each event. */
  entry: string;
  customEventId?: string;
  cause?: RecordedEvent;
}

/** Those of these ids that are in the sequence, or have been. */
export async function whoHasEntered(app: App, sequenceId: string, ids: readonly string[]): Promise<Set<string>> {
  const rows = ids.length > 0 ? await enrolmentsOf(app.documents, ids) : [];
  return new Set(rows.filter((row) => row.sequenceId === sequenceId).map(({ subscriberId }) => subscriberId));
}

/**
 * Safe to repeat, since the stream's name admits a person once. The read models add what a name cannot know: that they
 * entered under an id which has been merged into theirs, or at a time when the sequence repeated.
 */
export async function enterAll(app: App, sequence: SequenceRow, candidates: readonly Candidate[]): Promise<void> {
  const { people, entered } = await readWhole(app, async () => {
    const found = await getPeople(app, [...new Set(candidates.map(({ subscriberId }) => subscriberId))]);
    const once = candidates.flatMap(({ subscriberId, entry }) => (entry === '' && found.get(subscriberId)) || []);
    return { people: found, entered: await whoHasEntered(app, sequence.id, once.flatMap(allIdsOf)) };
  });
  const now = app.clock.now();
  const entering = candidates.flatMap(({ subscriberId, entry, customEventId, cause }) => {
    const person = people.get(subscriberId);
    if (!person || refusalOf(sequence, person)) return [];
    if (entry === '' && allIdsOf(person).some((id) => entered.has(id))) return [];
    entered.add(subscriberId);
    const place = firstPlace(sequence, person.timezone ?? app.timezone, now);
    const id = enrolmentId({ sequenceId: sequence.id, entry, subscriberId });
    const unseen = { state: undefined, revision: noStream };
    return execute(
      cause ? causedBy(app, cause) : app,
      enrolment,
      id,
      (state) => enter(state, place, now, customEventId),
      unseen,
    );
  });
  await allEnded(entering);
}
