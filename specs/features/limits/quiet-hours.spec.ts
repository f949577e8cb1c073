import assert from 'node:assert/strict';
import { cancelBroadcast } from '../../../application/broadcasts/commands.js';
import { zoneChangesReactor } from '../../../application/delivery/limits/zone-changes.js';
import { runReactor } from '../../../application/operations/reactors.js';
import { operator } from '../../../domain/access/actor.js';
import { simulate, type World } from '../../simulation/world.js';
import { kamchatka, moscow, setPolicy, single, textsOf, timesOf } from './support.js';

/** Kamchatka sleeps for the story's first two minutes, and nobody else does. */
const quietHours = { from: '20:00', to: '21:02' };

async function withSleepers(world: World, awake: number, asleep: number) {
  await world.addPeople(awake, 1, { timezone: moscow });
  await world.addPeople(awake + asleep, awake + 1, { timezone: kamchatka });
  await setPolicy(world, { quietHours });
  return world.startNode();
}

describe('quiet hours', () => {
  it('keep a sleeper pending, with the reason, and reach them in the morning after a takeover', () =>
    simulate(async (world) => {
      const node = await withSleepers(world, 2, 2);
      const id = await world.broadcast();
      await world.clock.sleep(20_000);
      const { status, reason } = (await world.ledger(id)).get('u-3')!;
      assert.deepEqual([status, reason, (await world.view(id)).stats.pending], ['pending', { code: 'quiet-hours' }, 2]);
      node.crash();
      world.startNode();
      assert.equal((await world.reaches(id, 'done')).stats.sent, 4);
      assert.deepEqual([timesOf(world, 'u-1'), timesOf(world, 'u-3')], [['09:00'], ['09:02']]);
      assert.equal((await world.ledger(id)).get('u-3')!.reason, null);
    }));

  it('stop a broadcast when they begin', () =>
    simulate(async (world) => {
      await world.addPeople(80);
      await setPolicy(world, { quietHours: { from: '09:01', to: '09:02' } });
      world.startNode({ rate: 1 });
      assert.equal((await world.reaches(await world.broadcast(), 'done')).stats.sent, 80);
      const minutes = new Set(Array.from({ length: 80 }, (_, n) => timesOf(world, `u-${n + 1}`)).flat());
      assert.deepEqual([...minutes], ['09:00', '09:02']);
    }));

  it("do not hold up a person's urgent message behind those that wait, which keep their order", () =>
    simulate(async (world) => {
      await withSleepers(world, 0, 1);
      for (const text of ['a', 'b', 'c', 'd']) await single(world, 'u-1', text, 'marketing');
      await single(world, 'u-1', 'code', null);
      await single(world, 'u-1', 'alarm', 'urgent');
      await world.afterSends(6);
      assert.deepEqual(textsOf(world, 'u-1'), ['code', 'alarm', 'a', 'b', 'c', 'd']);
      assert.deepEqual(timesOf(world, 'u-1').slice(1, 3), ['09:00', '09:02']);
    }));

  for (const asleep of [2, 40]) {
    it(`let ${asleep} who wait go within seconds of being turned off`, () =>
      simulate(async (world) => {
        await withSleepers(world, 0, asleep);
        await world.broadcast();
        await single(world, 'u-1', 'offer', 'marketing');
        await world.clock.sleep(10_000);
        assert.equal(world.provider.requests.length, 0);
        await setPolicy(world, { quietHours: null });
        await world.clock.sleep(4000);
        assert.equal(world.provider.received().length, asleep + 1);
      }));
  }

  it('follow a change that was made while no sender ran', () =>
    simulate(async (world) => {
      const node = await withSleepers(world, 0, 1);
      await world.broadcast();
      await world.clock.sleep(5000);
      await node.stop();
      await setPolicy(world, { quietHours: { from: '20:00', to: '21:01' } });
      world.startNode();
      await world.afterSends(1);
      assert.deepEqual(timesOf(world, 'u-1'), ['09:01']);
    }));

  it('let someone go who moves to a zone that is awake', () =>
    simulate(async (world) => {
      await withSleepers(world, 0, 2);
      void runReactor(world.app, zoneChangesReactor, new AbortController().signal);
      const id = await world.broadcast();
      await world.clock.sleep(10_000);
      await world.save('u-1', { timezone: moscow });
      await world.reaches(id, 'done');
      assert.deepEqual([timesOf(world, 'u-1'), timesOf(world, 'u-2')], [['09:00'], ['09:02']]);
    }));

  it('do not delay a cancellation', () =>
    simulate(async (world) => {
      await withSleepers(world, 0, 2);
      const id = await world.broadcast();
      await world.clock.sleep(5000);
      await cancelBroadcast(world.app, operator, id);
      await world.clock.sleep(2000);
      assert.equal((await world.ledger(id)).get('u-1')!.reason?.code, 'cancelled');
    }));
});
