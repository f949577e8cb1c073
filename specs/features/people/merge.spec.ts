import assert from 'node:assert/strict';
import { leaveLists, markUnreachable, setConsent } from '../../../application/people/commands.js';
import { eraseSubscriber } from '../../../application/people/erasure.js';
import { listConsents } from '../../../application/people/history.js';
import { mergeSubscribers, runMerges } from '../../../application/people/merge.js';
import { moveTeam } from '../../../application/people/teams.js';
import { findByTelegram, inviteTokenOf, joinByTelegram } from '../../../application/people/telegram-people.js';
import type { App } from '../../../application/runtime/app.js';
import { operator } from '../../../domain/access/actor.js';
import { inBackground } from '../../support/background.js';
import { until } from '../../support/until.js';
import { code, dyingAfter, eachWithApp, person, value, wholeLog } from './support.js';

describe('merging two subscribers', () => {
  const t = eachWithApp();
  const email = 'zinaida@example.org';
  const merge = (id = 'a', other = 'b', app: App = t.app) => mergeSubscribers(app, operator, id, other);
  const ids = async () => (await t.all()).map(({ id }) => id).join(' ');
  beforeEach(async () => {
    await t.save({ id: 'a', name: 'Zina', telegramId: 17, lists: ['bot'], fields: { city: 'Tver' } });
    await t.save({ id: 'b', name: 'Zinaida', email, lists: ['news'], fields: { city: 'Ufa', age: 30 }, joinedAt: 5 });
  });

  /** The same node, which lets `intruder` act just before its first append to `stream`. */
  function racing(stream: string, intruder: () => Promise<unknown>): App {
    let raced = false;
    const append: App['log']['append'] = async (to, ...rest) => {
      if (to === stream && !raced) await ((raced = true), intruder());
      return t.app.log.append(to, ...rest);
    };
    return { ...t.app, log: { ...t.app.log, append } };
  }

  it("keeps both addresses and lists, and fills the first one's gaps", async () => {
    const row = value(await merge());
    assert.deepEqual(
      [row.id, row.name, row.telegramId, row.email, row.lists, row.fields, row.joinedAt],
      ['a', 'Zina', 17, email, ['bot', 'news'], { city: 'Tver', age: 30 }, 5],
    );
    assert.deepEqual([await t.get('a'), await t.get('b'), value(await merge())], [row, row, row]);
    assert.equal(await ids(), 'a');
  });

  it('lets the other id and its address mean the survivor, and frees the address when they drop it', async () => {
    await merge('b', 'a');
    assert.equal((await findByTelegram(t.app, 17))?.id, 'b');
    assert.equal((await t.save({ id: 'a', funnelStage: 2 })).id, 'b');
    assert.equal((await t.import('id,telegram_id\na,17')).unchanged, 1);
    assert.equal(code(await t.trySave({ id: 'c', telegramId: 17 })), 'address-taken');
    await t.save({ id: 'b', telegramId: null });
    await t.save({ id: 'c', telegramId: 17 });
    await merge('c', 'a');
    assert.deepEqual([(await t.get('a')).id, (await t.get('a')).email, await ids()], ['c', email, 'c']);
  });

  for (const refuser of ['a', 'b']) {
    it(`keeps a no, a left list and the history of ${refuser}`, async () => {
      for (const id of ['a', 'b']) await t.save({ id, optinMarketing: true, lists: ['both'] });
      await setConsent(t.app, person(refuser), refuser, 'marketing', false, 'bot');
      await leaveLists(t.app, person(refuser), refuser, ['both']);
      const row = value(await merge());
      assert.deepEqual([row.status, row.lists, row.leftLists], ['unsubscribed', [], ['both']]);
      const history = value(await listConsents(t.app, operator, 'a'));
      assert.ok(history.some((each) => each.subscriberId === refuser && each.via === 'bot'));
    });
  }

  it('keeps a yes where the other was never asked, and what is known against the email', async () => {
    await t.save({ id: 'b', optinMarketing: true, status: 'unconfirmed' });
    await markUnreachable(t.app, 'b', { channel: 'email', reason: { code: 'reported' }, at: Date.now() });
    const { consent, confirmation, reachability } = value(await merge());
    assert.deepEqual(
      [consent.marketing, confirmation, reachability],
      [true, 'pending', { telegram: true, email: false }],
    );
  });

  it('refuses what would lose an address or a leader, and changes nothing', async () => {
    await t.save({ id: 'c', email: 'other@example.org' });
    await t.save({ id: 'lead', role: 'leader' });
    const tried = [merge('b', 'c'), merge('a', 'lead'), merge('a', 'a'), merge('a', 'nobody'), merge('nobody', 'a')];
    assert.deepEqual((await Promise.all(tried)).map(code), [
      'merge-addresses-differ',
      'merge-away-leader',
      'merge-with-self',
      'subscriber-not-found',
      'subscriber-not-found',
    ]);
    assert.equal(code(await mergeSubscribers(t.app, person('a', true), 'a', 'b')), 'operator-only');
    assert.equal(await ids(), 'a b c lead');
  });

  it('does not send the operator round in a circle when both are leaders', async () => {
    for (const id of ['one', 'two']) await t.save({ id, role: 'leader' });
    const refused = await merge('one', 'two');
    assert.match(refused.ok ? '' : refused.refusal.message, /first move the team of one and make them a member$/);
  });

  it('leaves one person when two operators merge in opposite directions at once', async () => {
    const [one, other] = (await Promise.all([merge('a', 'b'), merge('b', 'a')])).map(value);
    assert.deepEqual([one!.id, one!.telegramId, one!.email], [await ids(), 17, email]);
    assert.equal(other!.id, one!.id);
  });

  for (const stream of ['subscriber-b', 'subscriber-a']) {
    it(`loses no unsubscribe that comes just before it writes to ${stream}`, async () => {
      await t.save({ id: 'a', optinMarketing: true });
      await merge(
        'a',
        'b',
        racing(stream, () => setConsent(t.app, person('b'), 'b', 'marketing', false)),
      );
      assert.equal((await t.get('a')).status, 'unsubscribed');
    });

    for (const erased of ['a', 'b']) {
      it(`brings nobody back when ${erased} is erased just before it writes to ${stream}`, async () => {
        await merge(
          'a',
          'b',
          racing(stream, () => eraseSubscriber(t.app, operator, erased)),
        );
        assert.equal(await ids(), erased === 'b' && stream === 'subscriber-b' ? 'a' : '');
        assert.doesNotMatch(JSON.stringify(await wholeLog(t.app.log)), /zinaida/i);
      });
    }
  }

  for (const writes of [1, 2, 3, 4]) {
    it(`is finished by the worker after a crash at write ${writes + 1} of 5`, async () => {
      await assert.rejects(merge('a', 'b', dyingAfter(t.app, writes)), /crashed/);
      assert.ok(
        (await t.all()).some((row) => row.email === email),
        'the email is in audiences all the while',
      );
      const stop = inBackground((signal) => runMerges(t.app, signal));
      await until(async () => (await t.app.log.last('merge-all'))?.event.type === 'MergeFinished').finally(stop);
      assert.deepEqual([await ids(), (await t.get('a')).email], ['a', email]);
    });
  }

  for (const id of ['a', 'b']) {
    it(`is erased whole by the id ${id}`, async () => {
      await merge();
      value(await eraseSubscriber(t.app, operator, id));
      assert.doesNotMatch(JSON.stringify(await wholeLog(t.app.log)), /zina|Tver|Ufa/i);
      assert.equal((await t.import(`id,telegram_id,email\na,,\nb,,\n,17,\n,,${email}`)).rejectedCount, 4);
    });
  }
});

