import assert from 'node:assert/strict';
import { withinLimits } from '../../domain/delivery/eligibility.js';
import { nextTimeOfDay } from '../../domain/kernel/wall-clock.js';
import { endAroundQuietHours } from '../../domain/policy/quiet-hours.js';

const hourMs = 3_600_000;
const at = (time: string) => Date.parse(`2027-${time}Z`);
const night = { from: '21:00', to: '09:00' };

function answer(now: string, limits: object, person = {}, message = {}) {
  const said = withinLimits(
    { timezone: null, counted: [], ...person },
    { category: 'marketing', ...message },
    { cap: null, quietHours: null, timezone: 'UTC', ...limits },
    at(now),
  );
  if ('deferUntil' in said) return `${said.reason?.code} until ${new Date(said.deferUntil).toISOString().slice(5, 19)}`;
  return 'skip' in said ? said.skip.code : 'send';
}

describe('quiet hours', () => {
  const cases: [what: string, now: string, zone: string | null, hours: object, expected: string][] = [
    ['by day', '01-11T20:59:50', null, night, 'send'],
    ['so late that it might arrive in them', '01-11T20:59:57', null, night, 'quiet-hours until 01-12T09:00:00'],
    ['after midnight', '01-11T08:59:59', null, night, 'quiet-hours until 01-11T09:00:00'],
    ['at their end', '01-11T09:00', null, night, 'send'],
    ["in the person's own zone", '01-11T10:00', 'Asia/Kamchatka', night, 'quiet-hours until 01-11T21:00:00'],
    [
      'within one day',
      '01-11T08:00',
      'Asia/Kathmandu',
      { from: '13:00', to: '15:00' },
      'quiet-hours until 01-11T09:15:00',
    ],
    ['on a night that is an hour short', '03-27T21:00', 'Europe/Berlin', night, 'quiet-hours until 03-28T07:00:00'],
    [
      'ending in a skipped hour',
      '03-28T00:00',
      'Europe/Berlin',
      { ...night, to: '02:30' },
      'quiet-hours until 03-28T01:30:00',
    ],
    ['ending in a repeated hour', '10-31T01:10', 'Europe/Berlin', { ...night, to: '02:30' }, 'send'],
    ['that the clocks jump over', '03-28T00:59:58', 'Europe/Berlin', { from: '02:30', to: '03:00' }, 'send'],
  ];
  for (const [what, now, timezone, quietHours, expected] of cases) {
    it(what, () => assert.equal(answer(now, { quietHours }, { timezone }), expected));
  }

  it('lengthen an estimate by each night that the work meets', () =>
    assert.equal(endAroundQuietHours(night, 'UTC', at('01-11T20:00'), 14 * hourMs), at('01-13T10:00')));
});

describe('the cap', () => {
  const cap = { messages: 2, hours: 24 };
  const counted = [at('01-11T10:00'), at('01-09T10:00'), at('01-11T12:00')];

  it('skips until the oldest copy that fills it has surely left the window', () =>
    assert.deepEqual(
      ['01-12T10:00:04', '01-12T10:00:05'].map((now) => answer(now, { cap }, { counted })),
      ['frequency-cap', 'send'],
    ));

  it('is judged in the morning, when there may be room', () =>
    assert.match(answer('01-11T22:00', { cap, quietHours: night }, { counted }), /^quiet-hours/));

  it('lets a step wait for room, up to a day', () => {
    const waiting = (now: string, hours: number) =>
      answer(now, { cap: { ...cap, hours } }, { counted }, { waitsForRoomSince: at('01-11T13:00') });
    assert.equal(waiting('01-11T13:00', 24), 'frequency-cap until 01-12T10:00:05');
    assert.equal(waiting('01-11T13:00', 48), 'frequency-cap until 01-12T13:00:00');
    assert.equal(waiting('01-12T13:00', 48), 'frequency-cap');
  });

  it('leaves alone, as quiet hours do, what is urgent, a report or without a category', () => {
    for (const category of ['urgent', 'report', null]) {
      assert.equal(answer('01-11T22:00', { cap, quietHours: night }, { counted }, { category }), 'send');
    }
  });
});

describe('the next time of day', () => {
  it('is tomorrow once it has come', () =>
    assert.equal(nextTimeOfDay('10:00', 'Europe/Moscow', at('01-11T07:00')), at('01-12T07:00')));
});
