import assert from 'node:assert/strict';
import { maxClockSkewMs } from '../../application/ports/clock.js';
import { freeFrom } from './check-limits.js';
import { maxClockErrorMs } from './history.js';
import type { Limiting } from './limits.js';
import type { Arrival } from './outside.js';
import type { Person } from './people.js';
import type { Stage } from './stage.js';
import { eventsOf, type Work } from './work.js';

/** The time that the sender has to notice that something can go, and to get it out. */
const noticeMs = 700;
const chatMs = 1015;
/** After a fault, the lease may have to end, and then a new driver must start. */
const recoveryMs = 11_000;
/** A standby asks for a free lease twice a second. */
const takeOverMs = 500;
/** The sender's own bookkeeping, which cannot be what a message was waiting for. */
const bookkeeping = ['BroadcastStarted', 'PublicationClaimed', 'TargetsPlanned', 'AttemptsStarted', 'JobDeferred'];

const isDoubt = (arrival?: Arrival) => arrival?.answer === 'reply-lost' || arrival?.answer === 'request-lost';
const latest = (times: number[]) => Math.max(-Infinity, ...times);

/**
 * Judges in hindsight. Each message that left could have gone from the moment that the last thing in its way had
 * passed. From then on its lane must not have stood idle, nor sent anything of a lower priority.
 */
export function checkScheduling(stage: Stage, works: Work[], people: Person[], limits?: Limiting) {
  const workOf = ({ job }: Arrival) => works.find(({ id }) => id === job)!;
  for (const arrival of stage.outside.arrivals) {
    const work = workOf(arrival);
    if (!arrival.type.endsWith('-send') || work.step.do === 'series') continue;
    const earlier = stage.outside.arrivals.filter(
      ({ lane, leftAt }) => lane === arrival.lane && leftAt < arrival.leftAt,
    );
    const person = people.find(({ addresses }) => addresses[work.channel] === arrival.address);
    const from = Math.max(
      readyFrom(stage, works, person, work, arrival, earlier),
      limits ? freeFrom(stage, limits, person!, work, arrival.leftAt) : -Infinity,
    );
    if (from + noticeMs >= arrival.leftAt) continue;
    stage.reached.add('outcome: a message waited for its turn');
    const slowed = earlier.some(({ answer }) => answer === 'slow-down');
    const intervalMs = chatMs / (slowed ? 1 : stage.history.rate);
    // With few in flight, as also after any trouble, the next one waits for an answer.
    const careful = stage.history.maxInFlight !== null || earlier.some(({ answer }) => answer !== 'delivered');
    const slackMs = noticeMs + (careful ? stage.history.roundTripMs : 0);
    const level = levelOf(stage, work, arrival.leftAt);

    for (const [place, next] of [...earlier, arrival].entries()) {
      const previous = earlier[place - 1];
      const allowedMs = slackMs + ((previous?.weight ?? 0) + next.weight - 1) * intervalMs;
      const idleMs = next.leftAt - Math.max(from, previous?.leftAt ?? from);
      assert.ok(idleMs <= allowedMs, `the lane was idle while ${work.id} could go`);
      const competes = next.type.endsWith('-send') && next.paid === arrival.paid && next.leftAt > from + allowedMs;
      const lower = competes && levelOf(stage, workOf(next), Infinity, Math.max) < level;
      assert.ok(!lower, `a lower priority went ahead of ${work.id}`);
    }
  }
}

/** A broadcast's priority as of `at`, or what `pick` makes of all that it has had. Everything else ranks above them. */
function levelOf(stage: Stage, work: Work, at: number, pick = (...all: number[]) => all.at(-1)!) {
  if (work.step.do !== 'broadcast') return Infinity;
  const told = eventsOf(stage, work).filter((recorded) => recorded.at <= at);
  return pick(...told.flatMap(({ event }) => (event['spec'] ?? event['changes'])?.priority ?? []));
}

