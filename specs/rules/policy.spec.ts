import assert from 'node:assert/strict';
import { changePolicy, defaultPolicy, policy } from '../../domain/policy/policy.js';

const after = (...wanted) =>
  wanted.reduce((state, changes) => changePolicy(state, changes, 0).value.reduce(policy.evolve, state), defaultPolicy);
const cap = { messages: 2, hours: 24 };

describe('changing the policy', () => {
  it('keeps what is left out, inside leaders too', () => {
    assert.deepEqual(after({ cap, leaders: { approval: true } }, { leaders: { perDay: 3 } }), {
      cap,
      quietHours: null,
      leaders: { approval: true, perDay: 3 },
      replies: 'inbox',
    });
  });

  it('turns a rule off with null', () => {
    const off = after({ cap, leaders: { approval: true, perDay: 3 } }, { cap: null, leaders: null, replies: null });
    assert.deepEqual(off, { ...defaultPolicy, replies: 'off' });
  });

  it('is safe to repeat', () => assert.deepEqual(changePolicy(after({ cap }), { cap }, 0).value, []));

  it('refuses quiet hours that begin and end together', () => {
    const { refusal } = changePolicy(defaultPolicy, { quietHours: { from: '09:00', to: '09:00' } }, 0);
    assert.equal(refusal.code, 'quiet-hours-empty');
  });
});
