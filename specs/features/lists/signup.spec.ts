import assert from 'node:assert/strict';
import { leaveLists, setConsent } from '../../../application/people/commands.js';
import { mergeSubscribers } from '../../../application/people/merge.js';
import { perAddress, perClient } from '../../../application/signup/commands.js';
import { eraseUnanswered } from '../../../application/signup/unanswered.js';
import { operator } from '../../../domain/access/actor.js';
import { code, person, wholeLog } from '../people/support.js';
import { eachWithPeople, publicUrl, startPeople } from './support.js';

describe('signing up', () => {
  const t = eachWithPeople();
  const title = '<b>News</b> {{name}}';
  beforeEach(() => t.ok('POST', '/lists', { name: 'news', title, public: true }));

  async function visit(path: string, init: RequestInit = {}, url = t.url) {
    const response = await fetch(url + path, init);
    return { status: response.status, html: await response.text() };
  }
  const submit = (email: string, { name = '', client = '192.0.2.1', url = t.url } = {}) =>
    visit(
      '/signup/news',
      { method: 'POST', body: new URLSearchParams({ email, name }), headers: { 'x-forwarded-for': client } },
      url,
    );
  const mails = async () =>
    (await wholeLog(t.app.log))
      .filter(({ stream }) => stream.startsWith('message-'))
      .map(({ event }) => JSON.stringify(event));
  const lastLink = async () => new RegExp(`${publicUrl}(/confirm/[\\w.-]+)`).exec((await mails()).at(-1)!)![1]!;
  const confirm = (link: string) => visit(link, { method: 'POST' });

  it('shows a form in either language, escaped and self-contained, for a public list only', async () => {
    const { html } = await visit('/signup/news?utm_source=site', { headers: { 'accept-language': 'ru-RU,en;q=0.5' } });
    assert.match(html, /Подписаться/);
    assert.doesNotMatch(html, /<b>|src=|href=|<script/);
    assert.match((await visit('/signup/news?lang=en')).html, /Subscribe/);
    const refused = await submit('"><i>', { name: '"><i>' });
    assert.deepEqual([refused.status, refused.html.includes('<i>')], [400, false]);
    await t.ok('PATCH', '/lists/news', { public: false });
    assert.deepEqual(await visit('/signup/news'), await visit('/signup/none'));
    assert.equal((await submit('a@example.org')).status, 404);
  });

  it('subscribes a newcomer when they press the button, and not before', async () => {
    assert.equal((await submit('anna@example.org', { name: 'Annabel' })).status, 200);
    assert.doesNotMatch((await mails()).join(), /anna@|Annabel|<b>|\{\{/);
    const link = await lastLink();
    assert.match((await visit(link)).html, /<button>Confirm/);
    const [waiting] = await t.all();
    assert.deepEqual([waiting?.status, waiting?.source, waiting?.lists], ['unconfirmed', 'signup', []]);
    assert.equal(await t.select({ everyone: true }, 'email', 'digest'), '');
    for (const press of ['first', 'again']) assert.equal((await confirm(link)).status, 200, press);
    await t.import('email,status\nanna@example.org,unconfirmed');
    assert.equal(await t.select({ lists: ['news'] }, 'email'), waiting?.id);
  });

  it('answers the same whoever is subscribed, and changes none of them', async () => {
    const ids = ['active', 'unsubscribed', 'bounced', 'deleted', 'erased'];
    const rows = ids.map((id) => `${id},${id}@example.org,${id === 'erased' ? '' : id}`);
    await t.import(['id,email,status', ...rows].join('\n'), { consent: true });
    await t.ok('POST', '/subscribers/erased/erase');
    const before = await Promise.all(ids.map(t.get));
    const stranger = await submit('new@example.org');
    for (const id of ids) assert.deepEqual(await submit(`${id}@example.org`, { name: 'Other' }), stranger);
    assert.deepEqual(await Promise.all(ids.map(t.get)), before);
    assert.equal((await mails()).length, 4, 'none to the bounced and the deleted');
  });

  it('is the own yes of someone who left', async () => {
    await t.save({ id: 'a', email: 'a@example.org', status: 'unsubscribed' });
    await leaveLists(t.app, person('a'), 'a', ['news']);
    await submit('A@example.org');
    await confirm(await lastLink());
    assert.equal(await t.select({ lists: ['news'] }, 'email'), 'a');
  });

  for (const used of [true, false]) {
    it(`lets no ${used ? 'used' : 'unused'} link undo a later unsubscribe, but a new one`, async () => {
      await t.save({ id: 'a', email: 'a@example.org', optinMarketing: true });
      await submit('a@example.org');
      const link = await lastLink();
      if (used) await confirm(link);
      t.time.aheadMs += 1000;
      await setConsent(t.app, person('a'), 'a', 'marketing', false);
      assert.deepEqual([(await visit(link)).status, (await confirm(link)).status], [404, 404]);
      assert.equal((await t.get('a')).status, 'unsubscribed');
      await submit('a@example.org');
      await confirm(await lastLink());
      assert.equal(await t.select({ lists: ['news'] }, 'email'), 'a');
    });
  }

  it('restarts only the list that is confirmed, and spoils no link to another', async () => {
    await t.ok('POST', '/lists', { name: 'offers', public: true });
    await t.save({ id: 'a', email: 'a@example.org', lists: ['offers', 'tips'], status: 'unsubscribed' });
    await visit('/signup/offers', { method: 'POST', body: new URLSearchParams({ email: 'a@example.org' }) });
    const offers = await lastLink();
    await submit('a@example.org');
    t.time.aheadMs += 1000;
    await confirm(await lastLink());
    await t.import('id,lists\na,tips');
    assert.deepEqual((await t.get('a')).lists, ['news']);
    await confirm(offers);
    assert.deepEqual((await t.get('a')).lists, ['news', 'offers']);
  });

  it('honours the link of an id that was merged away, once', async () => {
    await t.save({ id: 'a', telegramId: 17 });
    await t.save({ id: 'b', email: 'a@example.org' });
    await submit('a@example.org');
    await mergeSubscribers(t.app, operator, 'a', 'b');
    await confirm(await lastLink());
    assert.equal(await t.select({ lists: ['news'] }, 'email'), 'a');
    await t.ok('DELETE', '/lists/news/members/a');
    assert.equal((await confirm(await lastLink())).status, 404);
  });

  describe('after an erasure', () => {
    const email = 'zinaida@example.org';
    const links: string[] = [];
    beforeEach(async () => {
      await t.save({ id: 'a', email });
      await t.ok('POST', '/subscribers/a/erase');
      for (const place of [0, 1]) links[place] = await submit(email).then(lastLink);
    });
    const expire = async () => {
      t.time.aheadMs = 50 * 3_600_000;
      await t.app.readModels.catchUp();
      await eraseUnanswered(t.app);
    };

    it('merges nobody who has only asked to come back, even into one who has come back', async () => {
      await confirm(links[0]!);
      const people = await t.all();
      const [back, asking] = [people.find((row) => !row.returning)!, people.find((row) => row.returning)!];
      assert.equal(code(await mergeSubscribers(t.app, operator, back.id, asking.id)), 'subscriber-erased');
    });

    for (const pressed of [1, 2]) {
      it(`brings them back as one new person by ${pressed} of their 2 links`, async () => {
        for (const link of links.slice(0, pressed)) assert.equal((await confirm(link)).status, 200);
        await expire();
        const [back, ...others] = await t.all();
        assert.deepEqual([back!.id === 'a', others], [false, []]);
        assert.equal(await t.select({ lists: ['news'] }, 'email'), back!.id);
        assert.equal((await t.save({ email, name: 'Zinaida' })).id, back!.id);
      });
    }

    it("lets nobody else use a stranger's request, and forgets the address again", async () => {
      const [waiting] = await t.all();
      assert.equal(
        code(await t.trySave({ id: waiting!.id, status: 'active', optinMarketing: true })),
        'subscriber-erased',
      );
      assert.equal((await t.import(`email\n${email}`, { consent: true })).rejectedCount, 1);
      assert.equal(await t.select({ everyone: true }, 'email', 'urgent'), '');
      await expire();
      assert.doesNotMatch(JSON.stringify([await t.all(), await wholeLog(t.app.log)]), /zinaida/);
      assert.equal(code(await t.trySave({ email })), 'subscriber-erased');
    });
  });

  it('refuses a link that is altered, old, or for an address since changed', async () => {
    await t.save({ id: 'a', email: 'a@example.org' });
    await t.ok('POST', '/lists', { name: 'other', public: true });
    await submit('a@example.org');
    const link = await lastLink();
    const payload = Buffer.from(`${Date.now() + 1e6}\nother\na`).toString('base64url');
    for (const bad of [link.slice(0, -1), link.replace(/[\w-]+\./, `${payload}.`), '/confirm/x']) {
      assert.equal((await confirm(bad)).status, 404);
    }
    t.time.aheadMs = 49 * 3_600_000;
    assert.equal((await confirm(link)).status, 404);
    t.time.aheadMs = 0;
    assert.equal((await visit(link)).status, 200);
    await t.save({ id: 'a', email: 'b@example.org' });
    assert.equal((await confirm(link)).status, 404);
    assert.deepEqual((await t.get('a')).lists, []);
  });

  it('limits each client and each mailbox, across processes', async () => {
    const second = await startPeople(undefined, t.dir);
    try {
      const answers = await Promise.all(
        Array.from({ length: perClient.requests + 5 }, (_, n) =>
          submit(`a+${n}@example.org`, { url: n % 2 ? t.url : second.url }),
        ),
      );
      assert.equal(answers.filter(({ status }) => status === 200).length, perClient.requests);
      assert.equal(answers.filter(({ status }) => status === 429).length, 5);
      assert.equal((await mails()).length, perAddress.requests);
      assert.equal((await submit('b@example.org', { client: '192.0.2.2' })).status, 200);
      t.time.aheadMs = perClient.windowMs;
      assert.equal((await submit('c@example.org')).status, 200);
    } finally {
      await second.stop();
    }
  });

  it('is unavailable while no mail can be sent', async () => {
    const mute = await startPeople({}, t.dir);
    const { status } = await submit('a@example.org', { url: mute.url }).finally(mute.stop);
    assert.deepEqual([status, await t.all()], [503, []]);
  });
});
