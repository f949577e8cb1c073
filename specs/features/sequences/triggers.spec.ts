import assert from 'node:assert/strict';
import { rebuild } from '../../../application/operations/rebuild.js';
import { importSubscribers } from '../../../application/people/import/import.js';
import { mergeSubscribers } from '../../../application/people/merge.js';
import { getPerson } from '../../../application/people/same-person.js';
import { joinByTelegram } from '../../../application/people/telegram-people.js';
import { countAdmission, orderAdmission } from '../../../application/sequences/admissions.js';
import { sequenceReactor } from '../../../application/sequences/reactor.js';
import { operator } from '../../../domain/access/actor.js';
import { value } from '../../simulation/world.js';
import { eventsOf } from '../operations/support.js';
import { say, type SequenceWorld, story, wait } from './support.js';

async function importRows({ app }: SequenceWorld, csv: string, options = {}) {
  const bytes = (async function* () {
    yield Buffer.from(csv);
  })();
  return value(await importSubscribers(app, operator, bytes, { timezone: 'UTC', consent: true, ...options }));
}

describe('the trigger of a sequence', () => {
  it(
    'takes a person in once, however often it is met or delivered',
    story(async (world) => {
      const id = await world.create([say('one')]);
      for (const list of ['news', 'other', 'news']) await world.join('u-1', list);
      await world.clock.sleep(2000);
      const reactor = sequenceReactor(world.app);
      assert.ok('reactToAll' in reactor);
      await reactor.reactToAll(world.app, await eventsOf(world.app));
      assert.deepEqual([(await world.after(2, id)).entered, world.texts('u-1')], [1, ['one']]);
    }),
  );

  it(
    'tells a /start by its tag, and keeps the first tag as where they came from',
    story(async (world) => {
      await world.create([say('any')], { trigger: { type: 'started' } });
      await world.create([say('promo')], { trigger: { type: 'started', tag: 'promo' } });
      const start = (telegramId: number, payload?: string) =>
        joinByTelegram(world.app, { telegramId, name: null, payload });
      await start(10_001);
      assert.equal((await start(10_002, 'ads')).invite, 'none');
      await world.clock.sleep(1000);
      await start(10_002, 'promo');
      await world.clock.sleep(3000);
      assert.deepEqual([world.texts('u-1'), world.texts('u-2')], [['any'], ['any', 'promo']]);
      assert.deepEqual((await getPerson(world.app, 'u-2'))!.fields, { start_tag: 'ads' });
    }),
  );

  it(
    'is met by that very stage',
    story(async (world) => {
      await world.create([say('three')], { trigger: { type: 'stage-reached', stage: 3 } });
      await world.save('u-1', { funnelStage: 3 });
      await world.save('u-2', { funnelStage: 7 });
      await world.clock.sleep(2000);
      assert.deepEqual([world.texts('u-1'), world.texts('u-2')], [['three'], []]);
    }),
  );

  it(
    'takes a person in for each event if it repeats, each time with its own data',
    story(async (world) => {
      const steps = [say('Order {{data.order}}'), { set: { fields: { last: '{{data.order}}' } } }];
      const id = await world.create(steps, { trigger: { type: 'event', name: 'ordered', repeat: true } });
      await world.create([say('First: {{data.order}}')], { trigger: { type: 'event', name: 'ordered' } });
      await world.tell('u-1', 'ordered', { order: '<b>1</b>' }, 'first');
      assert.equal((await world.tell('u-1', 'ordered', { order: 'other' }, 'first')).repeated, true);
      await world.tell('u-1', 'paid', { order: 0 });
      await world.tell('u-1', 'ordered', { order: 2 });
      assert.equal((await world.after(6, id)).finished, 2);
      assert.deepEqual(world.texts('u-1').sort(), ['First: <b>1</b>', 'Order 2', 'Order <b>1</b>']);
      assert.deepEqual(
        (await world.stepLedger(id, '1')).map(({ subscriberId }) => subscriberId),
        ['u-1', 'u-1'],
      );
      assert.match(String((await getPerson(world.app, 'u-1'))!.fields.last), /^(2|<b>1<\/b>)$/);
    }),
  );

  it(
    'lets a text name a field that nobody has until a step sets it',
    story(async (world) => {
      const steps = [{ set: { fields: { order: 'No. {{data.id}}' } } }, say('About {{order}}')];
      await world.create(steps, { trigger: { type: 'event', name: 'ordered' } });
      await world.tell('u-1', 'ordered', { id: 7 });
      await world.clock.sleep(2000);
      assert.deepEqual(world.texts('u-1'), ['About No. 7']);
    }),
  );

  it(
    'cannot loop through sequences that trigger each other',
    story(async (world) => {
      const pass = (from: string, to: string) =>
        world.create([say(from), { set: { lists: [to], removeLists: [from] } }], {
          trigger: { type: 'list-joined', list: from },
        });
      await pass('a', 'b');
      await pass('b', 'a');
      await world.join('u-1', 'a');
      await world.clock.sleep(10_000);
      assert.deepEqual(world.texts('u-1'), ['a', 'b']);
    }),
  );
});

