import assert from 'node:assert/strict';
import { sharingTail } from '../../../adapters/outbound/eventstoredb/shared-tail.js';
import { simulate } from '../../simulation/world.js';

describe('followers of EventStoreDB', () => {
  it('share one subscription, which a slow one leaves and joins again without missing an event', () =>
    simulate(async ({ clock, stores: { log } }) => {
      let open = 0;
      const subscribe = sharingTail(async function* (after, signal) {
        open++;
        try {
          yield* log.subscribe(after, signal);
        } finally {
          open--;
        }
      });
      const stopping = new AbortController();
      const seen = [0, 10, 60_000].map((firstRestMs) => {
        const revisions: number[] = [];
        void (async () => {
          for await (const batch of subscribe('', stopping.signal)) {
            if (revisions.length === 0) await clock.sleep(firstRestMs);
            revisions.push(...batch.map(({ revision }) => revision));
          }
        })();
        return revisions;
      });
      for (let revision = -1; revision < 7999; revision += 500) {
        await log.append('a', revision, Array(500).fill({ id: 'id', event: { type: 'Happened' } }));
        await clock.sleep(100);
      }
      assert.deepEqual([open, seen.map(({ length }) => length)], [1, [8000, 8000, 0]]);
      await clock.sleep(60_000);
      const all = Array.from({ length: 8000 }, (_, revision) => revision);
      assert.deepEqual([open, seen], [1, [all, all, all]]);
      stopping.abort();
      await clock.sleep(1);
      assert.equal(open, 0);
    }));
});
