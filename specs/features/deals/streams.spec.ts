import assert from 'node:assert/strict';
import { until } from '../../support/until.js';
import { anna, boris, dealsForEachTest, members, range, requested, vera } from './fixture.js';

const tokenOf = async (deals, userId) => (await deals.ok('POST', '/chats/tokens', { userId })).token;
const complete = (deals, event) => deals.ok('POST', `/deals/${event.DealId}/documents/${event.DocumentId}/complete`);
const brief = (messages) => messages.map(({ seq, actionStatus }) => `${seq} ${actionStatus}`);

describe('the stream of a deal chat', () => {
  const start = dealsForEachTest();

  it('pushes each member their own view, from another process too', async () => {
    const one = await start();
    const two = await start({ dir: one.dir });
    const dealId = await one.newDeal();
    await one.request(requested(dealId));
    const [hers, his] = [await one.listen(dealId), await two.listen(dealId, `as=${boris}`)];
    await one.request(requested(dealId));
    assert.deepEqual(await hers.has(1), (await one.feed(dealId, anna)).slice(1));
    assert.deepEqual(await his.has(1), (await one.feed(dealId, boris)).slice(1));
    assert.notEqual(hers.messages[0].text, his.messages[0].text);
  });

  it('pushes a closed card again', async () => {
    const deals = await start();
    const event = requested(await deals.newDeal());
    await deals.request(event);
    const stream = await deals.listen(event.DealId);
    await complete(deals, event);
    assert.deepEqual(await stream.has(1), await deals.feed(event.DealId));
    assert.equal(stream.messages[0].actionStatus, 'Completed');
  });

  it('misses nothing and repeats nothing across reconnects, even before its first card', async () => {
    const deals = await start();
    const dealId = await deals.newDeal();
    const [first, second] = [requested(dealId), requested(dealId)];
    await deals.request(first);
    let stream = await deals.listen(dealId);
    for (const [meanwhile, expected] of [
      [() => deals.request(second), '2 Pending'],
      [() => complete(deals, first), '1 Completed'],
      [() => complete(deals, second), '2 Completed'],
      [() => deals.request(requested(dealId)), '3 Pending'],
    ]) {
      stream.close();
      await meanwhile();
      stream = await deals.listen(dealId, `as=${anna}`, { 'last-event-id': stream.lastEventId });
      assert.deepEqual(brief(await stream.has(1)), [expected]);
    }
  });

  it('goes on from a seq, and starts over from an id that the chat never gave', async () => {
    const deals = await start();
    const dealId = await deals.newDeal([boris]);
    await Promise.all(range(130).map(() => deals.request(requested(dealId))));
    await deals.change(members(dealId, [anna]));
    const seqs = async (after, count) =>
      (await (await deals.listen(dealId, `as=${anna}&after=${after}`)).has(count)).map(({ seq }) => seq);
    assert.deepEqual(await seqs(128, 2), [129, 130]);
    assert.deepEqual([await seqs(0, 130), await seqs('130.999', 130)], [range(130), range(130)]);
    assert.equal((await deals.listen(dealId, `as=${anna}`, { 'last-event-id': 'x' })).status, 400);
  });

  it('ends for a removed member before any later card, and does not open again', async () => {
    const deals = await start();
    const dealId = await deals.newDeal();
    const [hers, his] = [await deals.listen(dealId), await deals.listen(dealId, `as=${boris}`)];
    await deals.change(members(dealId, [anna]));
    await deals.request(requested(dealId));
    await Promise.all([hers.has(1), until(() => his.ended)]);
    assert.deepEqual([his.messages, hers.ended], [[], false]);
    assert.equal((await deals.listen(dealId, `as=${boris}`, { 'last-event-id': his.lastEventId })).status, 403);
  });

  it('ends when its token expires, and at shutdown', async () => {
    const deals = await start({ env: { VESTNIK_CHAT_TOKEN_SECONDS: '60' } });
    const dealId = await deals.newDeal();
    const operators = await deals.listen(dealId);
    const token = await tokenOf(deals, anna);
    deals.faults.aheadMs = 56_000;
    const hers = await deals.listen(dealId, `token=${token}`);
    await until(() => hers.ended);
    assert.deepEqual([hers.status, (await deals.listen(dealId, `token=${token}`)).status], [200, 401]);
    assert.equal(operators.ended, false);
    await deals.stop();
    await until(() => operators.ended);
  });

  it('sends heartbeats while idle, and reads no store for them', async () => {
    let [reads, skipped] = [0, 0];
    const deals = await start({
      roles: ['api'],
      wrap: ({ clock, log, ...ports }) => ({
        ...ports,
        log: {
          ...log,
          read: (stream, ...rest) => ((reads += Number(/^chat/.test(stream))), log.read(stream, ...rest)),
        },
        clock: {
          ...clock,
          elapsed: () => clock.elapsed() + skipped,
          sleep: (ms, signal) => clock.sleep(Math.min(ms, 50), signal),
        },
      }),
    });
    const stream = await deals.listen(await deals.newDeal());
    const beat = async (count) => {
      skipped += 15_000;
      await until(() => stream.comments === count);
      return reads;
    };
    assert.equal(await beat(2), await beat(3));
  });

  it('is refused beyond the limit, until another closes', async () => {
    const deals = await start({ env: { VESTNIK_CHAT_MAX_STREAMS: '1' } });
    const dealId = await deals.newDeal();
    const stream = await deals.listen(dealId);
    assert.equal((await deals.listen(dealId)).status, 503);
    stream.close();
    await until(async () => (await deals.metric('messenger_chat_streams')) === 0);
    assert.equal((await deals.listen(dealId)).status, 200);
  });
});

