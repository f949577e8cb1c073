import assert from 'node:assert/strict';
import { hasEngaged } from '../../projections/audiences/engagement.js';
import type { LedgerRow } from '../../projections/delivery/ledger.js';

describe('having received a broadcast', () => {
  const cases: [string, Partial<LedgerRow>[], received: boolean, missed: boolean][] = [
    ['a sent copy', [{ status: 'sent' }], true, false],
    ['a copy that bounced', [{ status: 'sent', bounce: 'dead' }], false, true],
    ['a failed copy', [{ status: 'failed' }], false, true],
    ['no copy', [], false, true],
    ['a copy in doubt', [{ status: 'unknown' }], false, false],
    ['a skipped copy beside a sent one, after a merge', [{ status: 'skipped' }, { status: 'sent' }], true, false],
  ];
  for (const [name, copies, ...expected] of cases) {
    it(`is decided for ${name}`, () => {
      const answers = [true, false].map((received) =>
        hasEngaged({ broadcastId: 'b', received }, copies as LedgerRow[]),
      );
      assert.deepEqual(answers, expected);
    });
  }
});
