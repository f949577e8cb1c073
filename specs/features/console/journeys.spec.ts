import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { apiToken, chatOf, peopleCsv } from '../../support/api.js';
import { until } from '../../support/until.js';
import { anna, boris } from '../deals/fixture.js';
import { button, channelId, confirm, consoleForSuite, csvFile, field, picture, sees } from './support.js';

const markup = '<img src=x onerror=alert(1)><b>Eve</b>';

describe('a day in the console', () => {
  const suite = consoleForSuite();
  const { open } = suite;
  const ok = (method: string, path: string, body?: unknown) => suite.service.ok(method, path, body);
  const idOnScreen = (url: string) => url.split('/').at(-1)!;
  const broadcast = (text: string, more = {}) =>
    ok('POST', '/broadcasts', { audience: { lists: ['few'] }, content: { text }, ...more });

  before(async () => {
    await ok('POST', '/subscribers/import', peopleCsv(1500));
    const few = [
      'id,name,telegram_id,email',
      'f-1,Anna,501,anna@example.org',
      `f-2,${markup},502,eve@example.org`,
      'f-3,Boris,503,boris@example.org',
    ];
    await ok('POST', '/subscribers/import?consent=true&list=few', few.join('\n'));
  });

  it('signs in with the right token only, and signs out', async () => {
    const page = await open('#/people', { signedIn: false });
    await page.locator('[type=password]:focus').waitFor();
    await page.keyboard.type('wrong');
    await page.keyboard.press('Enter');
    await sees(page, 'That is not the token.');
    await field(page, 'API token').fill(apiToken);
    await page.keyboard.press('Enter');
    await sees(page, 'Person 1');
    await button(page, 'Sign out').click();
    await field(page, 'API token').waitFor();

    await page.goto(`/#token=${apiToken}`);
    await sees(page, 'Send your first broadcast');
    assert.equal(new URL(page.url()).hash, '#/');
  });

  it('imports a file after showing its columns, lists the rejected rows, and writes to those people alone', async () => {
    const page = await open('#/people/import');
    await field(page, 'Choose a file').setInputFiles(
      csvFile('Имя;Почта;City\nOlga;olga@example.org;Kazan\nPetr;not-an-address;Perm'),
    );
    await sees(page, 'City: Kazan');
    await field(page, 'Add to the list').fill('fresh');
    await button(page, 'Import').click();
    await sees(page, 'Line 3');
    assert.deepEqual(
      (await ok('GET', '/subscribers?list=fresh')).items.map(({ name }: { name: string }) => name),
      ['Olga'],
    );
    await button(page, 'Write to this list').click();
    await button(page, 'Remove fresh').waitFor();
    await sees(page, 'out of 1.');
    assert.ok(await page.getByRole('radio', { name: 'Email' }).isChecked(), 'the file holds only emails');
  });

  it('composes, tests and sends a Telegram broadcast once, across a reload and a double click', async () => {
    const { sandbox } = suite.service;
    const page = await open('#/compose');
    await field(page, 'Lists').check();
    await field(page, 'Send to lists').selectOption('few');
    await sees(page, 'Goes to 3 people');
    await field(page, 'Text').fill('Hello, {{nickname}}');
    await page.locator('textarea[aria-invalid=true]').waitFor();
    await button(page, 'Review and send').click();
    await field(page, 'Text').fill('Hello, <b>{{name}}</b> <3');
    await field(page, 'Attach a file').setInputFiles(picture);
    await sees(page, 'dot.png');
    await page.locator('textarea[aria-invalid=false]').waitFor();
    await page.getByLabel('Paid broadcast').check();
    await page.reload();
    await sees(page, 'Hello, Anna <3');
    await page.getByRole('img', { name: 'Photo' }).waitFor();

    await button(page, 'Send a test').click();
    await field(page, 'Send it to').fill('u-7');
    await page.getByRole('button', { name: /^Person 7 / }).click();
    await confirm(page, 'Send a test');
    await sees(page, 'Test: Sent');
    assert.equal(sandbox.chat(chatOf('u-7')).length, 1);

    await button(page, 'Review and send').click();
    await sees(page, 'up to 0.3 Stars');
    assert.deepEqual((await ok('GET', '/broadcasts')).items, []);
    await button(page, 'Send now').dblclick();
    await sees(page, '3 of 3');
    assert.deepEqual(
      sandbox
        .delivered()
        .filter(({ chatId }) => chatId === 501)
        .map(({ text }) => text),
      ['Hello, Anna <3'],
    );
    assert.equal((await ok('GET', '/broadcasts')).items.length, 1);

    await button(page, 'Duplicate').click();
    assert.equal(await field(page, 'Text').inputValue(), 'Hello, <b>{{name}}</b> &lt;3');
  });

  it('watches a broadcast, pauses it, resumes it and cancels it', async () => {
    const { id } = await broadcast('Long one', { audience: { leaderId: 'lead' } });
    const page = await open(`#/broadcasts/${id}`);
    await sees(page, 'Structure: Leader');
    await button(page, 'Pause').click();
    await suite.service.reaches(id, 'paused');
    const { sent } = (await ok('GET', `/broadcasts/${id}`)).stats;
    await button(page, 'Resume').click();
    await sees(page, /^Ends in/);
    await until(async () => (await ok('GET', `/broadcasts/${id}`)).stats.sent > sent);
    await button(page, 'Pause').click();
    await button(page, 'Cancel').click();
    await confirm(page, 'Cancel the broadcast');
    await suite.service.reaches(id, 'cancelled');
  });

  it('says on a broadcast that its channel is down', async () => {
    const { sandbox } = suite.service;
    const mend = sandbox.inject({
      method: /^send/,
      times: Infinity,
      fault: { kind: 'error', code: 401, description: 'Unauthorized' },
    });
    const { id } = await broadcast('Held up');
    try {
      const page = await open(`#/broadcasts/${id}`);
      await sees(page, /Nothing goes out on this channel right now. Telegram rejected the bot token/);
    } finally {
      mend();
    }
    await suite.service.reaches(id, 'done');
  });

  it('shows why a message failed, and retries it', async () => {
    suite.service.sandbox.inject({
      method: /^send/,
      chatId: 502,
      fault: { kind: 'error', code: 400, description: 'Bad Request: a passing fault' },
    });
    const { id } = await broadcast('Try twice');
    const page = await open(`#/broadcasts/${id}`);
    await sees(page, 'a passing fault');
    await button(page, 'Retry failed').click();
    await until(async () => (await ok('GET', `/broadcasts/${id}`)).stats.sent === 3);
  });

  it('reorders what is waiting', async () => {
    const sendAt = new Date(Date.now() + 3_600_000).toISOString();
    await broadcast('Weighty', { sendAt, priority: 4 });
    const { id } = await broadcast('Modest', { sendAt });
    const page = await open('#/queue');
    await page
      .getByRole('row', { name: /Modest/ })
      .getByRole('button', { name: 'Put first' })
      .click();
    await until(async () => (await ok('GET', `/broadcasts/${id}`)).priority === 5);
  });

  it('resolves a doubt, searches and exports the ledger, then corrects and recalls', async () => {
    const { sandbox } = suite.service;
    sandbox.inject({ method: /^send/, chatId: 503, fault: { kind: 'reset', accepted: false } });
    const { id } = await broadcast('See you on Fryday', { onUnknown: 'hold' });
    const page = await open('#/');
    await page.getByRole('link', { name: 'A message may not have arrived: 1 person' }).click();
    await button(page, 'Resolve').click();
    await field(page, 'Send again').check();
    await confirm(page, 'Resolve');
    await until(async () => (await ok('GET', `/broadcasts/${id}`)).stats.sent === 3);

    await field(page, 'Show').selectOption('sent');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Export CSV' }).click(),
    ]);
    assert.match(await readFile(await download.path(), 'utf8'), /f-3/);
    await field(page, 'Find a recipient').fill('Person 12');
    await page.getByRole('button', { name: /^Person 12 / }).click();
    await sees(page, 'not among the recipients');

    await button(page, 'Correct').click();
    await field(page, 'Text').fill('See you on Friday');
    await confirm(page, 'Correct every copy');
    await sees(page, 'Edited 3 of 3');
    assert.equal(sandbox.chat(501).at(-1)?.text, 'See you on Friday');
    await button(page, 'Recall').click();
    await confirm(page, 'Delete every copy');
    await sees(page, 'Deleted 3 of 3');
    assert.notEqual(sandbox.chat(501).at(-1)?.text, 'See you on Friday');
  });

  it('sends an email campaign whose preview keeps its styles and runs no script', async () => {
    const page = await open('#/compose');
    await field(page, 'Email').check();
    await field(page, 'Lists').check();
    await field(page, 'Send to lists').selectOption('few');
    await field(page, 'Subject').fill('Winter news');
    await field(page, 'HTML body').fill(
      '<h1 style="color: rgb(1, 2, 3)">Hi {{name}}</h1><script>document.querySelector("h1").append(" ran")</script>',
    );
    const heading = page.frameLocator('iframe').getByRole('heading');
    assert.equal(await heading.evaluate((element) => getComputedStyle(element).color), 'rgb(1, 2, 3)');
    assert.equal(await heading.textContent(), 'Hi Anna');
    assert.deepEqual((await ok('GET', '/broadcasts?status=draft')).items, []);

    await button(page, 'Send a test').click();
    await field(page, 'To the address').fill('me@example.org');
    await confirm(page, 'Send a test');
    assert.equal(suite.mails.length, 1);
    await button(page, 'Review and send').click();
    await button(page, 'Send now').click();
    await sees(page, '3 of 3');
    assert.equal(suite.mails.length, 4);
    assert.equal((await ok('GET', `/broadcasts/${idOnScreen(page.url())}`)).content.subject, 'Winter news');
    assert.deepEqual((await ok('GET', '/broadcasts?status=draft')).items, []);

    // A copy that kept the plain text made from the old HTML would send the old words.
    await button(page, 'Duplicate').click();
    assert.equal(await field(page, 'Plain text').inputValue(), '');
  });

  it('shows a name that is markup as text', async () => {
    const page = await open('#/people?list=few');
    await page.getByRole('link', { name: markup }).click();
    await page.getByRole('heading', { name: markup }).waitFor();
    await page.goto('/#/compose');
    await field(page, 'Text').fill('Dear {{name}}');
    await field(page, 'As seen by').fill('f-2');
    await page.getByRole('button', { name: markup }).click();
    await sees(page, `Dear ${markup}`);
    assert.equal(await page.locator('main img').count(), 0);
  });

  it("schedules a post, finds it in the calendar, moves it in the service's zone and cancels it", async () => {
    const page = await open('#/queue/post');
    await field(page, 'Channel or group').fill(String(channelId));
    await field(page, 'Text').fill('Opening <b>hours</b>');
    await page.locator('.bubble .entity-bold', { hasText: 'hours' }).waitFor();
    await field(page, 'Date and time').fill(
      `${new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10)}T09:30`,
    );
    await button(page, 'Schedule').click();
    await page.getByRole('heading', { name: 'Opening hours' }).waitFor();
    await page.goto('/#/queue/calendar');
    await page.getByRole('link', { name: '09:30 Opening hours' }).waitFor();
    await page.goto('/#/queue');
    await page.getByRole('link', { name: 'Opening hours', exact: true }).click();
    await button(page, 'Move').click();
    await field(page, 'Date and time').fill('2040-03-01T12:00');
    await confirm(page, 'Move');
    const route = `/publications/${idOnScreen(page.url())}`;
    assert.equal(Date.parse((await ok('GET', route)).sendAt), Date.parse('2040-03-01T12:00+03:00'));
    await button(page, 'Cancel').click();
    await confirm(page, 'Cancel the post');
    assert.equal((await ok('GET', route)).status, 'cancelled');
  });

  it('publishes an album at once when its time has passed, and calls the channel by its title', async () => {
    const { sandbox } = suite.service;
    const chat = { id: -1009876543210, type: 'channel', title: 'Club', username: 'club_news' } as const;
    sandbox.addChat({ ...chat, admins: [9000], botIsAdmin: false }).promoteBot();
    await until(async () => (await ok('GET', '/telegram/chats')).items.length > 0);
    const page = await open('#/queue/post');
    await page.locator('datalist option[value="@club_news"]').waitFor({ state: 'attached' });
    await field(page, 'Channel or group').fill('@club_news');
    await field(page, 'Attach a file').setInputFiles([picture, { ...picture, name: 'second.png' }]);
    await sees(page, 'second.png');
    await field(page, 'Date and time').fill('2020-01-01T10:00');
    await button(page, 'Publish now').click();
    await confirm(page, 'Publish');
    await sees(page, 'Post · Club');
    await sandbox.waitFor(() => sandbox.chat(chat.id).length === 2);
  });

  it('changes the schedule of a series, shows all its posts in the calendar, and ends it', async () => {
    const { id } = await ok('POST', '/publications', {
      chatId: channelId,
      content: { text: 'Yearly' },
      repeat: { cron: '0 4 29 2 *' },
    });
    const page = await open(`#/queue/post/${id}`);
    await button(page, 'Move').click();
    await field(page, 'How often').selectOption('On weekdays');
    await field(page, 'Time of day').fill('08:05');
    await confirm(page, 'Move');
    assert.equal((await ok('GET', `/publications/${id}`)).repeat.cron, '5 8 * * 1-5');
    await page.goto('/#/queue/calendar');
    await button(page, 'Later').click();
    await until(async () => (await page.getByRole('link', { name: '08:05 Yearly' }).count()) === 20);
    await page.goto(`/#/queue/post/${id}`);
    await button(page, 'Cancel').click();
    await confirm(page, 'End the series');
    assert.equal((await ok('GET', `/publications/${id}`)).status, 'cancelled');
  });

  it('replays a dead letter, whose card then shows as each member sees it', async () => {
    const dealId = await suite.deadLetter([anna, boris]);
    const page = await open('#/deals/dead-letters');
    await button(page, 'Replay').click();
    await sees(page, 'The event was applied.');
    await page.getByRole('link', { name: 'Chats' }).click();
    await page.getByRole('link', { name: dealId }).click();
    await sees(page, 'This member must act');
    await field(page, 'As seen by').selectOption(boris);
    await page.getByText('This member must act').waitFor({ state: 'detached' });
    assert.equal(await page.getByRole('article').count(), 1);
  });

  it("withdraws a person's consent, and erases them only after a confirmation", async () => {
    const page = await open('#/people');
    await field(page, 'Find a person').fill('boris@example.org');
    await page.getByRole('link', { name: 'Boris' }).click();
    await button(page, 'Withdraw').first().click();
    await confirm(page, 'Withdraw');
    await button(page, 'Erase').click();
    await page.keyboard.press('Escape');
    assert.deepEqual((await ok('GET', '/subscribers/f-3')).withdrawn, ['marketing']);
    await button(page, 'Erase').click();
    await confirm(page, 'Erase for good');
    await sees(page, 'Erased');
    assert.equal((await ok('GET', '/subscribers/f-3')).name, null);
  });

  it('says when the service does not answer, and recovers', async () => {
    const page = await open('#/');
    await page.route('**/api/v1/lists?limit=25', (route) => route.abort(), { times: 1 });
    await page.goto('/#/people/lists');
    await sees(page, 'Vestnik does not answer');
    await button(page, 'Try again').click();
    await page.getByRole('link', { name: 'few' }).waitFor();
  });

  it('switches to Russian, with its plurals and the reason for a failure', async () => {
    suite.service.sandbox.inject({
      method: /^send/,
      chatId: 501,
      fault: { kind: 'reset', accepted: false },
    });
    const { id } = await broadcast('In doubt', { onUnknown: 'hold' });
    await ok(
      'POST',
      '/subscribers/import',
      'id,name,role,leader_id\nolya,Olya,leader,\no-1,A,member,olya\no-2,B,member,olya',
    );
    const page = await open('#/people/structures');
    await button(page, 'Русский').click();
    await field(page, 'Только структура лидера').waitFor();
    assert.equal(await page.getByRole('heading', { name: 'Лидеры' }).count(), 0);
    await button(page, 'Olya').click();
    await sees(page, /^2 человека$/);
    await button(page, 'Убрать Olya').click();
    await button(page, 'Leader 9000').click();
    await sees(page, /^1\s?500 человек$/);
    await page.goto(`/#/broadcasts/${id}`);
    await sees(page, 'Связь с Telegram оборвалась');
  });
});
