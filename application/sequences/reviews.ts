import { emit, parseStream } from '../../domain/kernel/aggregate.js';
import { allIdsOf, type SubscriberEvent } from '../../domain/people/subscriber.js';
import { afterNews, categoriesIn, placeToKeep } from '../../domain/sequences/course.js';
import {
  enrolment,
  type EnrolmentEvent,
  isUnderWay,
  leave,
  parseEnrolmentId,
} from '../../domain/sequences/enrolment.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { type EnrolmentRow, enrolmentsOf } from '../../projections/sequences/enrolments.js';
import type { SequenceRow } from '../../projections/sequences/sequences.js';
import { getPeople } from '../people/same-person.js';
import type { RecordedEvent } from '../ports/event-log.js';
import { allEnded } from '../runtime/all-ended.js';
import { type App, causedBy } from '../runtime/app.js';
import { readWhole } from '../runtime/read-whole.js';
import { execute } from '../runtime/streams.js';
import { readCircumstances } from './reading.js';

/**
 * The person of whom an event brings news that may end their enrolments, or their wait for an answer. An import's news
 * is left until their next step, which checks again.
 */
export function subjectOf(cause: RecordedEvent): string | undefined {
  const event = cause.event as SubscriberEvent | EnrolmentEvent;
  const { id } = parseStream(cause.stream);
  switch (event.type) {
    case 'SubscriberChanged':
      return event.quiet ? undefined : id;
    case 'ConsentGiven':
      return event.via === 'import' ? undefined : id;
    case 'ConsentWithdrawn':
    case 'SignUpConfirmed':
    case 'SubscriberAbsorbed':
    case 'SubscriberErased':
      return id;
    // Their answer may have come while this wait for it was being decided.
    case 'EnrolmentMoved':
      return event.place.status === 'arriving' && event.place.dueAt > 0 ? parseEnrolmentId(id).subscriberId : undefined;
    default:
      return undefined;
  }
}

/** An unsubscribe ends what had begun before it, even if the person has subscribed again since. */
function withdraws({ event: stored }: RecordedEvent, sequence: SequenceRow, enteredAt: number): boolean {
  const event = stored as SubscriberEvent;
  return event.type === 'ConsentWithdrawn' && event.at >= enteredAt && categoriesIn(sequence).includes(event.category);
}

/** Whether the person has another place in this sequence, under another of their ids, which goes on instead. */
function isSpare(row: EnrolmentRow, sequence: SequenceRow, person: SubscriberRow, rows: EnrolmentRow[]): boolean {
  if (row.entry !== '' || !person.absorbed) return false;
  const ids = allIdsOf(person);
  const places = rows.filter(
    ({ sequenceId, entry, subscriberId }) => sequenceId === sequence.id && entry === '' && ids.includes(subscriberId),
  );
  return placeToKeep(sequence, places) !== row;
}

/** Looks again at the enrolments of everyone whom these events are about. Safe to repeat. */
export async function review(
  app: App,
  sequences: readonly SequenceRow[],
  causes: readonly RecordedEvent[],
): Promise<void> {
  const news = new Map<string, RecordedEvent[]>();
  for (const cause of causes) {
    const id = subjectOf(cause);
    if (id !== undefined) news.set(id, [...(news.get(id) ?? []), cause]);
  }
  if (news.size === 0) return;
  const found = await readWhole(app, async () => {
    const people = [...(await getPeople(app, [...news.keys()])).values()];
    const owners = new Map(people.flatMap((person) => allIdsOf(person).map((id) => [id, person])));
    const rows = (await enrolmentsOf(app.documents, [...owners.keys()])).filter(isUnderWay);
    const exits = rows.length > 0 ? sequences.map(({ exitWhen }) => exitWhen) : [];
    return { owners, rows, circumstancesOf: await readCircumstances(app, exits, people) };
  });

  const reviews = found.rows.flatMap((row) => {
    const [person, sequence] = [found.owners.get(row.subscriberId), sequences.find(({ id }) => id === row.sequenceId)];
    const theirs = news.get(person?.id ?? '') ?? [];
    const cause = theirs.at(-1);
    if (!person || !sequence || !cause) return [];
    const given = found.circumstancesOf(person);
    const decide = (state: typeof enrolment.initial): ReturnType<typeof leave> => {
      if (theirs.some((each) => withdraws(each, sequence, row.enteredAt)))
        return leave(state, 'unsubscribed', given.now);
      if (isSpare(row, sequence, person, found.rows)) return leave(state, 'merged', given.now);
      const event = state && isUnderWay(state) ? afterNews(sequence, state, given) : undefined;
      return event ? emit(event) : emit();
    };
    return execute(causedBy(app, cause), enrolment, row.id, decide, { state: row, revision: row.revision });
  });
  await allEnded(reviews);
}
