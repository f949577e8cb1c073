import assert from 'node:assert/strict';
import { rebuild } from '../../../application/operations/rebuild.js';
import { setConsent } from '../../../application/people/commands.js';
import { getPerson } from '../../../application/people/same-person.js';
import { joinByTelegram } from '../../../application/people/telegram-people.js';
import { patchPolicy } from '../../../application/policy/policy.js';
import { deleteSequence } from '../../../application/sequences/commands.js';
import { operator } from '../../../domain/access/actor.js';
import { blocked } from '../../simulation/provider.js';
import { value } from '../../simulation/world.js';
import { busy, costOf } from '../delivery/support.js';
import { say, story, wait } from './support.js';

const series = [say('one'), wait(10), say('two'), wait(10), say('three')];
const gaps = (inbox: { at: number }[]) => inbox.slice(1).map(({ at }, place) => at - inbox[place].at);

describe('the steps of a sequence', () => {
  it(
    'begin within a second of the trigger, and go in order with their waits',
    story(async (world) => {
      const id = await world.create([
        say('Hello, {{name}}'),
        wait(10),
        say('two'),
        { set: { fields: { welcomed: 'yes' }, lists: ['old'], removeLists: ['news'], funnelStage: 2 } },
      ]);
      const joinedAt = world.clock.elapsed();
      await world.join('u-1');
      await world.gets('u-1', 'Hello, u-1');
      assert.ok(world.inbox('u-1')[0].at - joinedAt < 1000);
      await world.clock.sleep(2000);
      assert.deepEqual(
        Object.values((await world.view(id)).stepStats).map(({ waiting, sent }) => [waiting, sent]),
        [
          [0, 1],
          [1, 0],
          [0, 0],
          [0, 0],
        ],
      );
      assert.deepEqual(await world.after(10, id), { entered: 1, underWay: 0, finished: 1, left: 0 });
      const [gap] = gaps(world.inbox('u-1'));
      assert.ok(gap >= 10_000 && gap < 11_000, String(gap));
      const { fields, lists, funnelStage } = (await getPerson(world.app, 'u-1'))!;
      assert.deepEqual([fields, lists, funnelStage], [{ welcomed: 'yes' }, ['old'], 2]);
    }),
  );

  it(
    'pass by whoever does not meet their condition, which sees what an earlier step set',
    story(async (world) => {
      await world.save('u-2', { funnelStage: 1 });
      const id = await world.create([
        { set: { fields: { warm: true } }, if: { funnelStageMin: 1 } },
        { ...say('warm'), if: { fields: { warm: true } } },
        say('all'),
      ]);
      for (const person of ['u-1', 'u-2']) await world.join(person);
      assert.equal((await world.after(4, id)).finished, 2);
      assert.deepEqual([world.texts('u-1'), world.texts('u-2')], [['all'], ['warm', 'all']]);
    }),
  );

  it(
    'end at the exit, and at an unsubscribe even if it is taken back',
    story(async (world) => {
      const id = await world.create(series, { exitWhen: { funnelStageMin: 5 } });
      for (const person of ['u-1', 'u-2', 'u-3']) await world.join(person);
      await world.clock.sleep(2000);
      await world.save('u-1', { funnelStage: 5 });
      await world.save('u-2', { status: 'unsubscribed' });
      await world.save('u-2', { optinMarketing: true, reconsent: true });
      assert.deepEqual(await world.after(1, id), { entered: 3, underWay: 1, finished: 0, left: 2 });
      assert.equal((await world.view(id)).stepStats[2].left, 2);
      await world.gets('u-3', 'three');
      assert.deepEqual([world.texts('u-1'), world.texts('u-2')], [['one'], ['one']]);
      assert.deepEqual(
        [(await world.places('u-1'))[0].why, (await world.places('u-2'))[0].why],
        ['exit-condition', 'unsubscribed'],
      );
    }),
  );

  it(
    "wait for a newcomer's answer about consent, and skip whoever was never asked",
    story(async (world) => {
      const welcome = await world.create([say('welcome')], { trigger: { type: 'started' } });
      const news = await world.create([say('news')]);
      const { person } = await joinByTelegram(world.app, { telegramId: 10_007, name: 'New' });
      await world.save('u-8', { telegramId: 10_008, lists: ['news'] });
      assert.equal((await world.after(5, welcome)).underWay, 1);
      assert.deepEqual(
        (await world.stepLedger(news, '1')).map(({ reason }) => reason?.code),
        ['no-consent'],
      );
      value(await setConsent(world.app, { kind: 'person', id: person.id, admin: false }, person.id, 'marketing', true));
      await world.clock.sleep(1000);
      assert.deepEqual(
        world.provider.received().map(({ text }) => text),
        ['welcome'],
      );
    }),
  );

  it(
    'keep their waits after downtime',
    story(async (world) => {
      await world.create(series);
      await world.join('u-1');
      await world.gets('u-1', 'one');
      await world.node.stop();
      await world.clock.sleep(60_000);
      world.startNode();
      await world.gets('u-1', 'three');
      assert.deepEqual(world.texts('u-1'), ['one', 'two', 'three']);
      assert.ok(gaps(world.inbox('u-1')).every((gap) => gap >= 10_000));
    }),
  );

  it(
    'go once each through a takeover and a rebuild',
    story(async (world) => {
      await world.addPeople(20, 4);
      const id = await world.create(series);
      for (let n = 1; n <= 20; n++) await world.join(`u-${n}`);
      await world.clock.sleep(3000);
      world.startNode();
      world.node.crash();
      await world.gets('u-1', 'two');
      await rebuild(world.app, () => {});
      assert.equal((await world.after(15, id)).finished, 20);
      for (let n = 1; n <= 20; n++) assert.deepEqual(world.texts(`u-${n}`), ['one', 'two', 'three']);
    }),
  );

  it(
    "hold nobody behind someone who backs off, and keep that person's order",
    story(async (world) => {
      await world.create([say('one'), say('two')]);
      world.provider.trouble = ({ address }) => (address === '10001' ? busy(30_000) : undefined);
      await world.join('u-1');
      await world.clock.sleep(8000);
      world.provider.trouble = () => undefined;
      await world.join('u-2');
      await world.clock.sleep(3000);
      assert.deepEqual([world.texts('u-1'), world.texts('u-2')], [[], ['one', 'two']]);
      await world.gets('u-1', 'two');
      assert.deepEqual(world.texts('u-1'), ['one', 'two']);
    }),
  );

  it(
    'wait for room under the cap, and for the end of quiet hours',
    story(async (world) => {
      value(
        await patchPolicy(world.app, operator, {
          cap: { messages: 1, hours: 1 },
          quietHours: { from: '21:00', to: '09:00' },
        }),
      );
      // It is nine in the morning in London, and four in New York.
      await world.save('u-1', { timezone: 'Europe/London' });
      await world.save('u-2', { timezone: 'America/New_York' });
      const id = await world.create([say('one'), say('two')]);
      for (const person of ['u-1', 'u-2']) await world.join(person);
      assert.equal((await world.after(20, id)).underWay, 2);
      assert.deepEqual([world.texts('u-1'), world.texts('u-2')], [['one'], []]);
      value(await patchPolicy(world.app, operator, { cap: null, quietHours: null }));
      assert.equal((await world.after(15, id)).finished, 2);
      assert.deepEqual(
        [world.texts('u-1'), world.texts('u-2')],
        [
          ['one', 'two'],
          ['one', 'two'],
        ],
      );
    }),
  );

  it(
    'go on past someone who has blocked the bot, and stop for content that is refused',
    story(async (world) => {
      const id = await world.create([say('one'), say('bad')]);
      const refused = { kind: 'content-refused', reason: { code: 'file-unknown', detail: 'wrong file' } } as const;
      world.provider.trouble = ({ address, text }) =>
        address === '10001' ? blocked : text === 'bad' ? refused : undefined;
      await world.join('u-1');
      assert.equal((await world.after(3, id)).finished, 1);
      await world.join('u-2');
      await world.until(async () => (await world.view(id)).stoppedBy?.code === 'file-unknown');
      await world.join('u-3');
      assert.equal((await world.after(3, id)).underWay, 2);
      await world.change(id, { steps: [say('one'), say('mended')], active: true });
      await world.clock.sleep(4000);
      assert.deepEqual(
        [world.texts('u-2'), world.texts('u-3')],
        [
          ['one', 'mended'],
          ['one', 'mended'],
        ],
      );
    }),
  );

  it(
    'cost nothing while people wait',
    story(async (world) => {
      await world.addPeople(60, 4);
      const id = await world.create([say('one'), wait(86_400), say('two')]);
      const idle = () => world.clock.sleep(15_000).then(() => costOf(world, () => world.clock.sleep(30_000)));
      const before = await idle();
      for (let n = 1; n <= 60; n++) await world.join(`u-${n}`);
      const waiting = await idle();
      assert.equal((await world.view(id)).stepStats[2].waiting, 60);
      assert.ok(
        waiting.made <= before.made + 10 && waiting.rows <= before.rows + 10,
        JSON.stringify([before, waiting]),
      );
    }),
  );
});

