import assert from 'node:assert/strict';
import { beatOf } from '../../../application/delivery/pacing/beat.js';
import { createBudget, type Stamp } from '../../../application/delivery/pacing/budget.js';
import { freshCondition } from '../../../application/delivery/pacing/lane-condition.js';

/** Sends as fast as a budget of 30 allows, over a way that takes 50 ms each way, and `lateMs` more on the way there. */
function arrivals(count: number, lateMs: (place: number) => number) {
  const budget = createBudget(() => 30);
  let underWay: { stamp: Stamp; answerAt: number }[] = [];
  const arrived: number[] = [];
  for (let now = 0; arrived.length < count; now++) {
    for (const { stamp } of underWay.filter(({ answerAt }) => answerAt <= now)) {
      stamp.roundTripMs = now - stamp.at;
      budget.answered(stamp.roundTripMs);
    }
    underWay = underWay.filter(({ answerAt }) => answerAt > now);
    if (budget.freeAt(now, 1) > now) continue;
    const [stamp, at] = [{ at: now }, now + 50 + lateMs(arrived.length)];
    budget.take(stamp, 1);
    arrived.push(at);
    underWay.push({ stamp, answerAt: at + 50 });
  }
  return arrived.sort((a, b) => a - b);
}

const shortestSecond = (arrived: number[]) => Math.min(...arrived.slice(30).map((at, place) => at - arrived[place]));

describe("a lane's budget", () => {
  it('keeps the limit where the messages arrive, when seconds of lateness end at once', () => {
    const arrived = arrivals(300, (place) => (place >= 60 && place < 180 ? 80 : 0));
    assert.ok(shortestSecond(arrived) >= 1000, `31 arrived within ${shortestSecond(arrived)} ms`);
  });

  it('loses no pace to lateness that its margin covers', () => {
    const [steady, uneven] = [arrivals(301, () => 0), arrivals(301, (place) => place % 10)];
    assert.equal(uneven.at(-1), steady.at(-1));
  });

  it('comes back to its pace on a way that has become longer', () => {
    const arrived = arrivals(3000, (place) => (place >= 60 ? 80 : 0));
    assert.equal(arrived.at(-1)! - arrived.at(-31)!, 1015);
  });
});

describe('the beat of busy lanes', () => {
  const clock = { elapsed: () => 5012 } as never;
  const lane = (lastTurnAt: number, settings = {}) =>
    ({ gate: { lastTurnAt: () => lastTurnAt }, condition: freshCondition(), ...settings }) as never;
  const [busy, idle] = [lane(5000), lane(1000)];

  it('brings three busy lanes to the same moment', () => {
    const beat = beatOf(clock, busy, [busy, busy, busy]);
    assert.deepEqual([0, 20, 39].map(beat.after), [38, 38, 88]);
  });

  it('delays nothing while fewer are busy', () => {
    assert.equal(beatOf(clock, busy, [busy, busy, idle]).after(20), 20);
  });

  it('delays nothing on a lane whose next attempt waits for the last outcome', () => {
    const careful = lane(5000, { maxInFlight: 1 });
    assert.equal(beatOf(clock, careful, [careful, busy, busy]).after(20), 20);
  });
});
