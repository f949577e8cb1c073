import axe from 'axe-core';
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { Page } from 'playwright-core';
import { peopleCsv } from '../../support/api.js';
import { until } from '../../support/until.js';
import { anna, boris, dealsAt, requested } from '../deals/fixture.js';
import { channelId, consoleForSuite, csvFile } from './support.js';

const looks = {
  'wide, light and in English': { viewport: { width: 1280, height: 800 }, colorScheme: 'light', locale: 'en-GB' },
  'narrow, dark and in Russian': { viewport: { width: 375, height: 740 }, colorScheme: 'dark', locale: 'ru-RU' },
} as const;

/** Accessibility faults, and a page wider than its window. CONSOLE_SCREENSHOTS names a folder for pictures. */
async function faultsOf(page: Page, name: string) {
  await until(async () => (await page.locator('.loading').count()) === 0);
  const folder = process.env.CONSOLE_SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${page.viewportSize()?.width}-${name}.png`, fullPage: true });
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    'axe.run({ iframes: false, preload: false, resultTypes: ["violations"] })',
  );
  const faults = violations.map(({ id, nodes }) => `${id} at ${nodes[0]?.html}`);
  if (await page.evaluate('document.documentElement.scrollWidth > innerWidth')) faults.push('scrolls sideways');
  faults.push(...(await page.getByRole('alert').allTextContents()));
  return faults.map((fault) => `${name}: ${fault}`);
}

describe("the console's screens", () => {
  const suite = consoleForSuite({ VESTNIK_PARK_LIMIT_SECONDS: '3600' });
  let screens: Record<string, [hash: string, ready: string]>;

  before(async () => {
    const { ok, reaches, sandbox, url } = suite.service;
    await ok('POST', '/subscribers/import?list=news', peopleCsv(8));
    await ok('POST', '/subscribers', { id: 'u-1', email: 'one@example.org', fields: { city: 'Казань' } });
    await ok('PUT', '/source-policies/fair', { allowed: ['urgent', 'report'] });
    sandbox.inject({ method: /^send/, chatId: 10_002, fault: { kind: 'reset', accepted: false } });
    sandbox.inject({
      method: /^send/,
      chatId: 10_003,
      fault: { kind: 'error', code: 403, description: 'Forbidden: bot was blocked by the user' },
    });
    const audience = { lists: ['news'] };
    const content = {
      html: '<b>Winter sale</b>\nHello, {{name}}!',
      buttons: [[{ text: 'Open', url: 'https://example.org' }]],
    };
    await ok('POST', '/templates', { name: 'Club', markdown: '# News\n\n[Book](https://example.org "button")' });
    const sendAt = new Date(Date.now() + 86_400_000).toISOString();
    const sent = await ok('POST', '/broadcasts', { audience, content, onUnknown: 'hold' });
    const campaign = await ok('POST', '/broadcasts', {
      audience,
      channel: 'email',
      content: { subject: 'News', html: '<h1>Hi</h1><a href="https://example.org">Read</a>' },
    });
    await ok('POST', '/broadcasts', { audience, content, sendAt });
    await ok('POST', '/publications', { chatId: channelId, content: { text: 'Opening hours' }, sendAt });
    const series = await ok('POST', '/publications', {
      chatId: channelId,
      content: { text: 'Tip of the day' },
      sendAt,
      repeat: { cron: '0 10 * * *' },
    });
    const deals = dealsAt(url);
    const dealId = await deals.newDeal([anna, boris]);
    await deals.request(requested(dealId, { DueAt: '2020-01-01T00:00:00Z' }));
    const awaited = randomUUID();
    await deals.request(requested(awaited));
    await deals.post('document-requested', requested(dealId, { DocumentId: 'none' }));
    await Promise.all([reaches(sent.id, 'done'), reaches(campaign.id, 'done')]);
    screens = {
      overview: ['', 'table'],
      broadcast: [`broadcasts/${sent.id}`, '.chart'],
      campaign: [`broadcasts/${campaign.id}`, 'iframe'],
      broadcasts: ['broadcasts', 'table'],
      calendar: ['queue/calendar', '.calendar'],
      queue: ['queue', 'td a:has-text("Winter")'],
      series: [`queue/post/${series.id}`, '.bubble'],
      posts: ['queue/posts', 'table'],
      templates: ['templates', 'td a:has-text("Club")'],
      template: ['templates/name/Club', 'main:has(.tiptap) iframe'],
      people: ['people', 'table'],
      person: ['people/id/u-1', '.facts'],
      lists: ['people/lists', 'a[href*="list="]'],
      fields: ['people/fields', 'td code'],
      sources: ['people/sources', 'td:has-text("fair")'],
      structures: ['people/structures', '.funnel'],
      leaders: ['leaders', 'table'],
      access: ['access', '.card'],
      audit: ['audit', 'table'],
      reports: ['reports', '.place'],
      deals: ['deals', 'form'],
      deal: [`deals/id/${dealId}`, 'article'],
      parked: ['deals/parked', `td:has-text("${awaited}")`],
      'dead-letters': ['deals/dead-letters', 'details'],
    };
  });

  for (const [name, look] of Object.entries(looks)) {
    it(`are accessible and fit the window: ${name}`, async function () {
      this.timeout(180_000);
      const page = await suite.open('', look);
      const faults: string[] = [];
      const check = async (screen: string, ready: string) => {
        await page.locator(ready).first().waitFor();
        faults.push(...(await faultsOf(page, screen)));
      };
      for (const [screen, [hash, ready]] of Object.entries(screens)) {
        await page.goto(`/#/${hash}`);
        await check(screen, ready);
      }

      await page.goto('/#/people/id/u-1');
      await page.locator('.screen-head button').first().click();
      await check('edit-person', 'dialog .chip');
      await page.locator('dialog input').first().fill('Anna');
      await page.keyboard.press('Escape');
      await check('question', '[role=alertdialog]');

      await page.goto('/#/people/import');
      await page
        .locator('[type=file]')
        .setInputFiles(csvFile('name,email,city\nOlga,olga@example.org,Kazan\nPetr,nowhere,Perm'));
      await page.locator('.card .end button').first().click();
      await check('import', '.figures');

      await page.goto('/#/queue/post');
      await page.locator('[type=checkbox]').first().check();
      await page.locator('textarea').fill('Open until <b>nine</b>: https://example.org');
      await check('new-post', '.bubble');

      await page.goto('/#/compose');
      await page.locator('summary').click();
      await page.locator('details select:has(option:text-is("city"))').selectOption('city');
      await page.locator('details input[list]').fill('Казань');
      await page.locator('textarea').fill('*|HI|* <b>Hello</b>, {{name}}!\n<blockquote>A quote</blockquote>');
      await check('compose', '.bubble');
      await page.locator('.sticky .primary').click();
      await check('confirm', 'dialog .facts');

      await page.context().clearCookies();
      await page.reload();
      await check('sign-in', '[type=password]');
      await page.goto('/docs');
      await page.getByRole('searchbox').fill('audiences');
      await page.locator('summary').first().click();
      await check('reference', '.schema');
      assert.deepEqual(faults, []);
    });
  }
});
