import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { compileMail } from '../../../application/content/mail/compile.js';
import { fillMail } from '../../../application/content/mail/fill.js';
import { messageIdOf, parseMessageId } from '../../../application/content/mail/message-id.js';
import { readToken, sealToken, signToken, unsealToken } from '../../../application/runtime/tokens.js';
import { urlsIn } from '../../../domain/content/link.js';
import { applyTemplate } from '../../../domain/content/mail-template.js';

async function renderer(content: object, extras = {}) {
  const compiled = await compileMail({ subject: 'Hi', ...content });
  assert.ok(compiled.ok);
  return (name: string | null) =>
    fillMail(compiled.value, { name, email: 'a@example.org', language: null, fields: {} }, () => ({
      messageId: 'id',
      ...extras,
    })).value.operation.letter();
}

function structureOf(html = '') {
  const tags: string[] = [];
  new Parser({ onopentag: (name, attributes) => tags.push([name, ...Object.keys(attributes)].join(' ')) }).end(html);
  return tags;
}

describe("a mail's content", () => {
  it('keeps any value text, in the HTML, its links and the subject', async () => {
    const render = await renderer({
      subject: 'For {{name}}',
      html: `<p title={{name}}>{{name}} <{{name}}></p><a href='https://e.example/{{name}}?q=%7B%7Bname%7D%7D'>x</a><img alt='{{name}}'>`,
    });
    const hostile = fc.constantFrom(
      '"',
      "'",
      '<',
      '>',
      '&',
      ' ',
      'script',
      'onload=',
      '\r\n',
      '{{name}}',
      '//',
      '\\',
      '@',
      '#',
      '\ud83d',
    );
    fc.assert(
      fc.property(fc.array(hostile, { minLength: 1 }), (parts) => {
        const { subject, html } = render(parts.join(''));
        assert.deepEqual(structureOf(html), ['p title', 'a href', 'img alt']);
        const link = new URL(/href="([^"]*)"/.exec(html!)![1].replaceAll('&#39;', "'"));
        assert.deepEqual([link.host, [...link.searchParams.keys()], link.hash], ['e.example', ['q'], '']);
        assert.doesNotMatch(subject, /[\r\n]/);
      }),
    );
  });

  for (const html of [
    '<a href="{{name}}">x</a>',
    '<a href="https://{{name}}.example/">x</a>',
    '<a href="https://e.example{{name}}">x</a>',
    '<a href="javascript:go({{name}})">x</a>',
    '<p style="color:{{name}}">x</p>',
    '<p onclick="go({{name}})">x</p>',
    '<p {{name}}>x</p>',
    '<style>p{color:{{name}} }</style>',
    '<a href="https://e.example/?u={{unsubscribe_url}}">x</a>',
  ]) {
    it(`refuses ${html}`, async () => {
      const compiled = await compileMail({ subject: 'Hi', html });
      assert.deepEqual(!compiled.ok && [compiled.refusal.code, compiled.refusal.field], [
        'placeholder-misplaced',
        'content.html',
      ]);
    });
  }

  it('leaves markup without placeholders as it was written', async () => {
    const html = `<!DOCTYPE html><HTML><style>@media(a){p{b:c}}</style><body><!-- {{ --><a HREF='mailto:a@b.c' x>&nbsp;<br/></a></body></HTML>`;
    assert.equal((await renderer({ html }))('A').html, html);
  });

  it('derives the text part, with values unescaped and links spelt out', async () => {
    const render = await renderer({
      html: '<title>T</title><h1>Hi, {{name|you&nbsp;all}}</h1><p>See <a href="https://e.example/?a=1&amp;b=2">this</a></p>',
    });
    assert.equal(render('Tom & <Jerry>').text, 'Hi, Tom & <Jerry>\n\nSee this <https://e.example/?a=1&b=2>');
    assert.match(render(null).text, /^Hi, you\u00a0all/);
  });

  it('leaves a hidden preheader and its padding out of the derived text', async () => {
    const padding = '&#847;&zwnj;&nbsp;&#8199;&shy; '.repeat(40);
    for (const preheader of [
      `<div style="DISPLAY: none; max-height:0">Inside: the programme${padding}</div>`,
      `<span hidden>Inside</span><span class="preheader">${padding}</span>`,
    ]) {
      const render = await renderer({ html: `${preheader}<p>می\u200Cشود</p>` });
      assert.equal(render(null).text, 'می\u200Cشود');
    }
  });

  it('keeps links without words apart in the derived text', async () => {
    const icon = (name: string) => `<a href="https://${name}.example/"><img src="https://e.example/${name}.png"></a>`;
    const render = await renderer({ html: `${icon('a')}${icon('b')}Follow <a href="#top">us</a>` });
    assert.equal(render(null).text, '<https://a.example/> <https://b.example/>Follow us');
  });

  it("reads a sender's name with quotes in it", async () => {
    for (const [written, name] of [
      ['"Club \\"Spring\\", Kazan"', 'Club "Spring", Kazan'],
      ['"Spring" and "Autumn"', '"Spring" and "Autumn"'],
    ]) {
      assert.equal((await renderer({ text: 'Hi', from: `${written} <a@example.org>` }))(null).from?.name, name);
    }
  });

  it('adds an unsubscribe line only to a part that has no link of its own', async () => {
    const unsubscribeUrl = 'https://v.example/u/1';
    const own = (
      await renderer({ html: '<a href="{{unsubscribe_url}}">Leave</a>', text: 'Привет' }, { unsubscribeUrl })
    )('A');
    assert.equal(own.html, `<a href="${unsubscribeUrl}">Leave</a>`);
    assert.equal(own.text, `Привет\n\nОтписаться: ${unsubscribeUrl}\n`);
    const added = (await renderer({ html: '<body>Hi</body>' }, { unsubscribeUrl }))('A');
    assert.match(added.html!, /^<body>Hi<p .*u\/1.*>Unsubscribe<\/a><\/p><\/body>$/);
  });

  it('finds addresses in plain text without the punctuation around them', () => {
    assert.deepEqual(
      urlsIn('See https://a.example/x. (Or https://a.example/A_(b)), «https://a.example/?c={{city|New York}}»!').map(
        ({ url }) => url,
      ),
      ['https://a.example/x', 'https://a.example/A_(b)', 'https://a.example/?c={{city|New York}}'],
    );
  });

  it('takes the whole of an address with braces, and none of the sentence after a full-width stop', () => {
    assert.deepEqual(
      urlsIn('https://a.example/?q={a}&b=1 {https://a.example/x} https://a.example/y。次').map(({ url }) => url),
      ['https://a.example/?q={a}&b=1', 'https://a.example/x', 'https://a.example/y'],
    );
  });

  it("goes into a template's slot, and never beside the template's own other part", () => {
    const applied = (template: object, own: object) =>
      JSON.parse(JSON.stringify(applyTemplate({ subject: 'S', ...template }, own)));
    assert.deepEqual(applied({ html: '<b>{{content}}</b>', text: 'Old' }, { html: '$& new' }).value, {
      subject: 'S',
      html: '<b>$& new</b>',
    });
    assert.equal(applied({ html: '<b>{{content}}</b>' }, { text: 'x' }).refusal.field, 'content.html');
  });
});

