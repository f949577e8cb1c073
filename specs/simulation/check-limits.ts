import assert from 'node:assert/strict';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import { maxStaleMs } from './check-work.js';
import { isLocal, maxClockErrorMs } from './history.js';
import { kamchatka, type Limiting, localAt } from './limits.js';
import type { Arrival } from './outside.js';
import type { Person } from './people.js';
import type { Stage } from './stage.js';
import type { Work } from './work.js';

/** A lane that stands idle hears of a new policy within this time. */
const policyMs = 3000;

/** Holds what each person received against the cap, quiet hours and local time. `checkWork` sees that all are reached. */
export async function checkLimits(stage: Stage, limits: Limiting, works: Work[], people: Person[]) {
  for (const person of people) {
    // A node that froze between its last check and the socket may be late by any time.
    const copies = stage.outside.arrivals.filter(
      ({ type, address, received, stalled }) =>
        type.endsWith('-send') && received && !stalled && Object.values(person.addresses).includes(address),
    );
    for (const copy of copies) {
      checkCap(limits, copy, copies);
      checkHour(
        stage,
        limits,
        person,
        works.find(({ id }) => id === copy.job)!,
        copy,
      );
    }
    for (const work of works) await checkSkip(stage, limits, person, work, works);
  }
}

function checkCap({ step, rules }: Limiting, { lane, at, leftAt }: Arrival, copies: Arrival[]) {
  if (!rules.surely(({ cap }) => cap, leftAt - maxStaleMs, leftAt)) return;
  const recent = copies.filter((other) => other.lane === lane && other.at <= at && other.at > at - step.windowMs);
  assert.ok(new Set(recent.map(({ job }) => job)).size <= step.messages, 'the cap was exceeded');
}

function checkHour(stage: Stage, { night, rules, zoneOf }: Limiting, person: Person, work: Work, copy: Arrival) {
  const { at, leftAt } = copy;
  const wasIn = (wanted: string | null) =>
    zoneOf(person).surely(({ zone }) => zone === wanted, leftAt - maxStaleMs, leftAt);
  if (isLocal(work.step) && wasIn(null)) {
    assert.ok(at >= localAt - maxClockErrorMs, 'arrived before its local time');
    stage.reached.add('limits: reached at their local time');
  }
  if (!wasIn(kamchatka) || !rules.surely(({ quiet }) => quiet, leftAt - maxStaleMs, leftAt)) return;
  const asleep = at >= night.from + setBackMs(stage) && at < night.to - maxClockErrorMs;
  assert.ok(!asleep, 'arrived in quiet hours');
  if (work.askedAt < night.to - 1000 && at >= night.to) stage.reached.add('limits: reached in the morning');
}

/** The cap skips only someone whose places are taken by copies that they may have. */
async function checkSkip({ app, reached }: Stage, limits: Limiting, person: Person, work: Work, works: Work[]) {
  const targetOf = async ({ id }: Work) => (await app.documents.get(ledger, ledgerId(id, person.id)))?.target;
  const target = await targetOf(work);
  if (target?.state !== 'skipped' || target.reason?.code !== 'frequency-cap') return;
  reached.add('limits: skipped at the cap');
  const others = await Promise.all(works.filter((other) => other !== work && other.lane === work.lane).map(targetOf));
  const taken = others.filter((other) => other && (other.state === 'sent' || other.mayHaveIt));
  const wasOn = limits.rules.may(({ cap }) => cap, work.askedAt - maxStaleMs, Infinity);
  assert.ok(wasOn && taken.length >= limits.step.messages, 'skipped for the cap, with room under it');
}

const setBackMs = ({ clockSteps }: Stage) => clockSteps.reduce((sum, { ms }) => sum + ms, 0);

/** From when no limit kept this copy waiting. Under a cap it may wait for another's answer, which is not judged. */
export function freeFrom(stage: Stage, { night, rules, zoneOf }: Limiting, person: Person, work: Work, leftAt: number) {
  if (rules.may(({ cap }) => cap, -Infinity, leftAt)) return Infinity;
  const { zone } = zoneOf(person).now();
  const waitedForMorning = zone === kamchatka && rules.may(({ quiet }) => quiet, leftAt - policyMs, leftAt);
  const changed = stage.events.findLast(({ event, at }) => event.type === 'PolicyChanged' && at <= leftAt);
  const opened = Math.max(waitedForMorning ? night.to : 0, isLocal(work.step) && zone === null ? localAt : 0);
  // The opening was noted on the first driver's clock, which was not set back, and the next reads it by the wall clock.
  const changedHands =
    stage.mishaps.length + stage.upsets.length > 0 || stage.handovers.some(({ lane }) => lane === work.lane);
  return Math.max(changed!.at + policyMs, opened + 2 * maxClockErrorMs + setBackMs(stage) * (changedHands ? 2 : 1));
}
