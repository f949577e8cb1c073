import assert from 'node:assert/strict';
import { openMongoStores } from '../../adapters/outbound/mongodb/stores.js';
import { sortable } from '../../projections/kernel/page.js';
import { subscriberRow } from '../../projections/people/subscriber-projection.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import { table, target, timed, withBench } from './harness.js';
import { listedHeader, listedRow, peopleRequests, timeRequest } from './screens.js';

/** Enough for every combination of a stage, a month and a list in `listedRow`. */
const cycle = 9 * 11 * 10;
const batchRows = 1000;

/** The row that importing `listedRow(n)` would give. */
function rowOf(n: number, imported: Map<string, SubscriberRow>) {
  const like = imported.get(`u-${((n - 1) % cycle) + 1}`)!;
  return subscriberRow(`u-${n}`, {
    ...like,
    name: `Person ${n}`,
    telegramId: 10_000 + n,
    joinKey: n <= cycle ? like.joinKey : `${sortable(Date.now(), 13)}${sortable(n, 9)}${like.joinKey.slice(-10)}`,
    fields: { city: `City ${n % 50}`, score: String(n % 997) },
  });
}

/** Through the store's own `write`, with its indexes and totals, but past the log, which no count reads. */
async function loadRest(url: string, people: number) {
  const { documents, close } = openMongoStores(url);
  try {
    const imported = await documents.getMany(
      subscribers,
      Array.from({ length: cycle }, (_, n) => `u-${n + 1}`),
    );
    assert.deepEqual(rowOf(777, imported).terms, imported.get('u-777')?.terms);
    const from = (await documents.checkpoint())!;
    for (let first = cycle + 1; first <= people; first += batchRows) {
      const rows = Array.from({ length: Math.min(batchRows, people + 1 - first) }, (_, n) =>
        rowOf(first + n, imported),
      );
      const puts = rows.map((row) => ({ collection: subscribers, row, version: from.position }));
      assert.ok(await documents.write({ from, to: from.position, puts }));
    }
  } finally {
    await close();
  }
}

/** The counts of people that `scale` times on SQLite. VESTNIK_BENCH_PEOPLE says how many there are. */
export async function benchmark() {
  const people = Number(process.env.VESTNIK_BENCH_PEOPLE ?? 1_000_000);
  if (!(people >= cycle)) throw new Error(`VESTNIK_BENCH_PEOPLE must be ${cycle} or more`);
  await withBench('MongoDB, SQLite log', {}, { TELEGRAM_UPDATES: 'off' }, async (bench) => {
    await bench.run(['import', '-'], listedHeader + Array.from({ length: cycle }, (_, n) => listedRow(n + 1)).join(''));
    const loading = await timed(() => loadRest(bench.env.MONGODB_URL!, people));
    const service = await bench.serve();
    assert.equal((await service.ok(...peopleRequests['Count: everyone'])).matching, people);

    const rows = [];
    for (const [name, request] of Object.entries(peopleRequests)) {
      if (!/^(Count|Funnel|Overview)|counts$/.test(name)) continue;
      const { ms } = await timeRequest(service, request);
      rows.push([name, `${Math.round(ms)} ms`, target('200 ms', ms <= 200)]);
    }
    table([`${people.toLocaleString('en')} people on MongoDB`, 'Median of five', 'Target'], rows);
    console.log(`\nThe rows were loaded in ${Math.round(loading.ms / 1000)} s.`);
  });
}