describe('the tokens in a mail', () => {
  const signer = (secret: string) => (purpose: string, value: string, encoding?: 'hex') =>
    createHmac('sha256', secret)
      .update(`${purpose}\n${value}`)
      .digest(encoding ?? 'base64url');
  const [ours, theirs] = [signer('ours'), signer('theirs')];

  it('are read back only by their installation, for their purpose', () => {
    fc.assert(
      fc.property(fc.array(fc.string({ unit: 'binary' })), fc.string({ unit: 'binary' }), (fields, garbage) => {
        for (const [make, read] of [
          [signToken, readToken],
          [sealToken, unsealToken],
        ] as const) {
          const token = make(ours, 'a', fields);
          assert.deepEqual(read(ours, 'a', token), [...fields]);
          assert.deepEqual(
            [read(theirs, 'a', token), read(ours, 'b', token), read(ours, 'a', garbage)],
            [undefined, undefined, undefined],
          );
        }
      }),
    );
  });

  it('make a well-formed Message-ID of any job', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (job) => {
        const copy = { job, order: '00000010002', who: '0123abcd', mailbox: '4567ef01' };
        const id = messageIdOf(ours, copy);
        assert.match(id, /^[\w!%'*~-]+(\.[\w!%'*~-]+)*$/);
        assert.deepEqual([parseMessageId(ours, `<${id}@x>`), parseMessageId(ours, `${id}@y`)], [copy, copy]);
        assert.equal(parseMessageId(theirs, `<${id}@x>`), undefined);
      }),
    );
  });
});
