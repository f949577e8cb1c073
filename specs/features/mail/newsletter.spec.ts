import assert from 'node:assert/strict';
import { startSmtp } from '../../support/smtp.js';
import { until } from '../../support/until.js';
import { picture } from '../console/support.js';
import { addressOf, imagesOf, linksOf, type MailService, publicUrl, startMailService } from './support.js';

describe('a newsletter', () => {
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  let service: MailService;
  before(async () => {
    smtp = await startSmtp();
    service = await startMailService(smtp.url);
    await service.addReaders('news', 2);
  });
  after(async () => {
    await service.stop();
    await smtp.close();
  });

  const content = {
    subject: 'Spring',
    preheader: 'Open in {{city}}',
    markdown: '# Hello, {{name}}\n\n[Book](https://shop.example/?city={{city}} "button")',
  };
  const mailTo = (id: string) => smtp.mails.findLast(({ recipients }) => recipients.includes(addressOf(id)))!;
  const pageOf = (id: string) => linksOf(mailTo(id)).find((link) => link.includes('/o/mail/'))!;
  const preview = (parts: object) => service.api('POST', '/previews/email', { content: { subject: 'Hi', ...parts } });
  const refused = async (answer: ReturnType<typeof preview>) => {
    const { status, body } = await answer;
    return [status, body.code, body.field];
  };

  it('goes out in the brand, tracked, and keeps the Markdown that was written', async () => {
    const logo = await service.upload(picture.buffer);
    const brand = { name: 'A & {{B}}', logo: logo.id, color: '#AA1133', footer: 'For {{email}}', address: '1 St\nUfa' };
    await service.ok('PATCH', '/brand', brand);
    const campaign = await service.send('news', { content });
    assert.deepEqual(campaign.content, content);
    const mail = mailTo('news-1');
    for (const part of ['Open in Казань', 'Hello, Reader 1</h1>', 'background:#AA1133', '1 St<br>Ufa'])
      assert.ok(mail.html?.includes(part), part);
    assert.match(mail.text ?? '', /^A & \{\{B\}\}\s+Hello, Reader 1[^]*For news-1@example.org/);
    assert.deepEqual(
      imagesOf(mail).map((url) => url.split('?')[0]),
      [logo.url],
    );
    const button = await service.visit(linksOf(mail).find((link) => link.includes('/l/'))!);
    assert.equal(button.headers.get('location'), `https://shop.example/?city=${encodeURIComponent('Казань')}`);
  });

  it('shows each reader their own copy in a browser, as it was sent, until they are erased', async () => {
    await service.send('news', { content });
    await service.ok('PATCH', '/brand', { address: 'Moved' });
    const page = await service.visit(pageOf('news-2'));
    assert.match(page.headers.get('content-security-policy') ?? '', /^sandbox allow-popups /);
    assert.equal((await page.text()).trim(), mailTo('news-2').html?.replaceAll('\r\n', '\n').trim());
    assert.equal((await service.visit(pageOf('news-2').slice(0, -1))).status, 404);
    await service.ok('POST', '/subscribers/news-2/erase');
    assert.equal((await service.visit(pageOf('news-2'))).status, 404);
    assert.match(await (await service.visit(`${publicUrl}/o/mail/sample`)).text(), /test mail/);
  });

  it('takes no private file as the logo, and warns of one as a picture', async () => {
    const { id } = await service.upload(picture.buffer, '?private=true');
    assert.deepEqual(await refused(service.api('PATCH', '/brand', { logo: id })), [422, 'asset-private', 'logo']);
    const url = `${publicUrl}/assets/${id}`;
    for (const parts of [{ markdown: `![Dot](${url})` }, { html: `<img src="${url}">` }])
      assert.deepEqual(
        (await preview(parts)).body.warnings?.map(({ code }) => code),
        ['image-private'],
      );
  });

  it('gives HTML a browser link only where it asks for one', async () => {
    await service.send('news', { content: { subject: 'Hi', html: '<a href="{{browser_url}}">Hi, {{name}}</a>' } });
    assert.match(await (await service.visit(pageOf('news-1'))).text(), /Hi, Reader 1/);
    await service.send('news');
    assert.equal(pageOf('news-1'), undefined);
  });

  it('sends a single message in the layout, with no page and no unsubscribe link', async () => {
    const before = smtp.mails.length;
    await service.ok('POST', '/messages', { subscriberId: 'news-1', channel: 'email', content });
    await until(() => smtp.mails.length > before);
    assert.deepEqual(linksOf(mailTo('news-1')), [`https://shop.example/?city=${encodeURIComponent('Казань')}`]);
  });

  it('warns of what Gmail would clip, and of a link that leads nowhere', async () => {
    const codes = async (parts: object) =>
      ((await preview(parts)).body.warnings ?? []).map(({ code, field }: never) => `${code} in ${field}`);
    assert.deepEqual(await codes({ markdown: 'я'.repeat(45_000) }), []);
    assert.deepEqual(await codes({ markdown: 'я'.repeat(51_000) }), ['mail-clipped in content.markdown']);
    assert.deepEqual(await codes({ html: 'a'.repeat(103_000) }), ['mail-clipped in content.html']);
    assert.deepEqual(await codes({ markdown: '[a](www.example.org)' }), ['link-incomplete in content.markdown']);
  });

  it('refuses parts that do not go together, and a brand that would spoil every mail', async () => {
    const field = 'content.markdown';
    assert.deepEqual(await refused(preview({ markdown: 'a', html: 'b' })), [422, 'markdown-with-html', field]);
    assert.deepEqual(await refused(preview({ markdown: '{{nope}}' })), [422, 'placeholder-unknown', field]);
    assert.deepEqual(await refused(preview({ markdown: 'a'.repeat(200_001) })), [422, 'content-too-large', field]);
    const change = (body: object) => refused(service.api('PATCH', '/brand', body));
    const { id } = await service.upload(Buffer.from('<svg/>'));
    assert.deepEqual(await change({ logo: id }), [422, 'logo-not-picture', 'logo']);
    assert.deepEqual(await change({ footer: '{{nope}}' }), [422, 'placeholder-unknown', 'footer']);
    assert.equal((await change({ color: 'red;x' }))[2], 'color');
  });
});
