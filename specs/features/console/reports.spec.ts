import assert from 'node:assert/strict';
import { chatOf, peopleCsv } from '../../support/api.js';
import { until } from '../../support/until.js';
import { button, confirm, consoleForSuite, field, sees } from './support.js';

describe("a broadcast's screens", () => {
  const suite = consoleForSuite();
  const { open } = suite;
  const ok: typeof suite.service.ok = (...request) => suite.service.ok(...request);
  before(() => ok('POST', '/subscribers/import', peopleCsv(1200)));

  /** A leader of their own, with the people `u-<first>` and on. */
  async function team(first: number, members: object[]) {
    const leaderId = `lead-${first}`;
    await ok('POST', '/subscribers', { id: leaderId, telegramId: first, role: 'leader' });
    for (const [place, own] of members.entries()) {
      const id = `u-${first + place}`;
      await ok('POST', '/subscribers', {
        id,
        name: `Member ${id}`,
        telegramId: chatOf(id),
        leaderId,
        optinMarketing: true,
        ...own,
      });
    }
    return { leaderId };
  }

  async function sent(audience: object, request: object = {}) {
    const { id } = await ok('POST', '/broadcasts', { audience, content: { text: 'Hello' }, ...request });
    await suite.service.reaches(id, 'done');
    return id as string;
  }

  it('show duplicates and the left out under its name, and answer a retry that has nobody', async () => {
    const { sandbox } = suite.service;
    const audience = await team(2000, [{}, {}, { optinMarketing: undefined }]);
    sandbox.inject({ chatId: chatOf('u-2000'), fault: { kind: 'reset', accepted: true } });
    const description = 'Forbidden: bot was blocked by the user';
    sandbox.inject({ chatId: chatOf('u-2001'), fault: { kind: 'error', code: 403, description } });
    await sent(audience, { name: 'January offer' });
    const page = await open('#/broadcasts');
    await page
      .getByRole('row', { name: /January offer/ })
      .getByRole('link', { name: 'Possible duplicates: 1' })
      .click();
    await page.getByRole('heading', { name: 'January offer' }).waitFor();
    await page.getByRole('row', { name: /Member u-2000.*Possible duplicate/ }).waitFor();
    assert.equal(await page.getByRole('row', { name: /Member u-2001/ }).count(), 0);
    await sees(page, 'Of 3 in the audience, it was not sent to 1.');
    await page.getByRole('row', { name: /Blocked the bot Failed 1/ }).waitFor();
    await button(page, 'Retry failed').click();
    await sees(page, 'There is nobody to retry');
    await field(page, 'Find a recipient').fill('Member u-2002');
    await page.getByRole('button', { name: /^Member u-2002/ }).click();
    await sees(page, 'At present: Never consented');
  });

  it('agree on who a cancelled broadcast did not reach', async () => {
    const { id } = await ok('POST', '/broadcasts', { audience: { leaderId: 'lead' }, content: { text: 'Long' } });
    await until(async () => (await ok('GET', `/broadcasts/${id}`)).stats.sent > 0);
    await ok('POST', `/broadcasts/${id}/cancel`);
    const { stats } = await until(async () => {
      const found = await ok('GET', `/broadcasts/${id}`);
      return found.stats.pending === 0 && found;
    });
    const page = await open(`#/broadcasts/${id}`);
    const missed = (1200 - stats.sent).toLocaleString('en-GB');
    await page.getByRole('row', { name: `Cancelled before it was sent Skipped ${missed}` }).waitFor();
    await field(page, 'Find a recipient').fill('Person 1200');
    await page.getByRole('button', { name: /^Person 1200 / }).click();
    await page.getByRole('row', { name: /Person 1200 Skipped.*Cancelled/ }).waitFor();
  });

  it('own to a recall that deleted nothing, then clear the caption and button, and recall again', async () => {
    const { sandbox } = suite.service;
    const chat = chatOf('u-3000');
    const media = [{ type: 'photo', fileId: sandbox.fileId('photo') }];
    const content = { text: 'Wrong price', media, buttons: [[{ text: 'Buy', url: 'https://example.org/' }]] };
    const id = await sent(await team(3000, [{}]), { content, category: 'urgent', name: 'Mistake' });
    sandbox.ageMessages(chat, 49 * 3_600_000);
    const page = await open(`#/broadcasts/${id}`);
    await button(page, 'Recall').click();
    await confirm(page, 'Delete every copy');
    await sees(page, 'Not recalled');
    assert.equal(await page.locator('.badge.good', { hasText: 'Done' }).count(), 0);

    await button(page, 'Correct').click();
    await field(page, 'Text').fill('');
    await button(page, 'Remove').click();
    await confirm(page, 'Correct every copy');
    await sees(page, 'Edited 1 of 1');
    assert.deepEqual(
      sandbox.chat(chat).map(({ caption, reply_markup }) => [caption, reply_markup]),
      [[undefined, undefined]],
    );

    sandbox.ageMessages(chat, -49 * 3_600_000);
    await button(page, 'Recall again').click();
    await confirm(page, 'Delete every copy');
    await sees(page, 'Deleted 1 of 1');
    await page.goto('/#/broadcasts');
    await page.getByRole('row', { name: /Mistake.*Recalled.*Deleted 1 of 1/ }).waitFor();
    await page.goto('/#/people/id/u-3000');
    await page.getByRole('row', { name: /Broadcast · Telegram Recalled/ }).waitFor();
    await page.goto('/#/queue/calendar');
    await page.getByRole('link', { name: /Recalled: Mistake$/ }).waitFor();
  });

  it('keep the name that was typed in Compose, and move a paused broadcast', async () => {
    const page = await open('#/compose');
    await field(page, 'Text').fill('Hello');
    await field(page, 'Broadcast name').fill('Spring sale');
    await button(page, 'Save as draft').click();
    await page.getByRole('heading', { name: 'Spring sale' }).waitFor();

    const path = page.url().split('#')[1];
    await ok('PATCH', path, { sendAt: '2099-01-10T10:00:00+03:00' });
    await ok('POST', `${path}/send`);
    await ok('POST', `${path}/pause`);
    await button(page, 'Resume').waitFor();
    await button(page, 'Move').click();
    await field(page, 'Date and time').fill('2099-02-01T12:00');
    await confirm(page, 'Move');
    const { status, sendAt } = await ok('GET', path);
    assert.deepEqual([status, sendAt], ['paused', '2099-02-01T09:00:00.000Z']);
  });
});
