import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import assert from 'node:assert/strict';
import { toMarkdown } from '../../../adapters/inbound/console/web/content/visual/to-markdown.js';
import { bodyOf } from '../../../application/content/mail/markdown/body.js';
import { paletteOf } from '../../../application/content/mail/markdown/palette.js';

const address = 'https://a.example/(a)?b=1&c={{city|New York}}';
const tags: Record<string, string> = { bold: 'strong', italic: 'em', strike: 's', link: `a ${address}` };

/** Each visible character of the mail, with the tags around it. */
function lettersIn(markdown: string) {
  const open: string[] = [];
  const letters: string[] = [];
  new Parser({
    onopentag: (name, { href }) => open.push(href ? `${name} ${href}` : name),
    onclosetag: () => open.pop(),
    ontext: (text) => letters.push(...lettersOf(text, open)),
  }).end(bodyOf(markdown, { palette: paletteOf('#000000'), pictures: {}, width: 500 }));
  return letters;
}
const lettersOf = (text: string, around: string[]) =>
  [...text.replace(/\s/g, '')].map((letter) => `${letter} in ${around.toSorted().join()}`);

const text = (words: string) => ({ type: 'text', text: words });
const node = (type: string, ...content: object[]) => ({ type, content });
const paragraph = (words: string) => node('paragraph', text(words));

describe('the Markdown that the visual editor writes', () => {
  it('gives a mail with the same words and formatting, whatever was typed', () => {
    const units = [
      ...'aя1 \u00A0*_~`\\[]()<>#-+=.!&"«€😀',
      '&amp;',
      '1. ',
      '---',
      '<!---->',
      ' {{first_name|*a*}}',
      'b{{name}}',
    ];
    const run = fc.record({
      words: fc.oneof(fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 4 }), fc.constant('\n')),
      marks: fc.subarray(Object.keys(tags)),
    });
    fc.assert(
      fc.property(fc.array(run, { maxLength: 6 }), (runs) => {
        const content = runs.map(({ words, marks }) => ({
          ...(words === '\n' ? { type: 'hardBreak' } : text(words)),
          marks: marks.map((type) => ({ type, ...(type === 'link' && { attrs: { href: address } }) })),
        }));
        const markdown = toMarkdown(node('doc', node('paragraph', ...content)));
        const typed = runs.flatMap(({ words, marks }) => lettersOf(words, ['p', ...marks.map((type) => tags[type]!)]));
        assert.deepEqual(lettersIn(markdown), typed, markdown);
      }),
      { numRuns: Number(process.env.VESTNIK_MARKDOWN_RUNS ?? 300) },
    );
  });

  it('keeps a placeholder whole when only a part of it is bold', () => {
    const half = { ...text('{{na'), marks: [{ type: 'bold' }] };
    assert.equal(toMarkdown(node('doc', node('paragraph', half, text('me}}!')))), '**{{name}}**!');
  });

  it('nests lists and quotations, and leaves out what is empty', () => {
    const item = (...content: object[]) => node('listItem', ...content);
    const inner = node('bulletList', item(paragraph('b')), item(node('paragraph')));
    const document = node(
      'doc',
      { ...node('heading', text('No. #')), attrs: { level: 2 } },
      node('paragraph'),
      { ...node('orderedList', item(paragraph('a'), inner), item(paragraph('c'))), attrs: { start: 9 } },
      node('blockquote', paragraph('d'), paragraph('https://a.example/x_y_')),
      node('horizontalRule'),
    );
    assert.equal(
      toMarkdown(document),
      '## No. \\#\n\n9. a\n   - b\n10. c\n\n> d\n>\n> [https://a.example/x\\_y\\_](https://a.example/x_y_)\n\n***',
    );
  });
});
