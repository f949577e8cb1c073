import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { correctBroadcast } from '../../../application/broadcasts/amend.js';
import { approveBroadcast } from '../../../application/broadcasts/approval.js';
import { cancelBroadcast, pauseBroadcast, resumeBroadcast } from '../../../application/broadcasts/commands.js';
import { quotaOf } from '../../../application/broadcasts/quota.js';
import { moveTeamUnderOversight, setSuspended } from '../../../application/leaders/commands.js';
import { countNewcomers } from '../../../application/leaders/newcomers.js';
import { pendingNotices } from '../../../application/notices/pending.js';
import { raiseTeamNotes } from '../../../application/notices/team-notes.js';
import { eraseSubscriber } from '../../../application/people/erasure.js';
import { importSubscribers } from '../../../application/people/import/import.js';
import { correctPost, createPost, retryPost } from '../../../application/posts/commands.js';
import { getPost } from '../../../application/posts/queries.js';
import { operator } from '../../../domain/access/actor.js';
import { dayMs, nextTimeOfDay } from '../../../domain/kernel/wall-clock.js';
import { simulate, value } from '../../simulation/world.js';
import { codeOf, lead, withLeader } from './support.js';

describe("a leader's daily quota", () => {
  it(
    'gives its last places to no more than there are, however many ask at once',
    withLeader({ perDay: 2 }, async ({ write }) => {
      const answers = await Promise.all(['a', 'b', 'c', 'd'].map((id) => write(id)));
      assert.deepEqual(answers.map(codeOf).sort(), ['allowed', 'allowed', 'quota-used-up', 'quota-used-up']);
    }),
  );

  it(
    'counts a double tap once, and is one for all bots',
    withLeader({ perDay: 1 }, async ({ app, write }) => {
      app.senders = [...app.senders, { channel: 'telegram', name: 'shop' }];
      assert.deepEqual((await Promise.all([write('a'), write('a')])).map(codeOf), ['allowed', 'allowed']);
      assert.equal(codeOf(await write('b', {}, { ...lead, bot: 'shop' })), 'quota-used-up');
      assert.equal(codeOf(await write('c', {}, operator)), 'allowed');
    }),
  );

  it(
    'counts what was made before it was set, and takes back what was cancelled before it began',
    withLeader({}, async ({ app, clock, write, setRules }) => {
      value(await write('a', { sendAt: clock.now() + 60_000 }));
      await setRules({ perDay: 1 });
      assert.equal(codeOf(await write('b')), 'quota-used-up');
      value(await cancelBroadcast(app, lead, 'a'));
      assert.deepEqual(await quotaOf(app, 'lead'), { perDay: 1, left: 1 });
    }),
  );

  it(
    "starts afresh at the installation's midnight",
    withLeader({ perDay: 1 }, async ({ app, clock, write, setClockBack }) => {
      app.timezone = 'Asia/Kamchatka';
      value(await write('a'));
      setClockBack(clock.now() - nextTimeOfDay('00:00', app.timezone, clock.now()) + 5000);
      assert.equal(codeOf(await write('b')), 'quota-used-up');
      await clock.sleep(5000);
      assert.equal(codeOf(await write('b')), 'allowed');
    }),
  );
});

