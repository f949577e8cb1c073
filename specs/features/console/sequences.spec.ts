import assert from 'node:assert/strict';
import { peopleCsv } from '../../support/api.js';
import { until } from '../../support/until.js';
import { button, confirm, consoleForSuite, field, loseAnswer, sees } from './support.js';

describe('sequences in the console', () => {
  const suite = consoleForSuite();
  const ok = (...request: Parameters<typeof suite.service.ok>) => suite.service.ok(...request);
  const textsTo = (chatId: number) =>
    suite.service.sandbox.delivered().flatMap((each) => (each.chatId === chatId ? [each.text] : []));
  let id: string;

  before(() => ok('POST', '/subscribers/import?list=news', peopleCsv(3)));

  it('builds one from a starter, shows a refusal at its step, and makes one though an answer is lost', async () => {
    const page = await suite.open('#/sequences');
    await page.getByRole('link', { name: /^Welcome/ }).click();
    await field(page, 'A person enters when').selectOption('event');
    await field(page, 'Event name').fill('ordered');
    await field(page, 'Text').fill('Order {{data.order}} for {{name}}');
    await sees(page, 'Order order for Leader');
    await page.getByRole('button', { name: /^Telegram: Here is where/ }).click();
    await field(page, 'Text').fill('Hello, {{nmae}}');
    await button(page, 'A wait').click();
    await button(page, 'Step 6: remove').click();
    await button(page, 'Save').click();
    await sees(page, /^Step 3: .*nmae/);
    await field(page, 'Text').fill('Second');
    await loseAnswer(page, '/sequences');
    await button(page, 'Save').click();
    await sees(page, 'Vestnik does not answer');
    await field(page, 'Name').fill('Orders');
    await button(page, 'Save').click();
    await sees(page, 'The first ordered event');
    const { items } = await ok('GET', '/sequences');
    assert.deepEqual(
      items.map(({ name, active, steps }) => [name, active, steps.length]),
      [['Orders', false, 5]],
    );
    id = items[0].id;
  });

  it('tests a step, enrols an audience by its count, and says what an edit does to them', async () => {
    const page = await suite.open(`#/sequences/${id}`);
    await page.evaluate(() => localStorage.setItem('vestnik.tester', '{"id":"u-1","email":""}'));
    await page.reload();
    await button(page, 'Send a test').nth(1).click();
    await confirm(page, 'Send a test');
    await until(() => textsTo(10_001).includes('Second'));

    await button(page, 'Turn on').click();
    await confirm(page, 'Turn on');
    await button(page, 'Enrol people').click();
    await page.getByRole('dialog').getByText('Everyone').click();
    await confirm(page, 'Enrol 4');
    await page
      .getByRole('listitem')
      .filter({ hasText: /Wait 1 day, then until 10:00\s*Waiting\s*4/ })
      .waitFor();

    await page.getByRole('link', { name: 'Edit' }).click();
    await sees(page, 'Under way now: 4');
    await button(page, 'Step 2: remove').click();
    await sees(page, 'At the steps that you removed: 4');
  });

  it("shows on a person's page where they are, in Russian too", async () => {
    const page = await suite.open('#/people/id/u-2', { locale: 'ru-RU' });
    await page.getByRole('row', { name: /Orders.*2 из 5.*Ждёт до/ }).waitFor();
    await sees(page, 'Шаг цепочки');
  });
});
