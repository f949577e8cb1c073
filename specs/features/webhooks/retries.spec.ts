import assert from 'node:assert/strict';
import { resetReadModels } from '../../../application/operations/checkpoints.js';
import { rebuild } from '../../../application/operations/rebuild.js';
import { addEndpoint } from '../../../application/webhooks/commands.js';
import { maxInFlight } from '../../../application/webhooks/flights.js';
import { getEndpoint, listWebhooks } from '../../../application/webhooks/queries.js';
import { replayUndelivered } from '../../../application/webhooks/replay.js';
import { runWebhooks } from '../../../bin/modules/webhooks.js';
import { operator } from '../../../domain/access/actor.js';
import { simulate, value, type World } from '../../simulation/world.js';
import { inBackground } from '../../support/background.js';

const hourMs = 3_600_000;

/** One endpoint, whose receiver answers `receiver.status` after `receiver.ms`. */
async function withEndpoint({ app, clock, startNode }: World) {
  const node = startNode({ roles: ['projector'] });
  const receiver = { status: 500, ms: 10, requests: [] as { id: string; at: number }[] };
  const spec = { url: 'http://crm.invalid', events: ['subscriber.joined' as const], active: true };
  value(await addEndpoint(app, operator, 'crm', spec));
  function run() {
    return inBackground((stopping) =>
      runWebhooks(node.app, stopping, async ({ headers }, signal) => {
        receiver.requests.push({ id: headers['webhook-id'], at: clock.now() });
        await clock.sleep(receiver.ms, signal);
        return { status: receiver.status };
      }),
    );
  }
  const view = async () => value(await getEndpoint(app, operator, 'crm'));
  const newest = async () => value(await listWebhooks(app, operator, 'crm', { limit: 1 })).items[0];
  return { receiver, run, view, newest };
}

describe("a webhook's retries", () => {
  it('back off for three days under one id, through restarts, and can be replayed once given up', () =>
    simulate(async (world) => {
      const { app, clock, until } = world;
      const { receiver, run, view, newest } = await withEndpoint(world);
      let stop = run();
      await world.addPeople(1);
      await until(async () => (await newest())?.attempts === 2);
      for (let row = await newest(); row.status === 'pending'; row = await newest()) {
        // The service is down until shortly before each retry.
        await stop();
        world.setClockBack(clock.now() - row.dueAt + 2000);
        stop = run();
        await until(async () => (await newest()).attempts > row.attempts);
      }
      const waits = receiver.requests.slice(1).map(({ at }, place) => at - receiver.requests[place].at);
      assert.ok(waits[0] >= 5000 && waits[0] < 10_000, `the first wait is ${waits[0]}`);
      assert.ok(waits.every((wait, place) => wait > (waits[place - 1] ?? 0) - 1000));
      assert.equal(Math.floor(waits.reduce((sum, wait) => sum + wait) / hourMs), 75);
      assert.deepEqual((await view()).counts, { pending: 0, delivered: 0, failed: 1 });

      receiver.status = 200;
      assert.deepEqual(value(await replayUndelivered(app, operator, 'crm')), { replayed: 1 });
      await until(async () => (await view()).state === 'working');
      assert.equal(new Set(receiver.requests.map(({ id }) => id)).size, 1);
      assert.deepEqual(world.errors, []);
    }));

  it('go slowly to an endpoint that refuses everything, and at full pace once it is back', () =>
    simulate(async (world) => {
      const { receiver, run, view } = await withEndpoint(world);
      await world.addPeople(300);
      run();
      await world.until(() => receiver.requests.length > 0);
      await world.clock.sleep(2500);
      assert.ok(receiver.requests.length <= 4 * maxInFlight, `${receiver.requests.length} requests`);
      receiver.status = 200;
      await world.until(async () => (await view()).counts.delivered === 300, 7000);
    }));

  it('are not needed by a slow endpoint, which is shown as slow', () =>
    simulate(async (world) => {
      const { receiver, run, view } = await withEndpoint(world);
      Object.assign(receiver, { status: 200, ms: 8000 });
      run();
      await world.addPeople(1);
      await world.until(async () => (await view()).counts.delivered === 1);
      assert.deepEqual(
        [(await view()).reason, receiver.requests.length],
        [{ code: 'webhook-slow', values: { seconds: 8 } }, 1],
      );
    }));

  it('do not come of a rebuild, nor of read models that are lost', () =>
    simulate(async (world) => {
      const { receiver, run, view } = await withEndpoint(world);
      receiver.status = 200;
      run();
      await world.addPeople(3);
      await world.until(async () => (await view()).counts.delivered === 3);
      await rebuild(world.app);
      await resetReadModels(world.app);
      await world.addPeople(4, 4);
      await world.until(async () => (await view()).counts.delivered === 4);
      assert.equal(receiver.requests.length, 4);
    }));
});
