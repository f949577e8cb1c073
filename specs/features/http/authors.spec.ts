import assert from 'node:assert/strict';
import { wholeLog } from '../../support/log.js';
import { startService } from '../../support/service.js';
import { until } from '../../support/until.js';
import { anna, dealsAt, requested } from '../deals/fixture.js';

describe('the authors of events made over HTTP', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  const env = {
    VESTNIK_PUBLIC_URL: 'https://news.example.org',
    SMTP_URL: 'smtp://127.0.0.1:1',
    MAIL_FROM: 'news@example.org',
  };
  // No worker appends in these roles, so every event comes from a request.
  before(async () => (service = await startService({ roles: ['api', 'projector'], env })));
  after(() => service.stop());

  async function eventsOf(requests: () => Promise<unknown>) {
    const { log } = service.app;
    const from = await log.head();
    await requests();
    return wholeLog(log, from);
  }

  it('is the operator, whichever route they use', async () => {
    const { ok, url } = service;
    const content = { text: 'Hello' };
    const events = await eventsOf(async () => {
      await ok('POST', '/subscribers', { id: 'a', telegramId: 1 });
      await ok('POST', '/lists', { name: 'news', public: true });
      await ok('POST', '/templates', { name: 'plain', subject: 'Hi', text: 'Hello' });
      const { id } = await ok('POST', '/broadcasts', { audience: { everyone: true }, content });
      await ok('POST', `/broadcasts/${id}/cancel`);
      await ok('POST', '/messages', { subscriberId: 'a', content });
      await ok('POST', '/publications', { chatId: -100, content });
      const deals = dealsAt(url);
      await deals.request(requested(await deals.newDeal([anna])));
    });
    const prefixes = new Set(events.map(({ stream }) => stream.split('-')[0]));
    for (const prefix of ['subscriber', 'list', 'template', 'broadcast', 'message', 'publication', 'chat']) {
      assert.ok(prefixes.has(prefix), prefix);
    }
    for (const { event, envelope } of events)
      assert.deepEqual(envelope?.by, { kind: 'key', id: 'operator' }, event.type);
  });

  it('is the system for a sign-up by a stranger, and the subscriber for their confirmation', async () => {
    const post = (path: string, body?: URLSearchParams) => fetch(service.url + path, { method: 'POST', body });
    await service.ok('POST', '/lists', { name: 'open', public: true });
    const asked = await eventsOf(() => post('/signup/open', new URLSearchParams({ email: 'reader@example.org' })));
    assert.deepEqual(new Set(asked.map(({ envelope }) => envelope?.by.kind)), new Set(['system']));

    const mail = await until(async () =>
      (await service.ok('GET', '/messages')).items.find(({ channel }) => channel === 'email'),
    );
    const confirmed = await eventsOf(() => post(/\/confirm\/[\w.-]+/.exec(mail.content.html)![0]));
    assert.ok(confirmed.length > 0);
    for (const { envelope } of confirmed) assert.deepEqual(envelope?.by, { kind: 'subscriber', id: mail.subscriberId });
  });
});