describe('a member token', () => {
  const start = dealsForEachTest();

  it('opens the three routes as its user, and nothing else', async () => {
    const deals = await start();
    const [dealId, others] = [await deals.newDeal(), await deals.newDeal([vera])];
    const token = await tokenOf(deals, anna.toUpperCase());
    const status = async (method, path, bearer = token) =>
      (await deals.api(method, path, undefined, { authorization: `Bearer ${bearer}` })).status;

    for (const path of [`/deals/${dealId}/messages`, `/chats?as=${anna}`]) assert.equal(await status('GET', path), 200);
    assert.equal((await deals.listen(dealId, `as=${anna}&token=${token}`)).status, 200);
    for (const path of [`/chats?as=${boris}`, `/deals/${dealId}/stream?as=${boris}`, `/deals/${others}/messages`]) {
      assert.equal(await status('GET', path), 403, path);
    }
    assert.equal(await status('POST', '/chats/tokens'), 401);
    assert.equal(await status('GET', `/deals/${dealId}`), 401);
    const forged = token.replace(/^[^.]+/, Buffer.from(boris).toString('base64url'));
    assert.equal(await status('GET', '/chats', forged), 401);
    assert.equal((await deals.listen(dealId, `as=${anna}&token=spec-operator-token`)).status, 401);
    assert.ok(!JSON.stringify(deals.lines).includes(token));
  });

  it("leaves one count of wrong operator's tokens for all routes", async () => {
    const deals = await start();
    const status = async (path, token) =>
      (await fetch(`${deals.url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } })).status;
    for (let wrong = 0; wrong < 20; wrong++) assert.equal(await status('/crm/parked', `wrong-${wrong}`), 401);
    assert.equal(await status(`/chats?as=${anna}`, 'another'), 429);
  });

  it('locks nobody out by expiring', async () => {
    const deals = await start();
    const tokens = await Promise.all(range(25).map((n) => tokenOf(deals, `user-${n}`)));
    deals.faults.aheadMs = 901_000;
    for (const token of tokens) {
      assert.equal((await deals.api('GET', '/chats', undefined, { authorization: `Bearer ${token}` })).status, 401);
    }
    assert.equal((await deals.api('GET', `/chats?as=${anna}`)).status, 200);
  });

  it('works from the pages that VESTNIK_CORS_ORIGINS admits', async () => {
    const crm = 'https://crm.example.org';
    const deals = await start({ env: { VESTNIK_CORS_ORIGINS: `https://other.example.org, ${crm}/` } });
    const ask = async (method, path, origin) => {
      const { status, headers } = await fetch(`${deals.url}/api/v1${path}`, { method, headers: { origin } });
      return [status, headers.get('access-control-allow-origin')];
    };
    assert.deepEqual(await ask('OPTIONS', '/chats', crm), [204, crm]);
    assert.deepEqual(await ask('GET', `/chats?token=${await tokenOf(deals, anna)}`, crm), [200, crm]);
    assert.deepEqual(await ask('GET', '/chats', crm), [401, crm]);
    assert.deepEqual(await ask('OPTIONS', '/chats', 'https://else.example.org'), [204, null]);
    assert.deepEqual(await ask('OPTIONS', '/chats/tokens', crm), [405, null]);
  });
});
