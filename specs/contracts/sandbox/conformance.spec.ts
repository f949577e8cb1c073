import assert from 'node:assert/strict';
import { Markup, Telegraf } from 'telegraf';
import { publicData } from '../../support/needs.js';
import { checkCalls, checkUpdates } from './bot-api-check.js';
import { buttons, hello, sandboxes } from './fixture.js';

describe('sandbox: with telegraf', () => {
  const start = sandboxes();

  it('carries a conversation by long polling', async () => {
    const { sandbox } = await start();
    const bot = new Telegraf(sandbox.token, { telegram: { apiRoot: sandbox.url } });
    bot.start((ctx) => ctx.reply(`Hi ${ctx.payload}`, Markup.inlineKeyboard([Markup.button.callback('Yes', 'yes')])));
    bot.action('yes', (ctx) => ctx.answerCbQuery('Noted').then(() => ctx.editMessageText('Thanks')));
    const running = bot.launch();
    const user = sandbox.user({ id: 7 });
    user.send('/start abc');
    await sandbox.waitFor(() => sandbox.chat(7).at(-1)?.text === 'Hi abc');
    user.tap('yes');
    await sandbox.waitFor(() => sandbox.chat(7).at(-1)?.text === 'Thanks');
    bot.stop();
    await running;
    assert.equal(sandbox.callbackAnswers[0].text, 'Noted');
  });

  it('gives errors in the form that telegraf reads', async () => {
    const { sandbox } = await start();
    const { telegram } = new Telegraf(sandbox.token, { telegram: { apiRoot: sandbox.url } });
    sandbox.inject({ fault: { kind: 'flood', retryAfter: 3 } });
    await assert.rejects(telegram.sendMessage(7, 'Hi'), { code: 429, parameters: { retry_after: 3 } });
  });
});

describe('sandbox: against the Bot API description', () => {
  const start = sandboxes();
  let specPath: string;
  before(function () {
    specPath = publicData('bot-api.json') ?? this.skip();
  });

  it('conforms in every method and every kind of update', async () => {
    const { sandbox, ok, album } = await start();
    const channel = sandbox.addChat({ id: -1, type: 'channel', title: 'News', username: 'news', admins: [7, 8] });
    const group = sandbox.addChat({ id: -2, type: 'group', title: 'Team' });
    const user = sandbox.user({ id: 7, username: 'anna' });
    const key = buttons({ text: 'Go', callback_data: 'go' }, { text: 'Site', url: 'https://a.test' });

    const { message_id } = await ok('sendMessage', {
      ...hello,
      ...key,
      entities: [{ type: 'bold', offset: 0, length: 1 }],
    });
    await ok('editMessageText', { ...hello, message_id, text: 'Bye' });
    await ok('editMessageReplyMarkup', { chat_id: 7, message_id, ...key });
    for (const type of ['photo', 'video', 'animation', 'document', 'audio'] as const) {
      await ok(`send${type}`, { chat_id: '@news', [type]: sandbox.fileId(type), caption: 'Look' });
      user.sendMedia(type, { caption: 'Look' });
    }
    await ok('sendMediaGroup', { chat_id: 7, media: [...album(1), { type: 'video', media: sandbox.fileId('video') }] });
    for (const [method, type] of [
      ['sendVoice', 'voice'],
      ['sendVideoNote', 'video_note'],
      ['sendSticker', 'sticker'],
    ] as const) {
      await ok(method, { chat_id: 7, [type]: sandbox.fileId(type) });
    }
    await ok('getFile', { file_id: sandbox.fileId('voice') });
    const poll = await ok('sendPoll', { chat_id: 7, question: 'When?', options: [{ text: 'Now' }, { text: 'Later' }] });
    await ok('editMessageCaption', { chat_id: -1, message_id: 1, caption: 'New' });
    await ok('pinChatMessage', { chat_id: -1, message_id: 1 });
    await ok('deleteMessage', { chat_id: -1, message_id: 2 });
    await ok('deleteMessages', { chat_id: -1, message_ids: [3] });
    await ok('answerCallbackQuery', { callback_query_id: user.tap('go').callback_query!.id });
    await ok('setMyCommands', { commands: [{ command: 'go', description: 'Go' }] });
    for (const chat_id of [-1, 7]) await ok('getChat', { chat_id });
    await ok('getChatMember', { chat_id: -1, user_id: 9 });
    await ok('getChatAdministrators', { chat_id: -1 });
    await ok('setWebhook', { url: '' });
    const updates = [
      user.send('/go'),
      user.sendMedia('voice'),
      user.sendSticker(),
      user.sendMedia('video_note'),
      user.sendMedia('photo', { caption: 'Look', captionAbove: true, spoiler: true }),
      user.sendPoll('When?', ['Now', 'Later']),
      user.vote(poll.message_id, [1]),
      user.replyTo(message_id, 'Thanks'),
      user.forwardFrom(-1),
      user.tap('x', 99),
    ];
    updates.push(...user.sendAlbum([{ type: 'photo' }, { type: 'video' }]), user.block(), user.unblock());
    updates.push(channel.kickBot(), group.migrate(-3).promoteBot());
    for (const method of [
      'getMe',
      'getMyCommands',
      'deleteMyCommands',
      'deleteWebhook',
      'getWebhookInfo',
      'getUpdates',
    ]) {
      await ok(method);
    }

    assert.equal(new Set(sandbox.calls.map(({ method }) => method)).size, 30);
    assert.deepEqual([...checkCalls(sandbox.calls, specPath), ...checkUpdates(updates, specPath)], []);
  });

  it('finds what does not conform', () => {
    const calls = [
      { method: 'sendTelepathy', payload: {} },
      { method: 'sendMessage', payload: { chat_id: 7.5, colour: 'red', ...buttons({ text: 1 }) } },
      { method: 'getMe', payload: {}, result: { id: 1, is_bot: true } },
      { method: 'setMyCommands', payload: { commands: [], scope: { type: 'everyone' } } },
    ];
    assert.deepEqual(checkCalls(calls, specPath), [
      'sendTelepathy: unknown method',
      'sendMessage.colour: unknown field',
      'sendMessage.chat_id: expected Integer or String',
      'sendMessage.text: missing',
      'sendMessage.reply_markup.inline_keyboard[0][0].text: expected String',
      'getMe result.first_name: missing',
      'setMyCommands.scope.type: expected "default"',
    ]);
  });
});
