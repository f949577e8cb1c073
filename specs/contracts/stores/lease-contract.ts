import assert from 'node:assert/strict';
import type { LeaseStore } from '../../../application/ports/lease-store.js';
import { until } from '../../support/until.js';
import { eachWith, type OpenStores } from './stores-under-test.js';

const long = 600_000;

export function leaseContract(name: string, open: OpenStores) {
  describe(`${name}: the lease contract`, () => {
    let ours: LeaseStore;
    let theirs: LeaseStore;
    let setClockBack: (ms: number) => Promise<unknown>;
    eachWith(
      open,
      'leases',
      (one, other, opened) => ([ours, theirs, setClockBack] = [one, other, opened.setClockBack!]),
    );

    it('gives a free lease to one holder, and tells others who has it', async () => {
      assert.equal(await theirs.inspect('lane'), undefined);
      assert.equal(await ours.acquire('lane', '$a', long, '$note'), true);
      assert.equal(await theirs.acquire('lane', 'b', 1, 'mine'), false);
      assert.deepEqual(await theirs.inspect('lane'), { holder: '$a', note: '$note' });
      assert.equal(await theirs.acquire('another lane', 'b', long, ''), true);
    });

    it('takes a new note and a new expiry with each renewal', async () => {
      await ours.acquire('lane', 'a', long, 'starting');
      assert.equal(await ours.acquire('lane', 'a', long, 'sending'), true);
      assert.equal((await theirs.inspect('lane'))?.note, 'sending');
      await ours.acquire('lane', 'a', 1, 'leaving');
      await until(async () => (await theirs.inspect('lane')) === undefined);
    });

    it('passes an expired lease on, after which its old holder can neither renew nor release it', async () => {
      await ours.acquire('lane', 'a', 30, '');
      await until(() => theirs.acquire('lane', 'b', long, ''));
      assert.equal(await ours.acquire('lane', 'a', long, ''), false);
      await ours.release('lane', 'a');
      assert.equal((await ours.inspect('lane'))?.holder, 'b');
    });

    it("passes a dead holder's lease on within its term, after the clock was set back", async () => {
      await ours.acquire('lane', 'a', 200, '');
      await setClockBack(long);
      assert.equal(await theirs.inspect('lane'), undefined);
      await until(() => theirs.acquire('lane', 'b', long, ''));
    });

    it('cuts every lease to its term when one is refused, after the clock was set back', async () => {
      for (const name of ['projector', 'webhooks']) await ours.acquire(name, 'a', long, '');
      await setClockBack(10 * long);
      assert.equal(await theirs.inspect('webhooks'), undefined);
      assert.equal(await theirs.acquire('projector', 'b', long, ''), false);
      assert.equal((await theirs.inspect('webhooks'))?.holder, 'a');
    });

    it("leaves a live holder's lease with it when the clock is set back", async () => {
      await ours.acquire('lane', 'a', long, '');
      await setClockBack(10 * long);
      assert.equal(await theirs.acquire('lane', 'b', 1, ''), false);
      assert.equal((await theirs.inspect('lane'))?.holder, 'a');
      assert.equal(await ours.acquire('lane', 'a', long, ''), true);
    });

    it('frees a released lease at once', async () => {
      await ours.acquire('lane', 'a', long, '');
      await ours.release('lane', 'a');
      await ours.release('lane', 'a');
      assert.equal(await theirs.acquire('lane', 'b', long, ''), true);
    });

    it('lets exactly one of many racing holders win', async () => {
      const holders = [...'abcdefgh'];
      const won = await Promise.all(
        holders.map((holder, n) => (n % 2 ? ours : theirs).acquire('lane', holder, long, '')),
      );
      assert.deepEqual(
        holders.filter((_, n) => won[n]),
        [(await ours.inspect('lane'))?.holder],
      );
    });
  });
}
