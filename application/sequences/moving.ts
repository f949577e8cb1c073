import type { MessageData } from '../../domain/content/message-data.js';
import { fillText, valuesOf } from '../../domain/content/template-text.js';
import { emit } from '../../domain/kernel/aggregate.js';
import { nextMove } from '../../domain/sequences/course.js';
import { enrolment } from '../../domain/sequences/enrolment.js';
import { isRunning } from '../../domain/sequences/sequence.js';
import type { Changes } from '../../domain/sequences/step.js';
import { erasedRow } from '../../projections/people/subscriber-projection.js';
import { type EnrolmentRow, firstIn } from '../../projections/sequences/enrolments.js';
import { sequences } from '../../projections/sequences/sequences.js';
import { amend } from '../people/commands.js';
import { getPeople } from '../people/same-person.js';
import { allEnded } from '../runtime/all-ended.js';
import type { App } from '../runtime/app.js';
import type { Lease } from '../runtime/lease.js';
import { readWhole } from '../runtime/read-whole.js';
import { execute } from '../runtime/streams.js';
import { readCircumstances, readData } from './reading.js';

/** The person's own wishes stand, so they are not put back on a list that they left. */
async function change(app: App, row: EnrolmentRow, changes: Changes, data: MessageData | undefined): Promise<void> {
  const { fields = {}, lists = [], removeLists = [], funnelStage } = changes;
  const changed = await amend(app, row.subscriberId, (person) => {
    const fill = valuesOf({ ...person, data });
    const filled = Object.entries(fields).map(
      ([name, value]) => [name, typeof value === 'string' ? fillText(value, fill) : value] as const,
    );
    const kept = [...person.lists, ...lists].filter((list) => !removeLists.includes(list));
    return { profile: { fields: Object.fromEntries(filled), lists: kept, funnelStage } };
  });
  if (changed.ok) return;
  const { sequenceId, subscriberId } = row;
  app.logger.warn({ sequenceId, subscriberId, code: changed.refusal.code }, 'a step could not change a subscriber');
}

/** Takes a chunk of those who are due one move further. */
export async function moveDue(app: App, lease: Lease, sequenceId: string): Promise<void> {
  const found = await readWhole(app, async () => {
    const sequence = await app.documents.get(sequences, sequenceId);
    if (!sequence || !isRunning(sequence)) return undefined;
    const due = await firstIn(app.documents, sequenceId, app.tuning.chunkSize, app.clock.now());
    const people = await getPeople(app, [...new Set(due.map(({ subscriberId }) => subscriberId))]);
    const segments = [sequence.exitWhen, ...sequence.steps.map((step) => step.if)];
    const circumstancesOf = await readCircumstances(app, segments, [...people.values()]);
    const data = await readData(app, sequence.steps.some((step) => 'set' in step) ? due : []);
    return { sequence, due, people, circumstancesOf, data };
  });
  if (!found || !lease.held()) return;

  const { sequence, due, people, circumstancesOf, data } = found;
  const moves = due.map(async (row) => {
    const person = people.get(row.subscriberId) ?? erasedRow(row.subscriberId, '');
    const { changes, event } = nextMove(sequence, row, circumstancesOf(person), row.sentAt);
    if (changes) await change(app, row, changes, data[row.customEventId ?? '']);
    // Whatever else has happened to the enrolment meanwhile comes first. If it is still due, the next pass decides anew.
    const known = { state: row, revision: row.revision };
    await execute(app, enrolment, row.id, (state) => (state === row ? emit(event) : emit()), known);
  });
  await allEnded(moves);
}
