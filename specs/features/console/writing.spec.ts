import assert from 'node:assert/strict';
import type { Locator, Page } from 'playwright-core';
import { until } from '../../support/until.js';
import { answer, button, confirm, consoleForSuite, field, picture, sees } from './support.js';

/** In the shape that Word and Google Docs give the clipboard. */
const fromWord = `<html><head><style>p.MsoNormal{margin:0}</style></head><body><!--StartFragment-->
<p class=MsoTitle>Plan<o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p>
<p class=MsoNormal><b><span style='font-family:Arial;color:red'>Two
words</span></b><img src="file:///C:/clip.png"><span style='display:none'>hidden</span></p>
${[
  [1, '1.', 'One'],
  [2, 'o', 'Inner'],
  [1, '2.', 'Two'],
]
  .map(
    ([level, marker, words]) =>
      `<p class=MsoListParagraph style='mso-list:l0 level${level} lfo1'><![if !supportLists]><span style='mso-list:Ignore'>${marker}<span>&nbsp; </span></span><![endif]>${words}</p>`,
  )
  .join('\n')}<!--EndFragment--></body></html>`;
const fromDocs = `<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1"><h2><span style="font-weight:700">News</span></h2><br><p dir="ltr"><span style="font-weight:400">Plain </span><span style="font-weight:700;font-style:italic">both</span> <a href="https://a.example/"><span style="text-decoration:underline">link</span></a></p><ul><li><p><span>Item</span></p></li></ul></b>`;

