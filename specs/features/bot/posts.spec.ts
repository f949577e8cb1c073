import assert from 'node:assert/strict';
import type { Sandbox } from '../../../adapters/sandbox/sandbox.js';
import { noteChat } from '../../../application/posts/chats.js';
import { inHours } from '../../support/time.js';
import { until } from '../../support/until.js';
import {
  channelOf,
  type Chat,
  dataOf,
  press,
  roomySandbox,
  serve,
  type Service,
  textOf,
  together,
  withRig,
} from './support.js';

describe('channel posts in the bot', () => {
  let sandbox: Sandbox;
  let service: Service;
  before(async () => {
    sandbox = await roomySandbox();
    service = await serve(sandbox);
    // A second tap waits behind the first, and a note that is late comes as a message instead.
    service.app.tuning.tapNoteMs = 14_000;
  });
  after(async () => {
    await service.stop();
    await sandbox.close();
  });

  async function toPreview(editor: Chat, chatId: number, text: string) {
    await editor.tap(`post:chat:${chatId}`, /Пришлите одно сообщение/);
    await editor.send(text, /принято/);
    return editor.tap('post:preview', /увидят получатели\.\n\n/);
  }

  together({
    async 'go to a channel that made the bot its administrator, once on a double tap'() {
      const { editor, channel, shown, posts } = await channelOf(service, 100);
      const choice = await editor.send('/post', /Куда его опубликовать/);
      assert.deepEqual(dataOf(choice), [`post:chat:${channel.id}`, 'post:cancel']);
      await toPreview(editor, channel.id, 'Как есть: {{name}}');
      await editor.sees(/^Как есть: \{\{name\}\}$/);
      const panel = await editor.tap('post:send', /Отправить сейчас\?/);
      editor.user.tap('post:confirm', panel.message_id);
      await editor.tap('post:confirm', /Пост отправляется\n📢 Канал 100/, panel);
      await until(() =>
        sandbox.callbackAnswers.some(({ userId, text }) => userId === 100 && /устарела/.test(text ?? '')),
      );
      await until(() => shown().length > 0);
      assert.deepEqual(shown(), ['Как есть: {{name}}']);
      assert.deepEqual(
        (await posts()).map(({ authorId }) => authorId),
        ['editor-100'],
      );
    },

    async 'find a channel by its name or a forwarded post, in English too'() {
      const { editor } = await channelOf(service, 200, { known: false, languageCode: 'en' });
      const other = sandbox.addChat({ id: -201, type: 'channel', title: 'Private', admins: [200] });
      await editor.send('/posts', /found no channel/);
      await editor.send('/post', /To add a channel/);
      await editor.send('hello', /neither a channel's @name/);
      await editor.send('@no_such_channel', /sees no such channel/);
      assert.doesNotMatch(textOf(await editor.send('t.me/channel200', /Канал 200 \(@channel200\)/)), /\{\{name/);
      await editor.tap('post:restart', /Where should it be published/);
      await editor.after(() => editor.user.forwardFrom(other.id), /📢 Private\n/);
      assert.deepEqual(dataOf(await editor.send('/posts', /Which channel/)).sort(), [
        'post:posts:-200',
        'post:posts:-201',
      ]);
    },

    async 'are refused to one whose right ended before they confirmed, or who never had one'() {
      const { editor, channel, posts, schedule } = await channelOf(service, 300);
      const { id } = await schedule({ content: { text: 'Тайна' }, sendAt: inHours(1) });
      await toPreview(editor, channel.id, 'Поздно');
      await editor.tap('post:send', /Отправить сейчас\?/);
      channel.setAdmins([1]);
      await editor.tap('post:confirm', /не подтверждает/);
      await editor.send('/posts @channel300', /не подтверждает/);
      await editor.tap(`post:list:=queue ${channel.id}`, /не подтверждает/);
      const actions = ['cancel', 'move', 'correct', 'recall', 'recall-yes', 'retry', 'drop', 'seen', 'resend'];
      for (const action of actions) {
        const data = `post:${action}:=1:${id}`;
        editor.user.tap(data);
        const answer = await until(() => sandbox.callbackAnswers.find((one) => one.data === data));
        await (answer.text ? assert.match(answer.text, /Такого поста нет/) : editor.sees(/Такого поста нет/));
      }
      assert.deepEqual(
        (await posts()).map(({ status }) => status),
        ['scheduled'],
      );
      assert.ok(!editor.fromBot().some((message) => textOf(message).includes('Тайна')));
    },

    'keep their draft while Telegram cannot be asked about rights': withRig(async ({ sandbox, start }) => {
      const { editor, channel } = await channelOf(await start(), 400);
      await editor.tap(`post:chat:${channel.id}`, /Пришлите одно сообщение/);
      const heal = sandbox.inject({
        method: 'getChatMember',
        chatId: channel.id,
        times: Infinity,
        fault: { kind: 'html-502' },
      });
      await editor.send('Текст', /Не удалось спросить/);
      heal();
      await editor.send('Текст', /принято/);
    }),

    async 'are scheduled, rescheduled and cancelled from the queue'() {
      const { editor, channel, posts, shown } = await channelOf(service, 500);
      await toPreview(editor, channel.id, 'Анонс');
      await editor.tap('post:schedule', /Когда отправить/);
      await editor.tap('post:sched:1h', /Пост запланирован на/);
      await press(editor, await editor.send('/posts', /1\. 🕐 Запланирован.*\n«Анонс»/), /Перенести/, /Перенос поста/);
      await editor.send('01.02.2099 18:00', /Отправить 01\.02\.2099 18:00/);
      await editor.tap('post:confirm', /запланирован на 01\.02\.2099/);
      assert.equal(Date.parse((await posts())[0].sendAt), Date.parse('2099-02-01T18:00:00+03:00'));
      await press(editor, await editor.send('/posts', /01\.02\.2099/), /Отменить/, /Пост отменён/);
      assert.deepEqual([(await posts()).map(({ status }) => status), shown()], [['cancelled'], []]);
    },

    async 'are listed page by page, series among them'() {
      const { editor, schedule } = await channelOf(service, 600);
      for (let n = 1; n <= 8; n++) await schedule({ content: { text: `Пост ${n}` }, sendAt: inHours(n) });
      const { id } = await schedule({
        content: { text: 'Еженедельно' },
        sendAt: inHours(9),
        repeat: { everyMinutes: 10_080 },
      });
      const second = await press(editor, await editor.send('/posts', /Пост 8/), /Дальше/, /1\. 🔁 Серия/);
      await press(editor, second, /Пауза/, /Серия на паузе/);
      assert.equal((await service.ok('GET', `/publications/${id}`)).status, 'paused');
    },

    async 'are corrected and then recalled, with a report of each'() {
      const { editor, channel, schedule, shown } = await channelOf(service, 700);
      await schedule({ content: { text: 'Опечатк', media: [{ type: 'photo', fileId: sandbox.fileId('photo') }] } });
      await until(() => shown().length > 0);
      const published = async () => {
        return press(editor, await editor.send('/posts', /Очередь пуста/), /Опубликованные/, /1\. ✅ Опубликован/);
      };
      await until(
        async () => (await service.ok('GET', `/publications?chatId=${channel.id}`)).items[0].status === 'published',
      );
      await press(editor, await published(), /Исправить/, /новую подпись/);
      await editor.after(() => editor.user.sendMedia('photo'), /Нужен только текст/);
      await editor.send('Опечатка', /принято/);
      await editor.tap('post:preview', /увидят получатели\.\n\n/);
      await editor.tap('post:apply', /Исправление завершено · Исправлено 1 из 1/);
      assert.deepEqual(shown(), ['Опечатка']);

      const question = await press(editor, await published(), /Отозвать/, /Отозвать пост\?/);
      assert.equal(shown().length, 1);
      await press(editor, question, /Да, отозвать/, /Отзыв завершён · Удалено 1 из 1/);
      assert.deepEqual(shown(), []);
    },

    'are found among hundreds of chats, with few questions to Telegram': withRig(async ({ sandbox, start }) => {
      const service = await start();
      const { editor, channel } = await channelOf(service, 900);
      const know = async (id: number, admins: number[]) => {
        const facts = { id, type: 'supergroup', title: `Чат ${id}`, username: null } as const;
        sandbox.addChat({ id, type: facts.type, title: facts.title, admins });
        await noteChat(service.app, facts, null);
      };
      await know(-1000, [1, 900]);
      await Promise.all(Array.from({ length: 150 }, (_, n) => know(-2000 - n, [1])));
      await know(-3000, [900]);

      const choice = await editor.send('/post', /Куда его/);
      assert.deepEqual(dataOf(choice).slice(0, 2).sort(), ['post:chat:-3000', `post:chat:${channel.id}`]);
      assert.equal(sandbox.calls.filter(({ method }) => method === 'getChatMember').length, 11);
      const more = await press(editor, choice, /Искать/, /и здесь/);
      await press(editor, more, /Чат -1000/, /Пришлите одно сообщение/);
      assert.ok(dataOf(await editor.send('/posts', /какого канала/)).includes('post:posts:-1000'));
    }),

    'are still offered and written when Telegram fails some questions': withRig(async ({ sandbox, start }) => {
      const service = await start();
      const [{ editor, channel }, other] = [await channelOf(service, 100), await channelOf(service, 200)];
      const fault = { kind: 'html-502' } as const;
      sandbox.inject({ method: 'getChatMember', chatId: other.channel.id, times: Infinity, fault });
      sandbox.inject({ method: 'getChat', times: Infinity, fault });
      assert.deepEqual(dataOf(await editor.send('/posts', /может быть неполным/)), [`post:posts:${channel.id}`]);
      await press(editor, await editor.send('/post', /может быть неполным/), /Канал 100/, /Пришлите одно сообщение/);
      await editor.send('Текст', /принято/);
      sandbox.inject({ method: 'sendMessage', chatId: 100, fault: { kind: 'flood', retryAfter: 1 } });
      await editor.tap('post:preview', /увидят получатели\.\n\n/);
    }),

    'can be recalled again when a copy was left': withRig(async ({ sandbox, start }) => {
      const { editor, channel, schedule, shown, posts } = await channelOf(await start(), 100);
      await schedule({ content: { text: 'Ошибка' } });
      await until(async () => (await posts())[0].status === 'published');
      const fault = { kind: 'error', code: 400, description: "Bad Request: message can't be deleted" } as const;
      sandbox.inject({ method: 'deleteMessage', fault });
      for (const outcome of [/Отзыв завершён, но ничего не удалено · Удалено 0 из 1/, /Отзыв начат/]) {
        const list = await editor.after(() => editor.user.send('/posts'), /Очередь пуста/);
        const published = await editor.tap(`post:list:=published ${channel.id}`, /1\. ✅/, list);
        await press(editor, await press(editor, published, /Отозвать/, /Отозвать пост\?/), /Да, отозвать/, outcome);
      }
      await until(() => shown().length === 0);
    }),

    async 'follow a group that became a supergroup'() {
      const { editor } = await channelOf(service, 800, { known: false });
      const group = sandbox.addChat({ id: -801, type: 'group', title: 'Чат', admins: [800] });
      group.promoteBot();
      group.migrate(-802);
      assert.deepEqual(dataOf(await editor.send('/post', /Куда его/)), ['post:chat:-802', 'post:cancel']);
    },
  });
});