describe('changing a live sequence', () => {
  it(
    'holds people during a pause, takes nobody in, and goes on when it is resumed',
    story(async (world) => {
      const id = await world.create(series);
      await world.join('u-1');
      await world.gets('u-1', 'one');
      await world.change(id, { active: false });
      await world.join('u-2');
      assert.deepEqual(await world.after(30, id), { entered: 1, underWay: 1, finished: 0, left: 0 });
      assert.deepEqual(world.texts('u-1'), ['one']);
      await world.change(id, { active: true });
      await world.gets('u-1', 'three');
      assert.deepEqual([world.texts('u-1'), world.texts('u-2')], [['one', 'two', 'three'], []]);
      assert.ok(gaps(world.inbox('u-1'))[1] >= 10_000);
    }),
  );

  it(
    'repeats nothing when a script without ids puts a step in front and rewords another',
    story(async (world) => {
      const id = await world.create(series);
      await world.join('u-1');
      await world.clock.sleep(2000);
      await world.change(id, { steps: [say('zero'), say('one'), wait(10), say('two'), wait(10), say('three!')] });
      assert.equal((await world.after(25, id)).finished, 1);
      assert.deepEqual(world.texts('u-1'), ['one', 'two', 'three!']);
    }),
  );

  it(
    'skips those whom a removed step was still to reach, and takes them on',
    story(async (world) => {
      const id = await world.create([say('one'), say('two')]);
      world.provider.trouble = ({ text }) => (text === 'one' ? busy(8000) : undefined);
      await world.join('u-1');
      await world.clock.sleep(2000);
      await world.change(id, { steps: [{ ...say('two'), id: '2' }] });
      await world.gets('u-1', 'two');
      assert.deepEqual(world.texts('u-1'), ['two']);
      assert.equal((await world.stepLedger(id, '1'))[0].reason?.code, 'cancelled');
    }),
  );

  it(
    'sends nothing more once it is deleted',
    story(async (world) => {
      const id = await world.create(series);
      await world.join('u-1');
      await world.gets('u-1', 'one');
      value(await deleteSequence(world.app, operator, id));
      await world.join('u-2');
      await world.clock.sleep(15_000);
      assert.deepEqual([world.provider.received().length, await world.places('u-1')], [1, []]);
    }),
  );
});
