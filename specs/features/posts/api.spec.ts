import assert from 'node:assert/strict';
import { listChats } from '../../../application/posts/chat-list.js';
import { findChat } from '../../../application/posts/chats.js';
import { cancelPost, createPost } from '../../../application/posts/commands.js';
import { getPost, listPosts } from '../../../application/posts/queries.js';
import { value } from '../../simulation/world.js';
import { startService } from '../../support/service.js';
import { inHours } from '../../support/time.js';
import { answerOf, codeOf } from './support.js';

describe('posts over the API and the sandbox', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  let lastChat = -1000;
  before(async () => (service = await startService({ env: { TELEGRAM_UPDATES: 'off' } })));
  after(() => service.stop());

  const addChat = (options = {}) =>
    service.sandbox.addChat({ id: --lastChat, type: 'channel', title: 'News', ...options });
  const post = (chatId: unknown, more = {}) =>
    service.ok('POST', '/publications', { chatId, content: { text: 'News' }, ...more });
  const reaches = (id: string, wanted: string) =>
    answerOf(service, `/publications/${id}`, ({ status }) => status === wanted);

  it('publishes to a @username in any case, with braces as they were written', async () => {
    const { id: chat } = addChat({ username: 'DailyNews' });
    const { id } = await post('@dailyNEWS', { content: { html: '<b>{{name}}</b> \\{{' } });
    const { messageIds } = await reaches(id, 'published');
    const [message] = service.sandbox.chat(chat);
    assert.deepEqual([message.text, message.entities?.[0].type], ['{{name}} \\{{', 'bold']);
    assert.deepEqual(messageIds, [message.message_id]);
    assert.equal((await service.ok('GET', '/publications?chatId=@DAILYnews')).items[0].id, id);
    assert.equal((await service.api('POST', `/publications/${id}/cancel`)).body.code, 'publication-published');
  });

  it('recalls a post where it went, although its @username has passed to another chat', async () => {
    const { id: first } = addChat({ username: 'passed_on' });
    const { id } = await post('@passed_on');
    await reaches(id, 'published');
    const { id: second } = addChat({ username: 'passed_on' });
    await reaches((await post(second)).id, 'published');
    await service.ok('POST', `/publications/${id}/recall`);
    await answerOf(service, `/publications/${id}`, ({ recall }) => recall?.status === 'done');
    assert.deepEqual(
      [first, second].map((chat) => service.sandbox.chat(chat).length),
      [0, 1],
    );
  });

  it('publishes silently, in a topic, without a preview, and pins', async () => {
    const { id: chat } = addChat({ type: 'supergroup', forum: true });
    const { id } = await post(chat, { silent: true, topicId: 7, linkPreview: false, pin: true });
    await answerOf(service, `/publications/${id}`, ({ pinning }) => pinning?.status === 'pinned');
    const [send, pin] = service.sandbox.calls.filter(({ payload }) => payload.chat_id === chat);
    const { disable_notification, message_thread_id, link_preview_options } = send.payload;
    assert.deepEqual([disable_notification, message_thread_id, link_preview_options], [true, 7, { is_disabled: true }]);
    assert.deepEqual([pin.method, pin.accepted], ['pinChatMessage', true]);
  });

  it('shows a failure to pin, and leaves the post published once', async () => {
    const { id: chat } = addChat({ type: 'supergroup', botIsAdmin: false });
    const { id } = await post(chat, { pin: true });
    const answer = await answerOf(service, `/publications/${id}`, ({ pinning }) => pinning?.status === 'failed');
    assert.match(answer.pinning.reason, /not enough rights/);
    assert.deepEqual([answer.status, service.sandbox.chat(chat).length], ['published', 1]);
  });

  it('gives one publication for one Idempotency-Key', async () => {
    const { id: chatId } = addChat();
    const send = (text: string) =>
      service.api('POST', '/publications', { chatId, content: { text } }, { 'Idempotency-Key': 'k' });
    const answers = await Promise.all(Array.from({ length: 8 }, () => send('News')));
    assert.equal(new Set(answers.map(({ status, body }) => `${status} ${body.id}`)).size, 1);
    await reaches(answers[0].body.id, 'published');
    assert.equal((await send('News')).body.id, answers[0].body.id);
    assert.equal((await send('Other')).body.code, 'idempotency-key-reused');
    assert.equal((await service.ok('GET', `/publications?chatId=${chatId}`)).items.length, 1);
    assert.equal(service.sandbox.chat(chatId).length, 1);
  });

  it('refuses bad input at once, naming the field', async () => {
    for (const [field, request] of [
      ['chatId', { chatId: 'news' }],
      ['chatId', { chatId: 0 }],
      ['content.text', { content: { text: 'x'.repeat(4097) } }],
      ['sendAt', { sendAt: inHours(-1) }],
      ['expiresAt', { sendAt: inHours(2), expiresAt: inHours(1) }],
      ['repeat', { repeat: { cron: '0 9 * * *', everyMinutes: 5 } }],
      ['repeat', { repeat: { cron: '0 9 30 2 *' } }],
      ['repeat.timezone', { repeat: { cron: '0 9 * * *', timezone: 'Moscow' } }],
    ] as const) {
      const { status, body } = await service.api('POST', '/publications', {
        ...{ chatId: -1, content: { text: 'News' } },
        ...request,
      });
      assert.deepEqual([[400, 422].includes(status), body.field], [true, field], JSON.stringify(body));
    }
  });

  it('lists posts and series by chat, status and date, a page at a time', async () => {
    const { id: chat } = addChat();
    const [third, first] = [await post(chat, { sendAt: inHours(3) }), await post(chat, { sendAt: inHours(9) })];
    const series = await post(chat, { sendAt: inHours(2), repeat: { everyMinutes: 60 } });
    await service.ok('PATCH', `/publications/${first.id}`, { sendAt: inHours(1) });
    await service.ok('POST', `/publications/${third.id}/cancel`);
    const list = (query: string) => service.ok('GET', `/publications?chatId=${chat}&${query}`);
    const ids = async (query: string) => (await list(query)).items.map(({ id }: { id: string }) => id);
    assert.deepEqual(await ids('limit=2'), [first.id, series.id]);
    assert.deepEqual(await ids(`cursor=${(await list('limit=2')).nextCursor}`), [third.id]);
    assert.deepEqual(await ids('status=scheduled&order=desc'), [series.id, first.id]);
    assert.deepEqual(await ids(`from=${inHours(1.5)}&to=${inHours(2.5)}`), [series.id]);
    assert.equal(series.nextTimes[0], series.sendAt);
    assert.equal((await service.api('POST', `/publications/${first.id}/pause`)).body.code, 'publication-not-series');
    assert.equal((await service.api('POST', `/publications/${series.id}/recall`)).body.code, 'publication-is-series');
  });

  it('holds a post whose reply was lost, until it is resolved', async () => {
    const { id: chatId } = addChat();
    service.sandbox.inject({ chatId, fault: { kind: 'reset', accepted: true } });
    const { id } = await post(chatId);
    await reaches(id, 'unknown');
    for (let repeat = 0; repeat < 2; repeat++) {
      const resolved = await service.ok('POST', `/publications/${id}/resolve`, { outcome: 'published' });
      assert.equal(resolved.status, 'published');
    }
    assert.equal((await service.ok('GET', `/audit?subjectId=${id}&action=publication.resolved`)).items.length, 1);
    const amendments = [
      await service.api('POST', `/publications/${id}/correct`, { content: { text: 'Fixed' } }),
      await service.api('POST', `/publications/${id}/recall`),
    ];
    for (const { status, body } of amendments) assert.deepEqual([status, body.code], [409, 'publication-out-of-reach']);
    assert.equal(service.sandbox.chat(chatId).length, 1);
  });

  it('follows a group that became a supergroup, and remembers it', async () => {
    const group = addChat({ type: 'group' });
    const supergroup = group.migrate(--lastChat);
    await post(group.id);
    await reaches((await post(group.id)).id, 'published');
    assert.equal(service.sandbox.chat(supergroup.id).length, 2);
    assert.equal(service.sandbox.calls.filter(({ payload }) => payload.chat_id === group.id).length, 1);
    assert.equal((await service.ok('GET', `/publications?chatId=${supergroup.id}`)).items.length, 2);
  });

  it('lets a person act only where Telegram says at that moment that they may', async () => {
    const { app } = service;
    await service.ok('POST', '/subscribers', { id: 'editor', telegramId: 71 });
    const editor = { kind: 'person', id: 'editor', admin: true } as const;
    const [own, other] = [addChat({ username: 'Own', admins: [70, 71] }), addChat({ admins: [70] })];
    const create = (id: string, chatId: number | string) =>
      createPost(app, editor, id, { chatId, content: { text: 'News' }, sendAt: Date.parse(inHours(1)) });

    assert.equal(codeOf(await create('theirs', other.id)), 'not-an-editor');
    assert.equal(codeOf(await findChat(app, editor, '@nobody')), 'chat-not-found');
    assert.equal(codeOf(await findChat(app, editor, 71)), 'chat-not-found');
    const { chatId, authorId } = value(await create('mine', '@own'));
    assert.deepEqual([chatId, authorId], [own.id, 'editor']);
    assert.deepEqual((await listChats(app, editor)).chats, [
      { id: own.id, type: 'channel', title: 'News', username: 'Own' },
    ]);
    await post('@OWN', { sendAt: inHours(2) });
    assert.equal(value(await listPosts(app, editor, { chatId, limit: 9 })).items.length, 2);
    assert.equal(codeOf(await listPosts(app, editor, { limit: 9 })), 'chat-required');

    service.sandbox.inject({ method: 'getChatMember', fault: { kind: 'html-502' } });
    assert.equal(codeOf(await cancelPost(app, editor, 'mine')), 'telegram-unavailable');
    own.setAdmins([70]);
    assert.equal(codeOf(await getPost(app, editor, 'mine')), 'publication-not-found');
    assert.equal(codeOf(await cancelPost(app, editor, 'mine')), 'publication-not-found');
    assert.equal(codeOf(await listPosts(app, editor, { chatId, limit: 9 })), 'not-an-editor');
    assert.deepEqual((await listChats(app, editor)).chats, []);
  });

  it('accepts a post while Telegram is down, and sends it once when it is back', async () => {
    const { id: chat } = addChat();
    await service.sandbox.goOffline();
    const { id } = await post(chat);
    await answerOf(service, `/publications/${id}`, ({ reason }) => /Cannot connect/.test(reason));
    await service.sandbox.goOnline();
    await reaches(id, 'published');
    assert.equal(service.sandbox.chat(chat).length, 1);
  });
});
