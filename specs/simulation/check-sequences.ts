import assert from 'node:assert/strict';
import { targetFor } from '../../domain/delivery/target.js';
import { stepJob } from '../../domain/sequences/step.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import { type EnrolmentRow, enrolmentsOf } from '../../projections/sequences/enrolments.js';
import { checkTarget, maxStaleMs } from './check-work.js';
import { maxClockErrorMs } from './history.js';
import type { Arrival } from './outside.js';
import type { Person, Standing } from './people.js';
import { copyName, sendingSteps, sequenceId, type Sequencing } from './sequences.js';
import type { Stage } from './stage.js';

type Story = Sequencing['story'];

const qualifies = ({ present, consents }: Standing) => present && consents;
const isOn = ({ active }: { active: boolean }) => active;
const entryOf = ({ entry, customEventId = '' }: EnrolmentRow) => (entry ? Number(customEventId.split('/')[1]) : 0);

/** Holds who entered, and what they got and when, against what the operator asked for. */
export async function checkSequence(stage: Stage, story: Story, people: Person[]) {
  const explained = new Set<Arrival>();
  for (const person of people) {
    const rows = await enrolmentsOf(stage.app.documents, [person.id]);
    const entries = rows.map(entryOf);
    assert.equal(new Set(entries).size, rows.length, 'someone entered twice');
    const invitations = story.invitations.filter((each) => (each.person ?? person) === person);
    for (const { person: invited, entry, asked, answered } of invitations) {
      // An admission passes over whoever has entered for an event, and whoever joins by a clock that is ahead.
      const owed = invited && answered < Infinity && story.on.surely(isOn, asked, answered);
      if (owed && person.standing.surely(qualifies, asked, Infinity))
        assert.ok(entries.includes(entry), 'a trigger was lost');
    }
    for (const row of rows) {
      const invited = invitations.some(
        ({ entry, asked, answered }) => entry === entryOf(row) && story.on.may(isOn, asked, answered),
      );
      assert.ok(invited, 'a surprise mailing');
      for (const send of await checkEnrolment(stage, story, person, row)) explained.add(send);
    }
  }
  assert.equal(explained.size, stage.outside.arrivals.length, 'something that nobody asked for went out');
}

async function checkEnrolment(stage: Stage, { made, on, reordered }: Story, person: Person, row: EnrolmentRow) {
  const { app, outside } = stage;
  const address = person.addresses[made.channel];
  const gone = outside.arrivals.some((each) => each.address === address && /gone|unknown-chat/.test(each.answer));
  // Those of the first cast are saved within the first 100 ms.
  const steady = person.standing.surely(qualifies, 100, Infinity);
  if (steady) assert.equal(row.status, 'finished', 'someone left a sequence for no reason');
  const all: Arrival[] = [];

  for (const step of sendingSteps) {
    const isIt = (each: { job: string; address: string }) =>
      each.job === copyName(step, entryOf(row)) && each.address === address;
    const sends = outside.arrivals.filter(isIt);
    const { target } =
      (await app.documents.get(ledger, ledgerId(stepJob(sequenceId, step), targetFor(person.id, row.entry)))) ?? {};
    if (target)
      checkTarget(stage, { step: { onUnknown: 'resend' }, resends: 0 }, target, sends, outside.copies.filter(isIt));
    else assert.equal(sends.length, 0, 'sent without a ledger row');
    if (steady && !gone && !reordered) assert.ok(target && target.state !== 'skipped', 'a step was left out');
    for (const { leftAt } of sends) {
      assert.ok(
        person.standing.may(qualifies, leftAt - maxStaleMs, leftAt),
        'sent outside the scope or against consent',
      );
      assert.ok(on.may(isOn, leftAt - maxStaleMs, leftAt), 'sent while paused or cancelled');
      // A frozen process may let an old attempt out whenever it wakes.
      for (const earlier of reordered ? [] : all.filter(({ stalled }) => !stalled)) {
        assert.ok(leftAt > earlier.leftAt, 'steps went out of order');
        assert.ok(leftAt >= earlier.leftAt + made.waitMs - 2 * maxClockErrorMs, 'a wait was cut short');
      }
    }
    all.push(...sends);
  }
  return all;
}
