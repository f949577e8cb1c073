import assert from 'node:assert/strict';
import { createBroadcast } from '../../../application/broadcasts/commands.js';
import { operator } from '../../../domain/access/actor.js';
import { startService } from '../../support/service.js';

describe('warnings before sending', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  before(async () => {
    service = await startService();
    const people = 'id,telegram_id,City\na,1,Kazan\nb,2,Perm\nc,3,';
    await service.ok('POST', '/subscribers/import?consent=true', people);
    await service.ok('POST', '/subscribers', { id: 'd', fields: { city: 'Kazan' } });
  });
  after(() => service.stop());

  const everyone = { everyone: true };
  const codesOf = ({ warnings = [] }) => warnings.map(({ code }) => code);
  const draftMail = (html: string) =>
    service.ok('POST', '/broadcasts', {
      channel: 'email',
      audience: everyone,
      content: { subject: 'Hi', html },
      draft: true,
    });

  it('say once that custom emoji may turn plain', async () => {
    const html = '<tg-emoji emoji-id="1">🔥</tg-emoji> <tg-emoji emoji-id="2">🎁</tg-emoji>';
    const { warnings } = await service.ok('POST', '/broadcasts', {
      audience: everyone,
      content: { html },
      draft: true,
    });
    assert.deepEqual(
      warnings.map(({ code, details }) => [code, details.found]),
      [['custom-emoji', '🔥']],
    );
  });

  const faulty = {
    'link-incomplete': [
      ...['https://', 'www.example.org', 'example.org:8080/a', '/offer', '', 'https://https://example.org'].map(
        (href) => `<A HREF="${href}">Go</A>`,
      ),
      '<img src="logo.png">',
    ],
    'image-unsupported': [
      '<img src="https://example.org/a.SVG?v=2">',
      '<img src="data:image/svg+xml,x">',
      '<svg></svg>',
    ],
    'foreign-tag': ['*|FNAME|*', '<a href="*|UNSUB|*">Leave</a>', '%%name%%', '%FIRSTNAME%', '{% if a %}', '{$name}'],
  };
  for (const [code, samples] of Object.entries(faulty)) {
    it(`accepts a mail and says ${code}`, async () => {
      for (const html of samples) assert.deepEqual(codesOf(await draftMail(html)), [code], html);
    });
  }

  it('says nothing of a sound mail', async () => {
    const links = [
      'https://example.org/%D0%90%D0%AF?a=1',
      'mailto:a@example.org',
      'tel:+7900',
      '#top',
      '{{unsubscribe_url}}',
    ];
    const html = `<td width="100%">50% off, 20% more {{name|you}}</td><a name="top"></a><img src="https://example.org/a.svg.png">`;
    assert.deepEqual(
      (await draftMail(html + links.map((href) => `<a href="${href}">Go</a>`).join(''))).warnings,
      undefined,
    );
  });

  it('knows an uploaded SVG, whose address does not tell', async () => {
    const { id } = await service.upload('<svg xmlns="http://www.w3.org/2000/svg"/>');
    const html = `<img src="https://example.org/assets/${id}">`;
    assert.deepEqual(codesOf(await draftMail(html)), ['image-unsupported']);
  });

  it('warns wherever content comes in', async () => {
    const [content, sendAt] = [{ text: 'Hi *|FNAME|*' }, '2040-01-01T10:00:00Z'];
    const { id } = await service.ok('POST', '/broadcasts', {
      audience: everyone,
      content: { text: 'Hi' },
      sendAt,
      draft: true,
    });
    const requests = [
      ['PATCH', `/broadcasts/${id}`, { content }],
      ['POST', `/broadcasts/${id}/send`, undefined],
      ['POST', '/messages', { subscriberId: 'a', content, sendAt }],
      ['POST', '/previews', { subscriberId: 'a', content }],
      ['POST', '/previews/post', { content }],
      ['POST', '/previews/email', { content: { subject: 'Hi', ...content } }],
      ['POST', '/templates', { name: 'old', ...content }],
    ] as const;
    for (const [method, path, body] of requests)
      assert.deepEqual(codesOf(await service.ok(method, path, body)), ['foreign-tag'], path);
    const post = await service.ok('POST', '/publications', { chatId: '@misspelt', content, sendAt });
    assert.deepEqual([post.status, ...codesOf(post)], ['scheduled', 'chat-not-met', 'foreign-tag']);
  });

  describe('about the fields in conditions', () => {
    const where = (fields: object) => ({ audience: { ...everyone, segment: { fields } } });
    const count = (fields: object) => service.api('POST', '/audiences/count', where(fields));

    it("matches a field's name in any case", async () => {
      const conditions = [{ CITY: 'Kazan' }, { city: { in: ['Kazan', 'Perm'] } }, { ' cIty': { present: false } }];
      const found = await Promise.all(conditions.map(count));
      assert.deepEqual(
        found.map(({ body }) => [body.matching, ...codesOf(body)]),
        [[2], [3], [1]],
      );
    });

    it('warns of one that nobody has had', async () => {
      const { body } = await count({ ctiy: 'Kazan' });
      assert.deepEqual([body.matching, body.warnings[0].field], [0, 'audience.segment.fields.ctiy']);
    });

    it('refuses to match everyone by the absence of one', async () => {
      const misspelt = { ctiy: { present: false } };
      const { id } = await draftMail('Hi');
      const answers = [
        await count(misspelt),
        await service.api('POST', '/broadcasts', { ...where(misspelt), content: { text: 'Hi' } }),
        await service.api('PATCH', `/broadcasts/${id}`, where(misspelt)),
      ];
      for (const { status, body } of answers) assert.deepEqual([status, body.code], [422, 'field-unknown']);
    });

    it('never refuses an audience that is stored already', async () => {
      const stored = { ...where({ ctiy: { present: false } }), content: { text: 'Hi' } };
      await createBroadcast(service.app, operator, 'old', { ...stored, draft: true });
      await service.ok('PATCH', '/broadcasts/old', { ...stored, priority: 1 });
      assert.deepEqual(codesOf(await service.ok('POST', '/broadcasts/old/send')), ['field-unknown']);
    });
  });
});
