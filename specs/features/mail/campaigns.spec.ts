import assert from 'node:assert/strict';
import { isOurMessageId } from '../../../application/engagement/mail-reports.js';
import { headerOf, startScriptedSmtp, startSmtp } from '../../support/smtp.js';
import { until } from '../../support/until.js';
import {
  addressOf,
  content,
  imagesOf,
  linksOf,
  type MailService,
  startMailService,
  unsubscribeLinkOf,
} from './support.js';

describe('an email campaign', () => {
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  let service: MailService;
  before(async () => {
    smtp = await startSmtp();
    service = await startMailService(smtp.url);
  });
  after(async () => {
    await service.stop();
    await smtp.close();
  });

  const reader = (id: string, more = {}) =>
    service.ok('POST', '/subscribers', { id, email: addressOf(id), optinMarketing: true, ...more });

  it('sends each reader one mail of their own, with both parts and one-click headers', async () => {
    await service.addReaders('first', 5);
    const { id, stats } = await service.send('first');
    const counts = {
      failed: 0,
      skipped: 0,
      unknown: 0,
      pending: 0,
      bounced: 0,
      opened: 0,
      clicked: 0,
      unsubscribed: 0,
    };
    assert.deepEqual(stats, { total: 5, sent: 5, ...counts });
    assert.equal(new Set(smtp.mails.map(({ messageId }) => messageId)).size, 5);

    const [mail] = smtp.to(addressOf('first-2'));
    assert.deepEqual(
      [mail.subject, mail.from, mail.secure],
      ['Hello, Reader 2', { name: 'Вестник', address: 'news@example.org' }, true],
    );
    assert.match(mail.text!, /^Hi, Reader 2\. Shop <https/);
    assert.equal(headerOf(mail, 'list-unsubscribe-post'), 'List-Unsubscribe=One-Click');
    assert.ok(linksOf(mail).includes(unsubscribeLinkOf(mail)) && mail.text!.includes(unsubscribeLinkOf(mail)));
    assert.match(mail.messageId!, new RegExp(`^<${id}\\.[\\da-f.]+@example\\.org>$`));
    assert.ok(await isOurMessageId(service.app, mail.messageId!));
  });

  it('reaches people on several lists once, and nobody excluded, without consent or barred by their source', async () => {
    await service.ok('PUT', '/source-policies/meeting', { allowed: ['report'] });
    await reader('both', { lists: ['a', 'b'] });
    await reader('excluded', { lists: ['a', 'c'] });
    await reader('silent', { lists: ['a'], optinMarketing: false });
    await reader('met', { lists: ['b'], source: 'meeting' });
    await reader('no-address', { lists: ['b'], email: null });
    const audience = { lists: ['a', 'b'], excludeLists: ['c'] };
    assert.deepEqual(await service.ok('POST', '/audiences/count', { channel: 'email', audience }), {
      matching: 4,
      reachable: 1,
      overCap: 0,
      overCapIsEstimate: false,
      waiting: null,
    });
    const { id } = await service.send('a', { audience });
    assert.deepEqual(
      (await service.ledger(id)).map(({ subscriberId }) => subscriberId),
      ['both'],
    );
  });

  it("lets no subscriber's value add a header, a recipient or markup", async () => {
    const city = 'x\r\nBcc: spy@example.org\r\n\r\n.\r\n<script>alert("1")</script>&y=2';
    await reader('hostile', { lists: ['hostile'], fields: { city } });
    await service.send('hostile', { content: { ...content, subject: '{{city}}', html: `${content.html}{{city}}` } });
    const [mail] = smtp.to(addressOf('hostile'));
    assert.deepEqual([mail.recipients.length, headerOf(mail, 'bcc')], [1, undefined]);
    assert.equal(mail.subject, 'x Bcc: spy@example.org . <script>alert("1")</script>&y=2');
    assert.match(mail.html!, /&lt;script&gt;alert\(&quot;1&quot;\)/);
    const landed = new URL((await service.visit(linksOf(mail)[0])).headers.get('location')!);
    assert.deepEqual(Object.fromEntries(landed.searchParams), { x: '1', city });
  });

  it('copies a named template in when it is accepted', async () => {
    await service.addReaders('framed', 1);
    const template = {
      name: 'Письмо / 1',
      subject: 'News',
      html: '<h1>Club</h1>{{content}}',
      replyTo: 'ask@example.org',
    };
    await service.ok('POST', '/templates', template);
    assert.deepEqual(
      (await service.ok('GET', '/templates')).items.map(({ name }) => name),
      [template.name],
    );
    const { id } = await service.start('framed', {
      draft: true,
      content: { template: template.name, html: '<p>For {{email}}</p>' },
    });
    await service.ok('DELETE', `/templates/${encodeURIComponent(template.name)}`);
    assert.deepEqual((await service.ok('GET', '/templates')).items, []);
    await service.ok('POST', `/broadcasts/${id}/send`);
    const mail = await until(() => smtp.to(addressOf('framed-1'))[0]);
    assert.ok(mail.html!.startsWith('<h1>Club</h1><p>For framed-1@example.org</p>'));
    assert.equal(mail.replyTo![0].address, 'ask@example.org');
  });

  it('has a preview and a test send, which count nothing and unsubscribe nobody', async () => {
    await service.addReaders('tested', 1);
    const { id } = await service.start('tested', { draft: true });
    const preview = await service.ok('GET', `/broadcasts/${id}/preview?subscriberId=tested-1`);
    assert.equal(preview.subject, 'Hello, Reader 1');
    const { results } = await service.ok('POST', `/broadcasts/${id}/test`, {
      to: 'me@example.org',
      subscriberId: 'tested-1',
    });
    assert.deepEqual(results, [
      { to: 'me@example.org', accepted: true, reason: null, reasonCode: null, reasonParts: [] },
    ]);
    const [mail] = smtp.to('me@example.org');
    assert.deepEqual([mail.html!.trim(), imagesOf(mail)], [preview.html, []]);
    assert.equal((await service.visit(unsubscribeLinkOf(mail), { method: 'POST' })).status, 200);
    assert.equal((await service.ok('GET', '/subscribers/tested-1')).optinMarketing, true);
    assert.deepEqual(await service.ledger(id), []);
  });

  const refusals: [string, object, string][] = [
    ['no subject', { content: { html: '<p>x</p>' } }, 'content.subject'],
    ['no body', { content: { subject: 'x' } }, 'content.html'],
    ['a subject of two lines', { content: { ...content, subject: 'a\r\nBcc: b@example.org' } }, 'content.subject'],
    ['two senders', { content: { ...content, from: 'a@example.org, b@example.org' } }, 'content.from'],
    ['a misspelt field', { content: { subject: 'x', text: '{{nmae}}' } }, 'content.text'],
    ['an unknown template', { content: { template: 'none' } }, 'content.template'],
    ["Telegram's buttons", { content: { ...content, buttons: [] } }, 'content.buttons'],
    ['mail for Telegram', { channel: 'telegram' }, 'content.subject'],
    ['paid sending', { paid: true }, 'paid'],
  ];
  for (const [name, request, field] of refusals) {
    it(`refuses ${name}`, async () => {
      const { status, body } = await service.api('POST', '/broadcasts', {
        channel: 'email',
        audience: { everyone: true },
        content,
        ...request,
      });
      assert.deepEqual([[400, 422].includes(status), body.field], [true, field]);
    });
  }

  it('lends its unsubscribe link to a single message that is marketing, or has a place for one', async () => {
    await service.addReaders('one', 3);
    const single = async (subscriberId: string, html: string, category?: string) => {
      const content = { subject: 'Hi', html };
      await service.ok('POST', '/messages', { channel: 'email', subscriberId, category, content });
      return until(() => smtp.to(addressOf(subscriberId))[0]);
    };
    const receipt = await single('one-1', 'Paid');
    assert.deepEqual([linksOf(receipt), headerOf(receipt, 'list-unsubscribe')], [[], undefined]);
    for (const [id, mail] of [
      ['one-2', await single('one-2', 'An offer', 'marketing')],
      ['one-3', await single('one-3', '<a href="{{unsubscribe_url}}">Leave</a>')],
    ] as const) {
      assert.deepEqual(linksOf(mail), [unsubscribeLinkOf(mail)]);
      assert.equal((await service.visit(unsubscribeLinkOf(mail), { method: 'POST' })).status, 200);
      assert.equal((await service.ok('GET', `/subscribers/${id}`)).status, 'unsubscribed');
    }
  });

  it('is refused when it excludes a list that does not exist, since a slip would spare nobody', async () => {
    const audience = { everyone: true, excludeLists: ['staf'] };
    const { status, body } = await service.api('POST', '/broadcasts', { channel: 'email', audience, content });
    assert.deepEqual([status, body.code, body.field], [422, 'list-not-found', 'audience.excludeLists']);
  });

  it('is refused, and not counted, when one of its lists does not exist; an empty list will do', async () => {
    await service.ok('POST', '/lists', { name: 'spring', title: 'Spring' });
    const request = (...lists: string[]) => ({ channel: 'email', audience: { lists } });
    const { id } = await service.ok('POST', '/broadcasts', { ...request('Spring'), content, draft: true });
    const slip = request('spring', 'sprung');
    for (const { status, body } of [
      await service.api('POST', '/broadcasts', { ...slip, content }),
      await service.api('PATCH', `/broadcasts/${id}`, { audience: slip.audience }),
      await service.api('POST', '/audiences/count', slip),
    ]) {
      assert.deepEqual([status, body.code, body.field], [422, 'list-not-found', 'audience.lists']);
      assert.match(body.detail, /"sprung"/);
    }
  });

  it('cannot be recalled or corrected', async () => {
    const { id } = await service.start('first', { sendAt: '2999-01-01T00:00:00Z' });
    assert.equal((await service.api('POST', `/broadcasts/${id}/recall`)).body.code, 'channel-not-amendable');
    const corrected = await service.api('POST', `/broadcasts/${id}/correct`, { content: { text: 'x' } });
    assert.equal(corrected.body.code, 'channel-not-amendable');
  });

  for (const [unset, code] of [
    ['VESTNIK_PUBLIC_URL', 'public-url-unset'],
    ['SMTP_URL', 'email-off'],
  ]) {
    it(`can be drafted but not sent without ${unset}`, async () => {
      const bare = await startMailService(smtp.url, { env: { [unset]: '' } });
      try {
        const request = { channel: 'email', audience: { everyone: true }, content: { subject: 'x', text: 'x' } };
        assert.equal((await bare.api('POST', '/broadcasts', request)).body.code, code);
        const { id } = await bare.ok('POST', '/broadcasts', { ...request, draft: true });
        assert.equal((await bare.api('POST', `/broadcasts/${id}/send`)).body.code, code);
      } finally {
        await bare.stop();
      }
    });
  }

  it('loses nobody to a relay that throttles and hangs up, and drops only the dead address', async () => {
    const once = new Map([
      ['RCPT rough-2', '450 4.2.0 Greylisted'],
      ['RCPT rough-4', '421 4.7.0 Slow down'],
      ['DATA rough-6', 'reset'],
      ['dot rough-8', 'close'],
    ]);
    const relay = await startScriptedSmtp((stage, { to }) => {
      const key = `${stage} ${to.split('@')[0]}`;
      const action = key === 'RCPT rough-9' ? `550 5.1.1 <${to}>: User unknown` : once.get(key);
      once.delete(key);
      return action;
    });
    const rough = await startMailService(relay.url);
    try {
      await rough.addReaders('rough', 10);
      const { id, stats } = await rough.send('rough');
      assert.deepEqual([stats.sent, stats.failed, once.size], [9, 1, 0]);
      for (const { subscriberId, possibleDuplicate } of await rough.ledger(id)) {
        const copies = relay.kept.filter((to) => to === addressOf(subscriberId)).length;
        const expected = { 'rough-8': 2, 'rough-9': 0 }[subscriberId as string] ?? 1;
        assert.deepEqual([subscriberId, copies, possibleDuplicate], [subscriberId, expected, expected === 2]);
      }
      assert.equal((await rough.ok('GET', '/subscribers/rough-9')).status, 'bounced');
    } finally {
      await rough.stop();
      await relay.close();
    }
  });
});
