import assert from 'node:assert/strict';
import { channelRules } from '../../../application/content/channels.js';
import { dataInput } from '../../../application/content/data-schema.js';
import { saveSubscriber } from '../../../application/people/commands.js';
import { getPerson } from '../../../application/people/same-person.js';
import { operator } from '../../../domain/access/actor.js';
import { startApp } from '../../support/app.js';

describe('{{data.NAME}}', () => {
  let node;
  before(async () => {
    node = await startApp();
    const ann = { id: 'ann', telegramId: 7, email: 'ann@example.org', fields: { order: 'old', 'data.kept': 'field' } };
    await saveSubscriber(node.app, operator, ann);
    await node.app.readModels.catchUp();
  });
  after(() => node.stop());

  async function render(channel, content, data) {
    const person = { ...(await getPerson(node.app, 'ann')), data };
    const single = { content, person, category: null, job: 'j', order: '0' };
    const rendered = await channelRules[channel].renderSingle(node.app, single);
    return rendered.ok ? rendered.value.operation : rendered.refusal;
  }
  const hostile = '<b>&"{{name}}"</b>\r\nBcc: x';

  it('stays text in a Telegram message, and is encoded in its links', async () => {
    const buttons = [[{ text: '{{data.paid}}', url: 'https://example.org/{{data.order}}' }]];
    const text = '{{data.order}} {{ Data.SUM }} {{data.none|-}} {{data.null|-}} {{order}}';
    const { content } = await render(
      'telegram',
      { text, buttons },
      { order: hostile, sum: 0, paid: false, null: null },
    );
    assert.deepEqual(content, {
      text: `${hostile} 0 - - old`,
      buttons: [[{ text: 'false', url: `https://example.org/${encodeURIComponent(hostile)}` }]],
    });
  });

  it('stays text in every part of a mail', async () => {
    const content = { subject: '{{data.order}}', html: '<p title="{{data.order}}">{{data.order}}</p>' };
    const { subject, html, text } = (await render('email', content, { order: hostile })).letter();
    const escaped = '&lt;b&gt;&amp;&quot;{{name}}&quot;&lt;/b&gt;\r\nBcc: x';
    assert.equal(subject, '<b>&"{{name}}"</b> Bcc: x');
    assert.equal(html, `<p title="${escaped}">${escaped}</p>`);
    assert.equal(text, hostile);
  });

  it('leaves a custom field of that name working', async () => {
    assert.equal((await render('telegram', { text: '{{data.kept}}' }, { order: 1 })).content.text, 'field');
  });

  it('counts towards the size of a copy', async () => {
    const refusal = await render('telegram', { text: '{{data.a}}'.repeat(20) }, { a: 'x'.repeat(10_000) });
    assert.equal(refusal.code, 'copy-too-large');
  });

  for (const [channel, saying] of Object.entries({
    telegram: (text) => ({ text }),
    email: (text) => ({ subject: 'Hi', html: `<p>${text}</p>` }),
  })) {
    it(`must be given, or have a fallback, on ${channel}`, async () => {
      async function verdict(text, data) {
        const accepted = await channelRules[channel].accept(node.app, { content: saying(text), paid: false, data });
        return accepted.ok ? 'ok' : accepted.refusal.code;
      }
      assert.equal(await verdict('{{data.order}}', { Order: null }), 'ok');
      assert.equal(await verdict('{{data.order}}', 'any'), 'ok');
      assert.equal(await verdict('{{data.order|none}}', {}), 'ok');
      assert.equal(await verdict('{{data.kept}}', undefined), 'ok');
      assert.equal(await verdict('{{data.order|none}} {{data.order}}', { odrer: 1 }), 'data-missing');
      assert.equal(await verdict('{{data.order|none}}', undefined), 'placeholder-unknown');
      assert.equal(await verdict('{{odrer}}', 'any'), 'placeholder-unknown');
    });
  }

  it('takes only plain values, within limits', () => {
    const many = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`k${n}`, value]));
    assert.ok(dataInput.safeParse({ a: 'x', b: 1.5, c: true, d: null }).success);
    for (const data of [{ a: { b: 1 } }, { a: [] }, many(201, 1), many(7, 'x'.repeat(10_000))])
      assert.equal(dataInput.safeParse(data).success, false);
  });
});