describe('suspending a leader', () => {
  it(
    'holds what runs and what waits, refuses more, and lets all go on when it ends',
    withLeader({ people: 100 }, async ({ app, clock, write, afterSends, view, reaches, provider }) => {
      value(await write('now'));
      value(await write('later', { sendAt: clock.now() + 20_000 }));
      await afterSends(5);
      assert.equal(value(await setSuspended(app, operator, 'lead', true)).waiting, 2);
      await clock.sleep(30_000);
      assert.ok(provider.received().length < 50);
      for (const id of ['now', 'later']) assert.equal((await view(id)).cause?.code, 'author-suspended');
      const tries = [
        write('more'),
        resumeBroadcast(app, lead, 'now'),
        correctBroadcast(app, lead, 'now', { text: 'X' }),
      ];
      for (const tried of tries) assert.equal(codeOf(await tried), 'leader-suspended');
      assert.equal(codeOf(await resumeBroadcast(app, operator, 'now')), 'author-suspended');
      value(await setSuspended(app, operator, 'lead', false));
      for (const id of ['now', 'later']) assert.equal((await reaches(id, 'done')).stats.sent, 100);
    }),
  );

  it(
    'keeps their channel post back until it is retried after the suspension',
    withLeader({}, async ({ app, clock, texts }) => {
      const request = { chatId: -100, content: { text: 'Post' }, sendAt: clock.now() + 5000, authorId: 'lead' };
      value(await createPost(app, operator, 'p', request));
      value(await setSuspended(app, operator, 'lead', true));
      await clock.sleep(10_000);
      const { status, reason } = value(await getPost(app, operator, 'p'));
      assert.deepEqual([status, reason.code, texts()], ['failed', 'post-author-suspended', []]);
      const tries = [
        createPost(app, lead, 'q', request),
        correctPost(app, lead, 'p', { text: 'X' }),
        retryPost(app, lead, 'p'),
      ];
      for (const tried of tries) assert.equal(codeOf(await tried), 'leader-suspended');
      value(await setSuspended(app, operator, 'lead', false));
      value(await retryPost(app, operator, 'p'));
      await clock.sleep(5000);
      assert.deepEqual(texts(), ['Post']);
    }),
  );

  it(
    "lifts nobody else's pause when it ends",
    withLeader({}, async ({ app, clock, write, view }) => {
      for (const id of ['own', 'operators']) value(await write(id, { sendAt: clock.now() + 20_000 }));
      value(await pauseBroadcast(app, lead, 'own'));
      value(await setSuspended(app, operator, 'lead', true));
      value(await pauseBroadcast(app, operator, 'operators'));
      value(await setSuspended(app, operator, 'lead', false));
      for (const id of ['own', 'operators']) assert.equal((await view(id)).status, 'paused');
    }),
  );

  it(
    'holds what is approved meanwhile, and outlasts a change of role',
    withLeader({ approval: true }, async ({ app, write, save }) => {
      value(await write('b'));
      value(await setSuspended(app, operator, 'lead', true));
      for (const role of ['member', 'leader']) await save('lead', { role });
      assert.equal(value(await approveBroadcast(app, operator, 'b')).cause?.code, 'author-suspended');
    }),
  );

  it(
    'is only for leaders',
    withLeader({}, async ({ app }) => {
      assert.equal(codeOf(await setSuspended(app, operator, 'u-1', true)), 'not-a-leader');
      assert.equal(codeOf(await setSuspended(app, operator, 'nobody', true)), 'subscriber-not-found');
    }),
  );
});

describe('the daily note of new members', () => {
  it('is one for the day, or for the days of a downtime, and leaves out the imported and the erased', () =>
    simulate(async ({ app, clock, startNode, save, addPeople, setClockBack }) => {
      startNode({ roles: ['projector'] });
      async function counts() {
        const running = new AbortController();
        void raiseTeamNotes(app, 'default', () => {}, running.signal);
        await clock.sleep(500);
        running.abort();
        const { items } = await pendingNotices(app, 'default', { limit: 10 });
        return Promise.all(items.map(({ about }) => countNewcomers(app, about.id, about as never)));
      }
      const skip = (days: number) => setClockBack(-days * dayMs);

      await save('lead', { role: 'leader', telegramId: 7 });
      await addPeople(3);
      await addPeople(4, 4, { leaderId: 'other' });
      value(await moveTeamUnderOversight(app, operator, 'other', 'lead'));
      value(
        await importSubscribers(app, operator, Readable.from([Buffer.from('id,telegram_id,leader_id\nfiled,8,lead')]), {
          timezone: 'UTC',
        }),
      );
      value(await eraseSubscriber(app, operator, 'u-1'));
      assert.deepEqual(await counts(), []);
      skip(1);
      for (let restarts = 0; restarts < 2; restarts++) assert.deepEqual(await counts(), [3]);
      skip(1);
      assert.deepEqual(await counts(), [3]);
      await addPeople(6, 5);
      skip(3);
      assert.deepEqual(await counts(), [3, 2]);
    }));
});
