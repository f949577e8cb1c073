import assert from 'node:assert/strict';
import { changeBroadcast, pauseBroadcast, resumeBroadcast } from '../../../application/broadcasts/commands.js';
import { zoneChangesReactor } from '../../../application/delivery/limits/zone-changes.js';
import { runReactor } from '../../../application/operations/reactors.js';
import { readQueue } from '../../../application/reports/queue.js';
import { operator } from '../../../domain/access/actor.js';
import { jobs } from '../../../projections/delivery/jobs.js';
import { epoch } from '../../simulation/clock.js';
import { simulate, value, type World } from '../../simulation/world.js';
import { kamchatka, moscow, setPolicy, timesOf } from './support.js';

/** Their clocks are a quarter of an hour apart: a story begins at 14:45 in the one, and 14:30 in the other. */
const [kathmandu, kolkata] = ['Asia/Kathmandu', 'Asia/Kolkata'];
const minutes = (count: number) => epoch + count * 60_000;
const follow = ({ app }: World) => void runReactor(app, zoneChangesReactor, new AbortController().signal);
const queued = async ({ app }: World) => value(await readQueue(app, operator, { limit: 1 })).items[0];

describe('local time', () => {
  it('goes zone by zone in one ledger, at once where it has passed, and once to someone who moves', () =>
    simulate(async (world) => {
      await world.addPeople(1, 1, { timezone: kamchatka });
      await world.addPeople(2, 2, { timezone: kathmandu });
      await world.addPeople(12, 3, { timezone: kolkata });
      world.startNode();
      const id = await world.broadcast({ sendAtLocal: '2027-01-11T14:46', category: 'urgent' });
      await world.clock.sleep(10_000);
      const waiting = { count: 11, reasonCode: 'local-time', nextAt: minutes(1), lastAt: minutes(16) };
      assert.deepEqual((await world.view(id)).waiting, waiting);
      await world.save('u-1', { timezone: kolkata });
      await world.clock.sleep(16 * 60_000);
      assert.equal((await world.view(id)).status, 'done');
      assert.equal((await world.ledger(id)).size, 12);
      assert.deepEqual(
        ['u-1', 'u-2', 'u-12'].map((person) => timesOf(world, person)),
        [['09:00'], ['09:01'], ['09:16']],
      );
    }, 2));

  it("stays scheduled, and can be moved, until its first zone; and takes the service's zone for those without one", () =>
    simulate(async (world) => {
      await world.addPeople(1);
      await world.save('stranger', { telegramId: 5, timezone: kamchatka, optinMarketing: true });
      world.startNode();
      const id = await world.broadcast({ sendAtLocal: '2027-01-11T10:00' });
      await world.clock.sleep(10_000);
      assert.deepEqual([(await world.view(id)).status, (await queued(world)).dueAt], ['scheduled', minutes(60)]);
      value(await changeBroadcast(world.app, operator, id, { sendAtLocal: '2027-01-11T09:01' }));
      await world.reaches(id, 'done');
      assert.deepEqual(timesOf(world, 'u-1'), ['09:01']);
    }));

  it('begins for someone who moves to where the time has passed', () =>
    simulate(async (world) => {
      await world.addPeople(2);
      world.startNode();
      follow(world);
      const id = await world.broadcast({ sendAtLocal: '2027-01-11T09:02' });
      await world.clock.sleep(10_000);
      await world.save('u-2', { timezone: moscow });
      await world.reaches(id, 'done');
      assert.deepEqual([timesOf(world, 'u-1'), timesOf(world, 'u-2')], [['09:02'], ['09:00']]);
    }));

  it('gives way to a plain time', () =>
    simulate(async (world) => {
      await world.addPeople(1);
      world.startNode();
      const id = await world.broadcast({ sendAtLocal: '2027-01-11T10:00' });
      await world.clock.sleep(5000);
      assert.equal(value(await changeBroadcast(world.app, operator, id, { sendAt: null })).sendAtLocal, null);
      await world.reaches(id, 'done');
      assert.deepEqual(timesOf(world, 'u-1'), ['09:00']);
    }));
});

describe('a large audience in quiet hours', () => {
  async function start(world: World) {
    await world.addPeople(40, 1, { timezone: kamchatka });
    await world.addPeople(43, 41);
    await setPolicy(world, { quietHours: { from: '20:00', to: '21:02' } });
    world.startNode();
    const id = await world.broadcast();
    await world.clock.sleep(10_000);
    return id;
  }

  it('is not planned until it wakes, and the report and the estimate say so', () =>
    simulate(async (world) => {
      const id = await start(world);
      const { stats, waiting } = await world.view(id);
      assert.deepEqual([stats.sent, stats.pending, (await world.ledger(id)).size], [3, 40, 3]);
      assert.deepEqual(waiting, { count: 40, reasonCode: 'quiet-hours', nextAt: minutes(2), lastAt: minutes(2) });
      assert.equal((await world.app.documents.get(jobs, id))?.resumesAt, minutes(2));
      const item = await queued(world);
      assert.deepEqual([item.waiting, Math.floor((item.estimatedFinishAt! - minutes(2)) / 1000)], [waiting, 1]);
      assert.equal((await world.reaches(id, 'done')).stats.sent, 43);
      assert.deepEqual(timesOf(world, 'u-40'), ['09:02']);
    }));

  it('is reached after a pause', () =>
    simulate(async (world) => {
      const id = await start(world);
      value(await pauseBroadcast(world.app, operator, id));
      await world.clock.sleep(2000);
      value(await resumeBroadcast(world.app, operator, id));
      assert.equal((await world.reaches(id, 'done')).stats.sent, 43);
      assert.deepEqual(timesOf(world, 'u-1'), ['09:02']);
    }));
});