const paste = (into: Locator, parts: Record<string, string>) =>
  into.evaluate((element, given) => {
    const clipboardData = new DataTransfer();
    for (const [type, data] of Object.entries(given)) clipboardData.setData(type, data);
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, parts);

describe('writing in the console', () => {
  const suite = consoleForSuite();
  async function open(hash: string) {
    const page = await suite.open(hash, { visual: true });
    // A preview shows uploads from the public address.
    await page.route('https://vestnik.example.org/assets/*', (route) => route.fulfill({ body: picture.buffer }));
    return page;
  }
  const ok = (...request: Parameters<typeof suite.service.ok>) => suite.service.ok(...request);
  before(() =>
    ok('POST', '/subscribers', { name: '*Anna*', email: 'anna@example.org', telegramId: 7, optinMarketing: true }),
  );

  async function source(page: Page, mode: string, label: string) {
    await field(page, mode).check();
    const written = await field(page, label).inputValue();
    await field(page, 'Visual').check();
    return written;
  }

  it('sends a newsletter that was written with no HTML, in the brand from Settings', async () => {
    const page = await open('#/settings');
    await button(page, 'Edit the brand').click();
    await field(page, 'Upload a logo').setInputFiles(picture);
    await field(page, 'Postal address').fill('1 Spring Street');
    await confirm(page, 'Save');
    const loaded = await page.evaluate('performance.getEntriesByType("resource").map(({ name }) => name).join()');
    assert.doesNotMatch(String(loaded), /editors/);
    assert.equal(await page.getByRole('link', { name: 'Deals' }).count(), 0);

    await page.getByRole('link', { name: 'Compose' }).click();
    await field(page, 'Email').check();
    await field(page, 'Subject').fill('Spring');
    await field(page, 'Preheader').fill('Doors open');
    await field(page, 'Body').click();
    await button(page, 'Heading H1').click();
    await page.keyboard.type('Hi, ');
    await field(page, 'Insert a field').selectOption('name');
    await field(page, 'Body').press('Enter');
    await page.keyboard.type('2 * 2\n- one\n\n');
    await button(page, 'Button').click();
    await page.keyboard.type('Book');
    await field(page, 'Address').pressSequentially('example.org/book\n');
    await page.keyboard.press('Enter');
    await button(page, 'Divider').click();
    await page.locator('.editor [type=file]').setInputFiles(picture);
    await field(page, 'Description of the picture').pressSequentially('Dot\n');
    await page.locator('.tiptap:focus').pressSequentially('Bye');
    await field(page, 'Banner').check();
    await page.reload();
    await page.locator('.tiptap h1', { hasText: 'Hi, {{name}}' }).waitFor();
    await page.frameLocator('iframe').getByRole('heading', { name: 'Hi, *Anna*' }).waitFor();
    await page.frameLocator('iframe').getByText('1 Spring Street').waitFor();

    await button(page, 'Review and send').click();
    await button(page, 'Send now').click();
    await sees(page, '1 of 1');
    const image = `![Dot](https://vestnik.example.org/assets/${(await ok('GET', '/brand')).logo})`;
    assert.deepEqual((await ok('GET', '/broadcasts')).items[0].content, {
      subject: 'Spring',
      preheader: 'Doors open',
      markdown: `# Hi, {{name}}\n\n2 \\* 2\n\n- one\n\n[Book](https://example.org/book "button")\n\n***\n\n${image}\n\nBye`,
      layout: 'banner',
    });
  });

  it('makes clean content of what is pasted from a word processor', async () => {
    const page = await open('#/compose');
    await paste(field(page, 'Text'), { 'text/html': fromDocs });
    assert.equal(
      await source(page, 'HTML', 'Text'),
      '<b>News</b>\n\nPlain <b><i>both</i></b> <a href="https://a.example/">link</a>\n• Item',
    );
    await field(page, 'Email').check();
    await paste(field(page, 'Body'), { 'text/html': fromWord });
    await sees(page, 'The pictures did not come with the text');
    assert.equal(
      await source(page, 'Markdown', 'Markdown body'),
      '# Plan\n\n**Two words**\n\n1. One\n   - Inner\n2. Two',
    );
  });

  it('edits Telegram text without losing what the toolbar cannot make, and counts it', async () => {
    const page = await open('#/compose');
    const html =
      'a  &lt;b\n\n<tg-emoji emoji-id="5368324170671202286">👍</tg-emoji> <a href="tg://user?id=7">Anna</a>\n' +
      '<blockquote expandable>one\n<tg-spoiler>two</tg-spoiler></blockquote>\n\n<pre><code class="language-js">x\n y</code></pre>\nend';
    await field(page, 'HTML').check();
    await field(page, 'Text').fill(html);
    await field(page, 'Visual').check();
    await sees(page, '31 / 4,096');
    await page.locator('.tiptap').getByText('end').click();
    await page.keyboard.press('End');
    await button(page, 'Bold').click();
    await page.keyboard.type('!');
    await paste(field(page, 'Text'), { 'text/plain': '\n\nP.S.' });
    assert.equal(await source(page, 'HTML', 'Text'), `${html}<b>!</b>\n\nP.S.`);
    await field(page, 'Attach a file').setInputFiles(picture);
    await sees(page, '38 / 1,024 in a caption');
  });

  it('saves a template, asks before it replaces one, and starts a mail from it', async () => {
    await ok('POST', '/templates', { name: 'Club / 1', subject: 'Old', html: '<p>Old</p>' });
    const page = await open('#/templates/new');
    await field(page, 'Template name').fill('Club / 1');
    await field(page, 'Body').fill('Dear all, {{content}}');
    await page.frameLocator('iframe').getByText('Dear all, The mail’s own text').waitFor();
    await button(page, 'Save').click();
    await answer(page, 'Replace it');
    await page.getByRole('link', { name: 'Club / 1' }).waitFor();

    await page.getByRole('link', { name: 'Compose' }).click();
    await field(page, 'Email').check();
    await field(page, 'Body').fill('news');
    await field(page, 'Start from a template').selectOption('Club / 1');
    await until(async () => (await field(page, 'Body').textContent()) === 'Dear all, news');
    await button(page, 'Save as a template').click();
    await field(page, 'Template name').fill('Second');
    await confirm(page, 'Save');
    assert.equal((await ok('GET', '/templates/Second')).markdown, 'Dear all, news');
  });
});
