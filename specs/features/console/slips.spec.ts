import assert from 'node:assert/strict';
import { button, consoleForSuite, field, sees } from './support.js';

describe('the console, off the straight path', () => {
  const suite = consoleForSuite();

  it('does not let the second half of a double click press a button that has come under the pointer', async () => {
    const { ok } = suite.service;
    await ok('POST', '/subscribers', { telegramId: 7, optinMarketing: true });
    const page = await suite.open('#/compose');
    await field(page, 'Text').fill('Not yet');
    await button(page, 'Review and send').click();
    await button(page, 'Back').hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(page, 'Send now').dblclick();
    await sees(page, '1 of 1');
    assert.equal((await ok('GET', '/broadcasts')).items.length, 1);
  });

  it("keeps both ends of a report's period in its address, which may be opened on another day", async () => {
    const page = await suite.open('#/reports');
    for (const label of ['Last 7 days', 'Last 30 days']) {
      await field(page, 'Period').selectOption({ label });
      const [from, to] = await Promise.all(['First day', 'Last day'].map((end) => field(page, end).inputValue()));
      assert.equal(await page.evaluate('location.hash'), `#/reports?from=${from}&to=${to}`);
    }
  });
});
