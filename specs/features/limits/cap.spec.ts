import assert from 'node:assert/strict';
import { mergeSubscribers } from '../../../application/people/merge.js';
import { operator } from '../../../domain/access/actor.js';
import { lostReply } from '../../simulation/provider.js';
import { simulate, value, type World } from '../../simulation/world.js';
import { setPolicy, single, textsOf, timesOf } from './support.js';

const one = { cap: { messages: 1, hours: 24 } };
const rejected = { kind: 'rejected', reason: { code: 'other', detail: 'No' }, explained: true } as const;

async function send(world: World, text: string, more = {}) {
  const { stats } = await world.reaches(await world.broadcast({ content: { text }, ...more }), 'done');
  return `${stats.sent} sent, ${stats.skipped} skipped`;
}

describe('the frequency cap', () => {
  it('is exact when broadcasts run at once, free and paid', () =>
    simulate(async (world) => {
      await world.addPeople(30);
      await setPolicy(world, { cap: { messages: 2, hours: 24 } });
      world.startNode();
      const ids = await Promise.all(
        [false, true, false, true].map((paid, n) => world.broadcast({ content: { text: `b${n}` }, paid })),
      );
      const reasons = [];
      for (const id of ids) {
        await world.reaches(id, 'done');
        for (const row of (await world.ledger(id)).values()) if (row.status !== 'sent') reasons.push(row.reason?.code);
      }
      for (let n = 1; n <= 30; n++) assert.equal(textsOf(world, `u-${n}`).length, 2);
      assert.deepEqual(reasons, Array(60).fill('frequency-cap'));
    }));

  it('counts what went before it was set or widened, and only what is limited', () =>
    simulate(async (world) => {
      await world.addPeople(3);
      world.startNode();
      await single(world, 'u-1', 'offer', 'marketing');
      await single(world, 'u-2', 'receipt', null);
      await world.afterSends(2);
      await setPolicy(world, { cap: { messages: 1, hours: 0.01 } });
      assert.equal(await send(world, 'first'), '2 sent, 1 skipped');
      await setPolicy(world, { cap: null });
      assert.equal(await send(world, 'second'), '3 sent, 0 skipped');
      await world.clock.sleep(60_000);
      await setPolicy(world, { cap: { messages: 2, hours: 0.001 } });
      await world.clock.sleep(2000);
      await setPolicy(world, { cap: { messages: 2, hours: 1 } });
      assert.equal(await send(world, 'third'), '0 sent, 3 skipped');
    }));

  it('has room again once the window has passed', () =>
    simulate(async (world) => {
      await world.addPeople(2);
      await setPolicy(world, { cap: { messages: 1, hours: 0.01 } });
      world.startNode();
      await send(world, 'first');
      await world.clock.sleep(30_000);
      assert.equal(await send(world, 'second'), '0 sent, 2 skipped');
      await world.clock.sleep(12_000);
      assert.equal(await send(world, 'third'), '2 sent, 0 skipped');
    }));

  it('neither holds back nor counts urgent messages, reports and those without a category', () =>
    simulate(async (world) => {
      await world.addPeople(1);
      await setPolicy(world, one);
      world.startNode();
      for (const category of ['urgent', null, 'marketing', 'report', 'digest', null]) {
        await single(world, 'u-1', String(category), category);
      }
      await world.afterSends(5);
      assert.deepEqual(textsOf(world, 'u-1'), ['urgent', 'null', 'marketing', 'report', 'null']);
    }));

  it('counts a copy in doubt once, through a takeover, and gives back the place of a certain failure', () =>
    simulate(async (world) => {
      await world.addPeople(2);
      await setPolicy(world, one);
      const troubles = { '10001': [lostReply], '10002': [rejected] };
      world.provider.trouble = ({ address }) => troubles[address].pop();
      const first = world.startNode();
      assert.equal(await send(world, 'first'), '1 sent, 0 skipped');
      first.crash();
      world.startNode();
      assert.equal(await send(world, 'second'), '1 sent, 1 skipped');
      assert.deepEqual([textsOf(world, 'u-1'), textsOf(world, 'u-2')], [['first', 'first'], ['second']]);
    }));

  it('skips nobody for an attempt that is still in flight, and then fails', () =>
    simulate(async (world) => {
      await world.addPeople(1);
      await setPolicy(world, one);
      world.provider.roundTripMs = 3000;
      world.provider.trouble = ({ text }) => (text === 'first' ? rejected : undefined);
      world.startNode();
      await world.broadcast({ content: { text: 'first' }, priority: 1 });
      assert.equal(await send(world, 'second'), '1 sent, 0 skipped');
    }));

  it('does not count an attempt that was in flight when it was set, and then failed', () =>
    simulate(async (world) => {
      await world.addPeople(1);
      world.provider.roundTripMs = 6000;
      world.provider.trouble = ({ text }) => (text === 'first' ? rejected : undefined);
      world.startNode();
      await world.broadcast({ content: { text: 'first' } });
      await world.clock.sleep(1000);
      await setPolicy(world, one);
      assert.equal(await send(world, 'second'), '1 sent, 0 skipped');
    }));

  it('follows someone through a merge', () =>
    simulate(async (world) => {
      await world.addPeople(1);
      await world.save('by-mail', { email: 'anna@example.org', leaderId: 'lead', optinMarketing: true });
      await setPolicy(world, one);
      world.startNode();
      await send(world, 'first');
      value(await mergeSubscribers(world.app, operator, 'by-mail', 'u-1'));
      assert.equal(await send(world, 'second'), '0 sent, 1 skipped');
    }));

  it('lets a copy that waits for room go when there is some', () =>
    simulate(async (world) => {
      await world.addPeople(1);
      await setPolicy(world, { cap: { messages: 1, hours: 0.05 } });
      const patient = (item) => ({ ...item, reader: { ...item.reader, waitsForRoom: true } });
      world.startNode({
        wrapKind: (kind) => ({
          ...kind,
          prepare: (...args) =>
            kind.prepare(...args).then((batch) => batch && { ...batch, prepared: batch.prepared.map(patient) }),
        }),
      });
      await send(world, 'first');
      assert.equal(await send(world, 'second'), '1 sent, 0 skipped');
      assert.deepEqual(timesOf(world, 'u-1'), ['09:00', '09:03']);
    }));
});
