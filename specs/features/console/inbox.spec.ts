import assert from 'node:assert/strict';
import { until } from '../../support/until.js';
import { button, confirm, consoleForSuite, field, loseAnswer, sees } from './support.js';

describe("console: the Inbox, and Telegram's formats", function () {
  this.timeout(90_000);
  const suite = consoleForSuite();
  const fromBot = (chatId: number) => suite.service.sandbox.chat(chatId).filter(({ from }) => from?.is_bot);

  it('reads a reply as text, answers once through a lost answer, and closes', async () => {
    const { ok, sandbox } = suite.service;
    await ok('POST', '/subscribers', { id: 'anna', name: 'Anna', telegramId: 71 });
    sandbox.user({ id: 71 }).sendMedia('photo', { caption: '<b>Call me</b>' });
    const page = await suite.open('#/inbox');
    await page.getByRole('link', { name: /Anna.*Unread: 1/ }).click();
    const thread = page.getByRole('log', { name: 'Conversation' });
    await thread.getByText('<b>Call me</b>').waitFor();
    await until(() => thread.getByRole('img').evaluate((image: HTMLImageElement) => image.naturalWidth > 0));
    await until(async () => (await ok('GET', '/conversations')).unread === 0);

    await field(page, 'Answer').fill('At five');
    await loseAnswer(page, '/conversations/anna/reply');
    await button(page, 'Send').click();
    await sees(page, 'Vestnik does not answer');
    await button(page, 'Send').click();
    await until(async () => (await field(page, 'Answer').inputValue()) === '');
    await thread.getByText('Sent', { exact: true }).waitFor();
    assert.equal(fromBot(71).filter(({ text }) => text === 'At five').length, 1);

    await button(page, 'Close the conversation').click();
    await sees(page, 'No conversation is open');
    await field(page, 'Find a conversation').fill('five');
    await page.getByRole('link', { name: /Anna.*At five/ }).waitFor();
  });

  it('sends a silent poll with an answer button, and shows its votes', async () => {
    const { ok, sandbox } = suite.service;
    await ok('POST', '/subscribers', { id: 'boris', name: 'Boris', telegramId: 72, optinMarketing: true });
    const page = await suite.open('#/compose');
    await button(page, 'Poll').click();
    await button(page, 'Answer button').click();
    const typed = {
      Question: 'When?',
      'Option 1': 'Now',
      'Option 2': 'Later',
      'Button label': 'Remind me',
      'Set the field': 'remind',
      'To the value': 'yes',
    };
    for (const [name, value] of Object.entries(typed)) await field(page, name).fill(value);
    await field(page, 'Without sound').check();
    await button(page, 'Review and send').click();
    await sees(page, 'without sound');
    await confirm(page, 'Send now');

    const copy = await until(() => fromBot(72)[0]);
    assert.equal(sandbox.delivered().find(({ chatId }) => chatId === 72)?.silent, true);
    sandbox.user({ id: 72 }).vote(copy.message_id, [1]);
    sandbox.user({ id: 72 }).tap(copy.reply_markup.inline_keyboard[0][0].callback_data);
    await until(async () => (await ok('GET', '/subscribers/boris')).fields.remind === 'yes');
    await page.reload();
    await sees(page, 'Voted: 1');
  });
});
