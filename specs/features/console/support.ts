import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright-core';
import { startSink } from '../../../adapters/sandbox/inbox/sink.js';
import { apiToken } from '../../support/api.js';
import { launchBrowser } from '../../support/browser.js';
import { startService } from '../../support/service.js';
import { until } from '../../support/until.js';
import { dealsAt, members, requested } from '../deals/fixture.js';

export const channelId = -1001234567890;

const mailSettings = (port: number) => ({
  SMTP_URL: `smtp://127.0.0.1:${port}`,
  MAIL_FROM: 'News <news@example.org>',
  VESTNIK_PUBLIC_URL: 'https://vestnik.example.org',
});

/** A service and a browser for one suite. A test fails if its page throws, breaks the policy or calls another host. */
export function consoleForSuite(env: Record<string, string> = {}) {
  let browser: Browser | undefined;
  let sink: Awaited<ReturnType<typeof startSink>> | undefined;
  const contexts: BrowserContext[] = [];
  const faults: string[] = [];
  const suite = {
    service: undefined as unknown as Awaited<ReturnType<typeof startService>>,
    mails: [] as string[],
    open,
    deadLetter,
  };

  before(async function () {
    browser = await launchBrowser(this);
    sink = await startSink((message) => suite.mails.push(message.toString()));
    suite.service = await startService({
      env: { ...mailSettings(sink.port), VESTNIK_PARK_LIMIT_SECONDS: '1', ...env },
    });
    suite.service.sandbox.addChat({ id: channelId, type: 'channel', title: 'News', username: 'news' });
  });

  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    assert.deepEqual(faults.splice(0), []);
  });

  after(async () => {
    await browser?.close();
    await suite.service?.stop();
    await sink?.close();
  });

  async function open(
    hash: string,
    {
      signedIn = true,
      visual = false,
      ...options
    }: BrowserContextOptions & { signedIn?: boolean; visual?: boolean } = {},
  ) {
    const { url } = suite.service;
    // A zone other than the service's, whose times the console must show.
    const context = await browser!.newContext({
      baseURL: url,
      locale: 'en-GB',
      timezoneId: 'America/New_York',
      ...options,
    });
    contexts.push(context);
    context.setDefaultTimeout(30_000);
    await context.route(
      (address) => address.origin !== url,
      (route) => {
        faults.push(`A request to ${route.request().url()}`);
        return route.abort();
      },
    );
    if (signedIn)
      await context.request.post('/api/v1/session', {
        data: { token: apiToken },
        headers: { 'X-Requested-With': 'vestnik' },
        failOnStatusCode: true,
      });
    // Most specs type markup, as a writer does who has chosen the HTML editors.
    if (!visual)
      await context.addInitScript(
        `if (window === top) localStorage['vestnik.editors'] ??= '{"telegram":"html","email":"html"}'`,
      );
    const page = await context.newPage();
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (message.type() === 'error' && !/^Failed to load resource|^Blocked script execution/.test(message.text()))
        faults.push(message.text());
    });
    await page.goto(`/${hash}`);
    return page;
  }

  /** A request that outwaited its deal. The deal exists now, so a replay works. */
  async function deadLetter(userIds: string[]) {
    const { url, ok } = suite.service;
    const dealId = randomUUID();
    assert.equal(await dealsAt(url).request(requested(dealId, { Title: 'Passport' })), 'parked');
    await until(async () => (await ok('GET', '/crm/dead-letters?status=open')).items.length > 0);
    await dealsAt(url).create(members(dealId, userIds));
    return dealId;
  }
  return suite;
}

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
export const sees = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

/** Presses a dialog's button, and waits for the dialog to close. */
export async function confirm(page: Page, name: string) {
  await page.getByRole('dialog').getByRole('button', { name, exact: true }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** Answers the question that an action has asked. */
export const answer = (page: Page, name: string) =>
  page.getByRole('alertdialog').getByRole('button', { name, exact: true }).click();

/** The next request to that address takes effect, and its answer never arrives. */
export const loseAnswer = (page: Page, address: string) =>
  page.route(`**/api/v1${address}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });

export const picture = {
  name: 'dot.png',
  mimeType: 'image/png',
  buffer: Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
    'base64',
  ),
};

export const csvFile = (text: string) => ({
  name: 'people.csv',
  mimeType: 'application/vnd.ms-excel',
  buffer: Buffer.from(text),
});