function readyFrom(
  stage: Stage,
  works: Work[],
  person: Person | undefined,
  work: Work,
  arrival: Arrival,
  earlier: Arrival[],
) {
  const { address, lane, leftAt } = arrival;
  const before = (some: Stage['events']) => some.filter(({ at }) => at <= leftAt);
  // Someone who came back may have to wait for the cut-off, and one whom the relay hangs up on stands back.
  const changed = stage.events.some(({ stream, at }) => stream === `subscriber-${person?.id}` && at >= work.askedAt);
  if (changed || earlier.some((other) => other.address === address && other.answer === 'not-sent')) return Infinity;

  const faults = stage.mishaps.filter(({ from }) => from <= leftAt).map(({ from, to }) => (to < Infinity ? to : from));
  let recovered = latest(faults) + recoveryMs;
  // A dead holder's lease gets a whole term again when the clock is set back.
  for (const { at } of stage.clockSteps) if (at <= recovered) recovered = Math.max(recovered, at + recoveryMs);
  const calm = latest([recovered, ...stage.upsets.filter(({ from }) => from <= leftAt).map(({ to }) => to)]);
  const own = before(eventsOf(stage, work)).filter(
    ({ event }) => !bookkeeping.includes(event.type) && (!person || (event['target'] ?? person.id) === person.id),
  );
  const handovers = stage.handovers.filter((each) => each.lane === lane && each.from <= leftAt);
  const takenOver = latest(handovers.map(({ to }) => to + takeOverMs));
  // A new driver whose clock was set back takes a wait from its start.
  const newDriver = stage.clockSteps.length > 0 ? Math.max(calm, takenOver) : calm;
  // A new driver's clock may be behind the last one's. Since it may also be ahead, an imposed wait gets that much added.
  const skewMs = (imposed: boolean) => 2 * maxClockErrorMs + (imposed && handovers.length > 0 ? maxClockSkewMs : 0);
  const waits = own.map(({ event, at }) =>
    event['notBefore']
      ? Math.max(at, newDriver) + event['notBefore'] - event['at'] + skewMs(event.type === 'AttemptRefused')
      : at,
  );
  const inSameLine = ({ step, to, channel }: Work) =>
    channel === 'telegram' && ('chat' in step ? step.chat === work.step['chat'] : to !== undefined && to === work.to);
  const line = works.filter((other) => other !== work && other.lane === lane && inSameLine(other));
  return latest([
    calm,
    takenOver,
    ...waits,
    timeFor(stage, work, leftAt),
    ...line.flatMap((other) => before(eventsOf(stage, other))).map(({ at }) => at),
    ...earlier.map((other, place) => {
      // The lane probes after an outage, and nobody outside can tell when that ended.
      const reached = earlier.slice(0, place + 1).filter(({ answer }) => answer !== 'not-sent');
      const doubts = [1, 2, 3].every((back) => isDoubt(reached.at(-back)));
      if (other.answer === 'not-sent' || doubts)
        return earlier.find((next) => next.leftAt > other.heardAt)?.leftAt ?? Infinity;
      if (other.answer === 'slow-down') return Math.max(other.heardAt, newDriver) + 1250 + skewMs(true);
      if (other.answer === 'moved') return other.heardAt + 1000;
      return work.channel === 'telegram' && other.address === address ? other.leftAt + chatMs : -Infinity;
    }),
  ]);
}

/** A time that was asked for comes later by as much as the clock is set back before the work has begun. */
function timeFor(stage: Stage, work: Work, leftAt: number) {
  const told = eventsOf(stage, work).filter(({ at }) => at <= leftAt);
  const retriedAt = told.findLast(({ event }) => event.type === 'PublicationRetried')?.at ?? -Infinity;
  const begun = told.find(({ event, at }) => event.type === 'AttemptsStarted' && at > retriedAt);
  const steps = stage.clockSteps.filter(({ at }) => at >= work.askedAt && at <= (begun?.at ?? leftAt));
  return Math.max(work.dueAt, retriedAt) + 2 * maxClockErrorMs + steps.reduce((sum, { ms }) => sum + ms, 0);
}
