import assert from 'node:assert/strict';
import {
  cancelBroadcast,
  changeBroadcast,
  pauseBroadcast,
  resumeBroadcast,
  sendDraft,
} from '../../../application/broadcasts/commands.js';
import { setConsent } from '../../../application/people/commands.js';
import { operator } from '../../../domain/access/actor.js';
import { addressOf, simulate, value } from '../../simulation/world.js';

describe('a broadcast being sent', () => {
  it('reaches whoever matches at the cut-off, once, and skips whoever no longer qualifies', () =>
    simulate(async (world) => {
      world.startNode();
      await world.addPeople(1, 1, { leaderId: 'other' });
      await world.addPeople(100, 2);
      const id = await world.broadcast();
      await world.afterSends(10);
      await world.save('u-1', { magnetParentId: 'lead' });
      await world.addPeople(101, 101);
      await world.save('u-60', { leaderId: 'other' });
      await setConsent(world.app, operator, 'u-70', 'marketing', false);
      assert.deepEqual((await world.reaches(id, 'done')).stats, {
        total: 101,
        sent: 99,
        failed: 0,
        skipped: 2,
        unknown: 0,
        pending: 0,
      });
      assert.deepEqual(
        ['u-1', 'u-101', 'u-60', 'u-70'].map((person) => world.provider.copies(addressOf(person))),
        [1, 1, 0, 0],
      );
      const ledger = await world.ledger(id);
      assert.deepEqual(
        [ledger.get('u-60')?.reason?.code, ledger.get('u-70')?.reason?.code],
        ['left-audience', 'consent-withdrawn'],
      );
    }, 250));

  it('plans nobody twice while the read models lack its latest plan', () =>
    simulate(async (world) => {
      world.startNode();
      await world.addPeople(7, 1, { lists: ['a', 'b'] });
      const { write } = world.stores.documents;
      world.stores.documents.write = (...batch) => world.clock.sleep(150).then(() => write(...batch));
      await world.reaches(await world.broadcast({ audience: { lists: ['a', 'b'] } }), 'done');
      assert.equal(world.provider.received().length, 7);
    }));

  it('sends once to someone on several of its lists', () =>
    simulate(async (world) => {
      world.startNode();
      await world.addPeople(10, 1, { lists: ['a'] });
      await world.addPeople(20, 11, { lists: ['a', 'b'] });
      await world.addPeople(30, 21, { lists: ['b'] });
      await world.addPeople(35, 31, { lists: ['c'] });
      assert.equal(
        (await world.reaches(await world.broadcast({ audience: { lists: ['a', 'b'] } }), 'done')).stats.total,
        30,
      );
      assert.equal(world.provider.requests.length, 30);
    }));

  it('needs a yes only for marketing', () =>
    simulate(async (world) => {
      world.startNode();
      await world.addPeople(3, 1, { optinMarketing: undefined });
      assert.equal((await world.reaches(await world.broadcast(), 'done')).stats.total, 0);
      assert.equal((await world.reaches(await world.broadcast({ category: 'urgent' }), 'done')).stats.sent, 3);
    }));

  it('stops within a second of a pause, and goes on where it was', () =>
    simulate(async (world) => {
      world.startNode();
      await world.addPeople(100);
      const id = await world.broadcast();
      await world.afterSends(20);
      await pauseBroadcast(world.app, operator, id);
      const pausedAt = world.clock.elapsed();
      await world.clock.sleep(30_000);
      assert.ok(world.provider.requests.at(-1)!.at < pausedAt + 1000);
      const { sent, pending } = (await world.view(id)).stats;
      assert.deepEqual([sent, pending], [world.provider.requests.length, 100 - sent]);
      await resumeBroadcast(world.app, operator, id);
      await world.reaches(id, 'done');
      assert.equal(world.provider.requests.length, 100);
    }));

  it('skips the rest when cancelled, keeps the real outcomes, and writes no rows for the unplanned', () =>
    simulate(async (world) => {
      world.startNode();
      await world.addPeople(100);
      const id = await world.broadcast();
      await world.afterSends(20);
      await cancelBroadcast(world.app, operator, id);
      await world.clock.sleep(3000);
      const sent = world.provider.requests.length;
      assert.deepEqual((await world.view(id)).stats, {
        total: 100,
        sent,
        failed: 0,
        skipped: 100 - sent,
        unknown: 0,
        pending: 0,
      });
      const rows = [...(await world.ledger(id)).values()];
      assert.ok(rows.length < 50 && rows.every(({ status }) => status === 'sent' || status === 'skipped'));
    }));

  it('waits for its time, can be moved, and goes out after downtime', () =>
    simulate(async (world) => {
      const node = world.startNode();
      await world.addPeople(5);
      const id = await world.broadcast({ sendAt: world.clock.now() + 10_000 });
      await changeBroadcast(world.app, operator, id, { sendAt: world.clock.now() + 60_000 });
      await world.clock.sleep(59_000);
      assert.equal((await world.view(id)).status, 'scheduled');
      await node.stop();
      await world.clock.sleep(3_600_000);
      assert.equal(world.provider.requests.length, 0);
      world.startNode();
      assert.equal((await world.reaches(id, 'done')).stats.sent, 5);
    }));

  it('stays a draft until it is sent', () =>
    simulate(async (world) => {
      world.startNode();
      await world.addPeople(5);
      const id = await world.broadcast({ draft: true, audience: { leaderId: 'nobody' } });
      await world.clock.sleep(5000);
      value(await changeBroadcast(world.app, operator, id, { audience: { everyone: true } }));
      assert.equal(world.provider.requests.length, 0);
      value(await sendDraft(world.app, operator, id));
      assert.equal((await world.reaches(id, 'done')).stats.sent, 5);
    }));

  it('fails with the cause of an unexpected exception, and blocks no other', () =>
    simulate(async (world) => {
      const prepare =
        (kind) =>
        (job, ...rest) =>
          job.priority > 0 ? Promise.reject(new Error('boom')) : kind.prepare(job, ...rest);
      world.startNode({ wrapKind: (kind) => ({ ...kind, prepare: prepare(kind) }) });
      await world.addPeople(10);
      const [broken, sound] = [await world.broadcast({ priority: 1 }), await world.broadcast()];
      assert.deepEqual((await world.reaches(broken, 'failed')).cause, { code: 'unexpected-error', detail: 'boom' });
      assert.equal((await world.reaches(sound, 'done')).stats.sent, 10);
    }));

  it('waits while the read models lag, since consent may have changed', () =>
    simulate(async (world) => {
      const projector = world.startNode({ roles: ['projector'] });
      world.startNode({ roles: ['sender'] });
      await world.addPeople(200);
      const id = await world.broadcast();
      await world.afterSends(10);
      const frozenAt = world.clock.elapsed();
      const thawed = projector.freeze(20_000);
      await setConsent(world.app, operator, 'u-60', 'marketing', false);
      await thawed;
      assert.ok(world.provider.requests.at(-1)!.at < frozenAt + 1200);
      assert.equal((await world.reaches(id, 'done')).stats.sent, 199);
      assert.equal(world.provider.copies(addressOf('u-60')), 0);
    }, 250));

  it('has one repeat at most after a crash when one message is in flight at a time', () =>
    simulate(async (world) => {
      const node = world.startNode({ maxInFlight: 1 });
      await world.addPeople(30);
      const id = await world.broadcast();
      await world.afterSends(10);
      node.crash();
      world.startNode({ maxInFlight: 1 });
      await world.reaches(id, 'done');
      assert.equal(world.provider.requests.length, 31);
    }));

  it('is carried on by a standby within 15 s, and a holder that wakes starts no further send', () =>
    simulate(async (world) => {
      let startedByFirst = 0;
      const perform = (dispatch) => (startedByFirst++, world.provider.channel.perform(dispatch));
      const first = world.startNode({ channel: { ...world.provider.channel, perform } });
      await world.addPeople(600);
      world.startNode();
      const id = await world.broadcast();
      await world.afterSends(20);
      const [frozenAt, before] = [world.clock.elapsed(), startedByFirst];
      void first.freeze(20_000);
      await world.afterSends(40);
      assert.ok(world.clock.elapsed() - frozenAt < 15_000);
      assert.equal((await world.reaches(id, 'done')).stats.sent, 600);
      assert.equal(startedByFirst, before);
    }, 50));
});
