import fc from 'fast-check';
import assert from 'node:assert/strict';
import { compileMail } from '../../../application/content/mail/compile.js';
import { fillMail } from '../../../application/content/mail/fill.js';
import { contrast, dark, light, paletteOf } from '../../../application/content/mail/markdown/palette.js';
import { layouts, type MailContent } from '../../../domain/content/mail-content.js';
import { applyTemplate } from '../../../domain/content/mail-template.js';

async function copy(content: Partial<MailContent>, fields = {}) {
  const compiled = await compileMail({ subject: 'Hi', ...content });
  assert.ok(compiled.ok, JSON.stringify(compiled));
  const person = { name: 'Anna', email: 'anna@example.org', language: null, fields };
  const filled = fillMail(compiled.value, person, () => ({ messageId: 'm', unsubscribeUrl: 'https://v.example/u/1' }));
  assert.ok(filled.ok);
  return filled.value.operation.letter() as { html: string; text: string };
}

/** The body alone, without its styles. */
const body = async (markdown: string, fields = {}) =>
  (await copy({ markdown, html: '{{content}}|' }, fields)).html
    .replace(/\|[^|]*$/, '')
    .replace(/ style="[^"]*"|\n/g, '');

async function refusal(content: Partial<MailContent>) {
  const compiled = await compileMail({ subject: 'Hi', ...content });
  assert.ok(!compiled.ok);
  return [compiled.refusal.code, compiled.refusal.field];
}

describe('mail in Markdown', () => {
  const written = {
    'One\ntwo\n\nThree': '<p>One<br>two</p><p>Three</p>',
    '\uFEFF# Title\r\n\r\n    Indented': '<h1>Title</h1><p>Indented</p>',
    '- a\n- b\n\n> c\n\n---': '<ul><li>a</li><li>b</li></ul><blockquote><p>c</p></blockquote><hr>',
    '[Book](https://a.example "button")': '<p><a href="https://a.example" class="button">Book</a></p>',
    'See https://a.example/{{name}}, or notes.md':
      '<p>See <a href="https://a.example/Anna">https://a.example/Anna</a>, or notes.md</p>',
    '[x](https://a.example/?c={{ city | New York }})': '<p><a href="https://a.example/?c=New%20York">x</a></p>',
    '[Leave]({{unsubscribe_url}})': '<p><a href="https://v.example/u/1">Leave</a></p>',
    'a**{{name}}**b {{_x|*1* & <2>}} {{y_|"}}': '<p>a<strong>Anna</strong>b *1* &amp; &lt;2&gt; &quot;</p>',
    '\\{{name}} qz0z0x': '<p>{{name}} qz0z0x</p>',
    '<script>1</script><mj-include path="a" />':
      '<p>&lt;script&gt;1&lt;/script&gt;&lt;mj-include path=&quot;a&quot; /&gt;</p>',
    '[x](javascript:alert(1)) ![y](file:///a.png)': '<p>[x](javascript:alert(1)) ![y](file:///a.png)</p>',
    '![A {{name}}](https://a.example/a.png)': '<p><img src="https://a.example/a.png" alt="A Anna" width="536"></p>',
  };
  for (const [markdown, html] of Object.entries(written))
    it(`reads ${JSON.stringify(markdown)}`, async () => assert.equal(await body(markdown), html));

  it("keeps a person's values as text, whatever markup they hold", async () => {
    const value = '**a** [b](https://evil.example) <i> {{name}}\n\n# c';
    assert.equal(
      await body("{{R&D's}}", { "R&D's": value }),
      '<p>**a** [b](https://evil.example) &lt;i&gt; {{name}}# c</p>',
    );
  });

  it('names the part at fault', async () => {
    const field = 'content.markdown';
    assert.deepEqual(await refusal({ markdown: 'Hi {{name' }), ['placeholder-malformed', field]);
    assert.deepEqual(await refusal({ markdown: '[x](https://{{site}}/a)' }), ['placeholder-misplaced', field]);
    assert.deepEqual(await refusal({ markdown: `${'> '.repeat(200)}deep` }), ['html-invalid', field]);
    assert.deepEqual(await refusal({ markdown: 'a', preheader: '{{' }), ['placeholder-malformed', 'content.preheader']);
  });

  it('refuses references that would multiply into a huge mail', async () => {
    const markdown = `${'[a] '.repeat(100)}\n\n[a]: https://a.example/{{${'a'.repeat(20_000)}}}`;
    assert.deepEqual(await refusal({ markdown }), ['content-too-large', 'content.markdown']);
  });

  for (const layout of layouts)
    it(`gives the ${layout} layout one way to unsubscribe, and a plain part of only its words`, async () => {
      const { html, text } = await copy({ layout, preheader: 'Soon', markdown: '# Hi\n\n[Go](https://a.example)' });
      assert.equal(html.match(/v\.example\/u\/1/g)?.length, 1);
      assert.match(html, /Unsubscribe<\/a><\/p><\/td>/);
      assert.doesNotMatch(html, /vestnik:|browser/);
      assert.deepEqual(text.split(/\n+/), ['Hi', 'Go <https://a.example>', 'Unsubscribe: https://v.example/u/1', '']);
    });

  it('keeps links and buttons readable in any brand colour, light and dark', () => {
    fc.assert(
      fc.property(fc.nat(0xffffff), (number) => {
        const { brand, onBrand, link, linkInDark } = paletteOf(`#${number.toString(16).padStart(6, '0')}`);
        return Math.min(contrast(brand, onBrand), contrast(link, light.card), contrast(linkInDark, dark.card)) >= 4.5;
      }),
    );
    assert.equal(contrast('#767676', '#ffffff').toFixed(2), '4.54');
  });

  it('goes into the slot of a template in Markdown, or in HTML', () => {
    const own = { subject: 'Hi', markdown: 'Mine' };
    const applied = (template: object) => JSON.parse(JSON.stringify(applyTemplate(template, own))).value;
    assert.deepEqual(applied({ markdown: '# Club\n\n{{content}}', layout: 'letter', preheader: 'Soon' }), {
      ...own,
      markdown: '# Club\n\nMine',
      layout: 'letter',
      preheader: 'Soon',
    });
    assert.deepEqual(applied({ html: '<main>{{content}}</main>' }), { ...own, html: '<main>{{content}}</main>' });
    assert.deepEqual(applied({ html: '<p>Other</p>', text: 'Other' }), own);
  });
});

describe('a preheader', () => {
  it('comes first in the body, hidden, with values as text', async () => {
    const html = '<!-- <body> --><html><head><title>T</title></head><body a=">"><p>Words</p></body></html>';
    const mail = await copy({ html, preheader: '<{{tag}}> for {{name}}' }, { tag: '<b>' });
    assert.match(mail.html, /<body a=">"><div style="display:none[^>]*>&lt;&lt;b&gt;&gt; for Anna[^<]*<\/div><p>Words/);
    assert.match(mail.text, /^Words/);
  });

  it('is the first line of a mail that has only text', async () =>
    assert.match((await copy({ text: 'Words', preheader: 'Soon' })).text, /^Soon\n\nWords/));
});
