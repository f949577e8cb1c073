import assert from 'node:assert/strict';
import { reportMail } from '../../../application/engagement/mail-reports.js';
import { leaveLists } from '../../../application/people/commands.js';
import { operator } from '../../../domain/access/actor.js';
import { startSmtp } from '../../support/smtp.js';
import { until } from '../../support/until.js';
import { linksOf, type MailService, startMailService } from '../mail/support.js';

describe('the feed', () => {
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  let service: MailService;
  let cursor = '';
  before(async () => {
    smtp = await startSmtp();
    service = await startMailService(smtp.url);
  });
  after(async () => {
    await service.stop();
    await smtp.close();
  });

  async function poll() {
    const { items, nextCursor } = await service.ok('GET', `/events?cursor=${cursor}`);
    cursor = nextCursor;
    return items.map(({ type, data }) => [type, data]);
  }
  /** The data of the next event of that type. */
  const next = (type: string) => until(async () => (await poll()).find(([told]) => told === type)?.[1], type);

  it('pages in order, and keeps a cursor to poll with at its end', async () => {
    await service.addReaders('paged', 3);
    const first = await service.ok('GET', '/events?limit=2');
    const second = await service.ok('GET', `/events?limit=2&cursor=${first.nextCursor}`);
    assert.deepEqual(
      [first, second].map(({ items, hasMore }) => [items.map(({ data }) => data.subscriberId), hasMore]),
      [
        [['paged-1', 'paged-2'], true],
        [['paged-3'], false],
      ],
    );
    cursor = second.nextCursor;
    assert.deepEqual(await poll(), []);
    assert.equal((await service.api('GET', `/events?cursor=${cursor.slice(1)}`)).body.field, 'cursor');
  });

  it('goes on from a cursor whose last events an erasure has cut', async () => {
    await service.ok('POST', '/subscribers', { id: 'ann', name: 'Ann', telegramId: 601 });
    const ann = service.sandbox.user({ id: 601 });
    for (const text of ['My phone is 555-0100', 'Call me']) {
      ann.send(text);
      const { replyId, ...data } = await next('reply.received');
      assert.deepEqual(
        [typeof replyId, data],
        ['string', { subscriberId: 'ann', sender: 'default', broadcastId: null }],
      );
    }
    await service.ok('POST', '/subscribers/ann/erase');
    assert.deepEqual(await poll(), [['subscriber.erased', { subscriberId: 'ann' }]]);
  });

  it("tells of a person's click and of a bounce, and not of a scanner's click", async () => {
    await service.addReaders('news', 1);
    const { id: broadcastId } = await service.send('news');
    const [mail] = smtp.to('news-1@example.org');
    const [link] = linksOf(mail);
    await poll();
    await service.visit(link, { headers: { 'user-agent': 'Proofpoint' } });
    assert.deepEqual(await poll(), []);
    await service.visit(link);
    const copy = { subscriberId: 'news-1', broadcastId };
    const { linkId, ...clicked } = await next('delivery.clicked');
    const { url } = await service.ok('GET', `/links/${linkId}`);
    assert.deepEqual([clicked, url], [copy, 'https://shop.example/a?x=1&city={{city}}#top']);
    await reportMail(service.app, mail.messageId!, { kind: 'bounced', class: 'dead', status: '5.1.1', at: Date.now() });
    assert.deepEqual(await next('delivery.bounced'), { ...copy, class: 'dead', status: '5.1.1' });
  });

  it('tells of each list that someone leaves, once', async () => {
    await service.ok('POST', '/subscribers', { id: 'bob', lists: ['a', 'b'] });
    await poll();
    for (const list of ['a', 'b']) await leaveLists(service.app, operator, 'bob', [list]);
    await service.ok('POST', '/subscribers', { id: 'bob', lists: ['a'], reconsent: true });
    assert.deepEqual(
      await poll(),
      ['a', 'b'].map((list) => ['subscriber.unsubscribed', { subscriberId: 'bob', scope: 'lists', lists: [list] }]),
    );
  });

  it('names a single message whose fate is unknown', async () => {
    await service.ok('POST', '/subscribers', { id: 'carl', telegramId: 602 });
    service.sandbox.inject({ chatId: 602, fault: { kind: 'reset', accepted: true } });
    const { id } = await service.ok('POST', '/messages', {
      subscriberId: 'carl',
      content: { text: 'Hi' },
      onUnknown: 'hold',
    });
    const { reasonCode } = await until(async () => (await service.ok('GET', '/messages?status=unknown')).items[0]);
    assert.deepEqual(await next('delivery.unknown'), { subscriberId: 'carl', messageId: id, reasonCode });
  });

  it('tells of the end of a sequence', async () => {
    const steps = [{ set: { fields: { welcomed: 'yes' } } }];
    const sequence = { name: 'Welcome', active: true, trigger: { type: 'event', name: 'paid' }, steps };
    const { id: sequenceId } = await service.ok('POST', '/sequences', sequence);
    await service.ok('POST', '/subscribers/carl/events', { name: 'paid' });
    assert.deepEqual(await next('sequence.finished'), { subscriberId: 'carl', sequenceId });
  });
});
