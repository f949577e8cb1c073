import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { peopleCsv } from '../../support/api.js';
import { answer, button, confirm, consoleForSuite, field, sees } from './support.js';

describe('audiences and reports in the console', () => {
  const suite = consoleForSuite();
  let sent: string;

  before(async () => {
    const { ok, reaches, sandbox } = suite.service;
    await ok('POST', '/subscribers/import?list=news', peopleCsv(4));
    await ok('POST', '/subscribers', { id: 'u-2', email: 'two@example.org', source: 'fair' });
    const fault = { kind: 'error', code: 403, description: 'Forbidden: bot was blocked by the user' } as const;
    sandbox.inject({ method: /^send/, chatId: 10_002, fault });
    const content = { text: 'Sale at https://example.org' };
    const request = { name: 'Sale', audience: { lists: ['news'] }, content, tracking: { clicks: true } };
    sent = (await reaches((await ok('POST', '/broadcasts', request)).id, 'done')).id;
  });

  it('follows a broadcast up, for those who did not click and for those who were not reached', async () => {
    const page = await suite.open(`#/broadcasts/${sent}`);
    await button(page, 'Write to those who did not click').click();
    await sees(page, '“Sale”: got it, did not click');
    await sees(page, 'Goes to 4 people');

    await page.goBack();
    await button(page, 'Write to those who were not reached').click();
    await answer(page, 'Replace it');
    await sees(page, 'Goes to 0 people');
    await page.getByRole('radio', { name: 'Email' }).check();
    await sees(page, 'Goes to 1 person');
  });

  it('builds alternatives with a live count, and saves them under a name after asking about a taken one', async () => {
    await suite.service.ok('POST', '/segments', { name: 'Core', segment: { funnelStageMin: 9 } });
    const page = await suite.open('#/compose');
    await page.getByText('Narrow it down').click();
    await button(page, 'Any of…').click();
    const alternative = (name: string) => page.getByRole('group', { name: `Alternative ${name}` });
    await alternative('1').getByLabel('Role').selectOption('leader');
    await alternative('2').getByLabel('Stage from').fill('3');
    await sees(page, 'Goes to 3 people');
    await button(page, 'Save as a segment').click();
    await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill('Core');
    await page.getByRole('dialog').getByRole('button', { name: 'Save', exact: true }).click();
    await answer(page, 'Replace it');
    await sees(page, 'segment “Core”');

    await page.goto('/#/people/segments');
    await sees(page, 'leaders or stage ≥ 3');
    await button(page, 'Edit').click();
    await field(page, 'Role').first().selectOption('member');
    await sees(page, 'Matching now: 2');
    await confirm(page, 'Save');
    assert.equal((await suite.service.ok('GET', '/segments/Core')).segment.role, 'member');
  });

  it('shows a period, keeps it through a reload, and downloads it', async () => {
    const page = await suite.open('#/reports');
    await page.getByRole('img', { name: 'Sent: 4' }).waitFor();
    await page.getByRole('columnheader', { name: 'Replied', exact: true }).waitFor();
    await page.getByRole('link', { name: 'Sale' }).waitFor();
    await page.getByRole('img', { name: 'import: 4, fair: 1' }).waitFor();
    await page.getByRole('radio', { name: 'Author' }).check();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByText('Download CSV').first().click(),
    ]);
    assert.match(readFileSync(await download.path(), 'utf8'), /\r\noperator,Operator,4,1,0,0,0,0\r\n$/);

    await field(page, 'Period').selectOption('Last month');
    await page.reload();
    await sees(page, 'Nothing was sent in these days.');
    await field(page, 'Last day').fill('2001-01-01');
    await sees(page, 'Give a first and a last day, in that order.');
  });
});
