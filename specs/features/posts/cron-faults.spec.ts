import assert from 'node:assert/strict';
import { checkRepeat } from '../../../application/posts/calendar.js';

describe('a cron rule with the wrong number of fields', () => {
  it('is asked for five, and offered no other count', () => {
    for (const cron of ['x', '* * * *', '* * * * * *', '* * * * * * * *']) {
      const checked = checkRepeat({ cron, timezone: 'UTC' });
      const message = checked.ok ? '' : checked.refusal.message;
      assert.match(message, /expected five fields/);
      assert.doesNotMatch(message, /six|seven/);
    }
  });
});
