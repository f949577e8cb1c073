import assert from 'node:assert/strict';
import { countFunnel } from '../../../application/audiences/funnel.js';
import { appointLeader, saveSubscriber, setConsent } from '../../../application/people/commands.js';
import { getSubscriber, listSubscribers } from '../../../application/people/queries.js';
import {
  findByTelegram,
  inviteTokenOf,
  joinByTelegram,
  noteActivity,
  noteBlocked,
} from '../../../application/people/telegram-people.js';
import { operator } from '../../../domain/access/actor.js';
import { code, eachWithApp, person, value } from './support.js';

describe('people in the bot', () => {
  const t = eachWithApp();
  const start = (telegramId: number, inviteToken?: string) =>
    joinByTelegram(t.app, { telegramId, name: 'From Telegram', language: 'ru', payload: inviteToken });
  const leader = async (id: string, telegramId: number) => {
    await t.save({ id, telegramId, role: 'leader' });
    return value(await inviteTokenOf(t.app, person(id)));
  };

  it('join by /start, without marketing consent', async () => {
    const { person: joined, created, invite } = await start(1);
    assert.deepEqual([created, invite, joined.language, joined.marketingAnswered], [true, 'none', 'ru', false]);
    assert.deepEqual(joined.consent, { marketing: false, urgent: true, digest: true, report: true });
  });

  it('keep an imported name', async () => {
    await t.save({ id: 'a', name: 'Anna', telegramId: 1 });
    const { person: joined, created } = await start(1);
    assert.deepEqual([joined.id, joined.name, created], ['a', 'Anna', false]);
  });

  it('join the first leader who invites them, and never themselves', async () => {
    const [first, second] = [await leader('л'.repeat(256), 1), await leader('b', 2)];
    assert.match(first, /^[\w-]{32,64}$/);
    assert.equal(value(await inviteTokenOf(t.app, person('b'))), second);
    assert.equal((await start(3, first)).invite, 'joined');
    const again = await start(3, second);
    assert.deepEqual([again.invite, again.person.leaderId], ['has-leader', 'л'.repeat(256)]);
    const own = await start(2, second);
    assert.deepEqual([own.invite, own.person.leaderId], ['invalid', null]);
  });

  it("join nobody by a made-up link or a former leader's", async () => {
    const token = await leader('a', 1);
    await t.save({ id: 'a', role: 'member' });
    assert.equal(code(await inviteTokenOf(t.app, person('a'))), 'not-a-leader');
    for (const link of [token, 'a'.repeat(43), 'not a token']) assert.equal((await start(2, link)).invite, 'invalid');
  });

  it('are not created by activity, which is recorded once a day', async () => {
    const app = { ...t.app, clock: { ...t.app.clock, now: () => Date.UTC(2027, 0, 1) } };
    assert.equal(await noteActivity(app, 1, { language: 'en' }), undefined);
    await t.save({ telegramId: 1 });
    assert.equal((await noteActivity(app, 1, { language: 'en' }))?.activeAt, Date.UTC(2027, 0, 1));
    const head = await app.log.head();
    await noteActivity(app, 1, { language: 'en' });
    assert.equal(await app.log.head(), head);
  });

  it('are unreachable while they block the bot', async () => {
    const { id } = (await start(1)).person;
    await noteBlocked(t.app, 1, true);
    assert.equal((await t.get(id)).telegramReach, 0);
    await noteBlocked(t.app, 1, false);
    assert.equal((await findByTelegram(t.app, 1))?.reachability.telegram, true);
  });
});

describe('who may do what to subscribers', () => {
  const t = eachWithApp();
  beforeEach(() =>
    t.import(
      'id,role,leader_id,magnet_parent_id,funnel_stage\nlead,leader,,,\na,,lead,,0\nb,,,lead,40\nc,,lead,,40\nd,,lead,,\nx,,a,,3',
    ),
  );

  it('a person changes only their own name and consent', async () => {
    assert.equal(value(await saveSubscriber(t.app, person('a'), { id: 'a', name: 'Anna' })).name, 'Anna');
    assert.equal(code(await saveSubscriber(t.app, person('a'), { id: 'a', role: 'leader' })), 'operator-only');
    assert.equal(code(await saveSubscriber(t.app, person('lead', true), { id: 'a', name: 'X' })), 'not-yourself');
    assert.equal(code(await setConsent(t.app, person('lead'), 'a', 'marketing', true)), 'not-yourself');
  });

  it('only the person, or reconsent, restores a withdrawn consent', async () => {
    await setConsent(t.app, person('a'), 'a', 'marketing', false);
    assert.equal(code(await setConsent(t.app, operator, 'a', 'marketing', true)), 'consent-withdrawn');
    assert.equal((await t.save({ id: 'a', optinMarketing: true })).consent.marketing, false);
    assert.equal((await t.save({ id: 'a', optinMarketing: true, reconsent: true })).consent.marketing, true);
  });

  it('only an administrator appoints a leader', async () => {
    assert.equal(code(await appointLeader(t.app, person('lead'), 'a')), 'admin-only');
    assert.equal(value(await appointLeader(t.app, person('x', true), 'a')).role, 'leader');
  });

  it('a leader reads their own structure and no other', async () => {
    const { items } = value(await listSubscribers(t.app, person('lead'), { limit: 10 }));
    assert.deepEqual(
      items.map(({ id }) => id),
      ['a', 'b', 'c', 'd'],
    );
    assert.equal(value(await getSubscriber(t.app, person('lead'), 'b')).id, 'b');
    assert.equal(code(await getSubscriber(t.app, person('lead'), 'x')), 'subscriber-not-found');
    assert.equal(code(await getSubscriber(t.app, person('a'), 'x')), 'subscriber-not-found');
    assert.equal(code(await listSubscribers(t.app, person('lead'), { limit: 10, leaderId: 'a' })), 'not-own-structure');
  });

  it("the funnel covers a leader's structure, or everyone for an administrator", async () => {
    assert.deepEqual(value(await countFunnel(t.app, person('lead'), { leaderId: 'lead' })), {
      total: 4,
      stages: [
        { stage: 0, count: 1 },
        { stage: 40, count: 2 },
        { stage: null, count: 1 },
      ],
    });
    assert.equal(code(await countFunnel(t.app, person('lead'), { everyone: true })), 'not-own-structure');
    assert.equal(value(await countFunnel(t.app, person('x', true), { everyone: true })).total, 6);
  });
});