describe('never a surprise mailing', () => {
  it(
    'from turning one on, even while the reactor is behind, or from a later change to a member',
    story(async (world) => {
      const id = await world.create([say('one')], { active: false });
      await world.node.stop();
      const projector = world.plainNode({ roles: ['projector'] });
      await world.join('u-1');
      await world.change(id, { active: true });
      await world.join('u-2');
      await world.change(id, { active: false });
      await world.join('u-3');
      await world.change(id, { active: true });
      await world.save('u-1', { lists: ['news', 'other'] });
      await projector.stop();
      world.startNode();
      await world.clock.sleep(3000);
      await rebuild(world.app, () => {});
      assert.deepEqual([(await world.after(2, id)).entered, world.texts('u-2')], [1, ['one']]);
    }),
  );

  it(
    'from an import, unless it is told to trigger',
    story(async (world) => {
      const id = await world.create([say('one')]);
      await world.create([say('stage')], { trigger: { type: 'stage-reached', stage: 2 } });
      await importRows(world, 'id,telegram_id,funnel_stage\nu-1,10001,2\nu-4,10004,2', { list: 'news' });
      assert.deepEqual([(await world.after(2, id)).entered, world.provider.received()], [0, []]);
      await importRows(world, 'id,telegram_id\nu-1,10001\nu-2,10002\nu-5,10005', { list: 'news', trigger: true });
      await world.clock.sleep(2000);
      assert.deepEqual(
        world.provider
          .received()
          .map(({ address }) => address)
          .sort(),
        ['10002', '10005'],
      );
    }),
  );

  it(
    'from a merge, after which the one person gets each step once',
    story(async (world) => {
      await world.save('mail-1', { email: 'a@example.org', lists: ['news'] });
      const id = await world.create([wait(5), say('one'), wait(5), say('two')]);
      await world.save('mail-2', { email: 'b@example.org', lists: ['news'], optinMarketing: true });
      await world.save('mail-3', { email: 'c@example.org', lists: ['news'], optinMarketing: true });
      await world.join('u-2');
      await world.clock.sleep(1000);
      for (const n of [1, 2, 3]) value(await mergeSubscribers(world.app, operator, `u-${n}`, `mail-${n}`));
      for (const list of ['other', 'news']) await world.join('u-3', list);
      assert.equal((await world.after(15, id)).entered, 3);
      assert.deepEqual(['u-1', 'u-2', 'u-3'].map(world.texts), [[], ['one', 'two'], ['one', 'two']]);
    }),
  );

  it(
    'from merging two who are under way, who go on as one, in order and with the waits',
    story(async (world) => {
      const id = await world.create([say('one'), wait(10), say('two'), wait(10), say('three')]);
      // This record has no Telegram, so it runs ahead with its steps skipped.
      await world.save('mail-1', { email: 'a@example.org', lists: ['news'], optinMarketing: true });
      await world.clock.sleep(15_000);
      await world.join('u-1');
      await world.gets('u-1', 'one');
      value(await mergeSubscribers(world.app, operator, 'u-1', 'mail-1'));
      assert.deepEqual(await world.after(30, id), { entered: 2, underWay: 0, finished: 1, left: 1 });
      assert.deepEqual(world.texts('u-1'), ['one', 'two', 'three']);
      assert.deepEqual(
        (await world.places('u-1')).map(({ why }) => why),
        [undefined, 'merged'],
      );
    }),
  );

  it(
    'from enrolling an audience, which states its count',
    story(async (world) => {
      await world.addPeople(12, 4);
      const id = await world.create([say('one')]);
      const audience = { leaderId: 'lead' };
      await world.save('lead', { role: 'leader' });
      const count = async () => value(await countAdmission(world.app, operator, id, audience)).count;
      await world.save('u-2', { status: 'unsubscribed' });
      assert.equal(await count(), 11);
      await world.join('u-1');
      await world.gets('u-1', 'one');
      assert.equal(await count(), 10);
      const order = (stated: number) =>
        orderAdmission(world.app, operator, id, { id: 'order', audience, count: stated });
      const tooFew = await order(9);
      assert.deepEqual(!tooFew.ok && [tooFew.refusal.code, tooFew.refusal.details], ['count-changed', { count: 10 }]);
      assert.deepEqual(value(await order(10)), { count: 10 });
      await world.clock.sleep(2);
      await world.addPeople(13, 13);
      assert.deepEqual([(await world.after(4, id)).finished, (await world.view(id)).admission], [11, null]);
      assert.equal(world.provider.received().length, 11);
    }),
  );
});
