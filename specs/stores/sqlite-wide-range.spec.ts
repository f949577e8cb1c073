import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { openSqliteStores } from '../../adapters/outbound/sqlite/stores.js';
import { matches } from '../../projections/filter.js';
import { sortable } from '../../projections/page.js';
import { tempDir } from '../support/app.js';

describe('a range over a multi-valued field with very many matches, on SQLite', () => {
  it('gives the same pages as a narrow one would', async () => {
    const dir = tempDir();
    const { documents, close } = openSqliteStores(dir);
    const collection = {
      name: 'wide',
      fields: { order: 'string', lists: 'strings', terms: 'strings' },
      indexes: [['order'], ['lists', 'order'], ['terms', 'order']],
    } as const;
    const rows = Array.from({ length: 16_000 }, (_, n) => ({
      id: `r${n}`,
      order: sortable(n),
      lists: [`l${n % 2}`],
      terms: ['a', `n\u001f${n % 3}`, 'z'],
    }));
    const from = { source: 'spec', epoch: 'one', position: '' };
    try {
      await documents.reset(from);
      await documents.write({ from, to: '1', puts: rows.map((row) => ({ collection, row, version: '1' })) });
      for (const scope of [[], [{ field: 'lists', eq: 'l1' }]]) {
        const where = [...scope, { field: 'terms', gte: 'n\u001f1', lte: 'n\u001f2' }];
        const expected = rows
          .slice(101)
          .filter((row) => matches(row, where))
          .slice(0, 50);
        assert.deepEqual(
          await documents.find(collection, { where, orderBy: 'order', after: sortable(100), limit: 50 }),
          expected,
        );
      }
    } finally {
      await close();
      rmSync(dir, { recursive: true });
    }
  });
});