describe("a former leader's team", () => {
  const t = eachWithApp();
  const team = async (id: string) => (await t.all()).filter(({ leaders }) => leaders.includes(id)).map((row) => row.id);
  const accept = async (telegramId: number) => {
    const inviteToken = value(await inviteTokenOf(t.app, person('new')));
    return (await joinByTelegram(t.app, { telegramId, name: null, payload: inviteToken })).invite;
  };
  beforeEach(() =>
    t.import('id,role,telegram_id,leader_id,magnet_parent_id\nold,leader,,,\nnew,leader,,old,\nx,,1,old,\ny,,2,,old'),
  );

  for (const [how, end] of Object.entries({
    demoted: () => t.save({ id: 'old', role: 'member' }),
    erased: () => eraseSubscriber(t.app, operator, 'old'),
  })) {
    it(`may take another's invite once the leader is ${how}`, async () => {
      assert.equal(await accept(1), 'has-leader');
      await end();
      assert.equal(await accept(1), 'joined');
      assert.deepEqual(await team('new'), ['x']);
    });

    it(`is moved whole after the leader was ${how}`, async () => {
      await end();
      assert.deepEqual(value(await moveTeam(t.app, operator, 'old', 'new')), { moved: 3 });
      assert.deepEqual([await team('old'), await team('new'), (await t.get('new')).leaderId], [[], ['x', 'y'], null]);
      assert.deepEqual(value(await moveTeam(t.app, operator, 'old', 'new')), { moved: 0 });
    });
  }

  it('goes only to a leader, or to nobody', async () => {
    assert.equal(code(await moveTeam(t.app, operator, 'old', 'x')), 'not-a-leader');
    assert.equal(code(await moveTeam(t.app, person('old'), 'old', null)), 'operator-only');
    await moveTeam(t.app, operator, 'old', null);
    assert.deepEqual(
      (await t.all()).flatMap(({ leaders }) => leaders),
      [],
    );
  });
});
