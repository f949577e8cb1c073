import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { broadcastResultsButton } from '../../../adapters/inbound/telegram/screens/results.js';
import type { Sandbox } from '../../../adapters/sandbox/sandbox.js';
import { countedView } from '../../../application/broadcasts/views.js';
import { broadcasts } from '../../../projections/broadcasts/broadcasts.js';
import { checkCalls } from '../../contracts/sandbox/bot-api-check.js';
import { publicData } from '../../support/needs.js';
import { until } from '../../support/until.js';
import { dealsAt, members } from '../deals/fixture.js';
import {
  buttonsOf,
  channelOf,
  type Chat,
  chatWith,
  dataOf,
  press,
  roomySandbox,
  serve,
  type Service,
  structure,
  together,
} from './support.js';

const publicUrl = 'https://vestnik.example';
const poll = { question: 'Когда, {{name}}?', options: ['Утром', 'Вечером'], multiple: true };
const going = { text: 'Приду', set: { webinar: 'yes' } };

describe("Telegram's formats", function () {
  this.timeout(60_000);
  let sandbox: Sandbox;
  let service: Service;
  before(async () => (service = await serve((sandbox = await roomySandbox()), { VESTNIK_PUBLIC_URL: publicUrl })));
  after(() => service.stop().then(() => sandbox.close()));

  const copyIn = (chatId: number) => until(() => sandbox.chat(chatId).find(({ from }) => from?.is_bot ?? true));
  const isSilent = (chatId: number) => sandbox.delivered().find((each) => each.chatId === chatId)?.silent;
  const noteFor = ({ callback_query: query }) =>
    until(() => sandbox.callbackAnswers.find((each) => each.callbackQueryId === query.id));
  const fieldsOf = async (id: string) => (await service.ok('GET', `/subscribers/${id}`)).fields;
  const follow = (link: string, userAgent = 'Mozilla/5.0 (iPhone)') =>
    fetch(link.replace(publicUrl, service.url), { redirect: 'manual', headers: { 'user-agent': userAgent } });

  async function broadcast(leaderId: string, more: object) {
    const { id } = await service.ok('POST', '/broadcasts', { audience: { leaderId }, ...more });
    await service.reaches(id, 'done');
    return id;
  }

  async function sendDraft(author: Chat, prefix = 'bc') {
    await author.tap(`${prefix}:preview`, /увидят получатели\.\n/);
    await author.tap(`${prefix}:send`, /сейчас\?/);
    await author.tap(`${prefix}:confirm`, /запущена|отправляется|Готово/);
  }

  const fromWizard = (base: number, write: (leader: Chat) => unknown) => async () => {
    const { leader } = await structure(service, base);
    await leader.tap('bc:seg:all', /В сегменте/);
    await leader.after(() => write(leader), /принят/);
    await sendDraft(leader);
    return copyIn(base + 1);
  };

  together({
    ...Object.fromEntries(
      (['voice', 'video_note', 'sticker'] as const).map((type, place) => [
        `the wizard sends a ${type}`,
        async () => assert.ok((await fromWizard(100 + 10 * place, ({ user }) => user.sendMedia(type))())[type]),
      ]),
    ),

    async "the wizard keeps an album's spoilers and the place of its caption"() {
      const items = [
        { type: 'photo', caption: 'Сверху', captionAbove: true },
        { type: 'video', spoiler: true },
      ] as const;
      await fromWizard(200, ({ user }) => user.sendAlbum([...items]))();
      assert.deepEqual(
        sandbox.chat(201).map((item) => [item.show_caption_above_media, item.has_media_spoiler]),
        [
          [true, undefined],
          [undefined, true],
        ],
      );
    },

    async "the wizard keeps a forwarded post's link buttons"() {
      const { channel, schedule } = await channelOf(service, 350);
      const link = { text: 'Читать', url: 'https://example.org/a' };
      await schedule({ content: { text: 'Пост', buttons: [[link]] } });
      await copyIn(channel.id);
      assert.deepEqual(buttonsOf(await fromWizard(300, ({ user }) => user.forwardFrom(channel.id))())[0], link);
    },

    async 'a leader sends silently, without previews, with an answer button, and sees who clicked'() {
      const { leader } = await structure(service, 400);
      await leader.tap('bc:seg:all', /В сегменте/);
      await leader.send('Смотрите https://example.org/b', /принято/);
      await leader.tap('bc:buttons', /вебинар=да/);
      await leader.send('Приду - вебинар=да', /Кнопок: 1/);
      await leader.tap('bc:options', /включить/);
      for (const option of ['silent:on', 'linkPreview:off', 'tracking:on'])
        await leader.tap(`bc:option:${option}`, /включить/);
      await sendDraft(leader);
      const copy = await copyIn(401);
      assert.deepEqual([isSilent(401), copy.link_preview_options], [true, { is_disabled: true }]);
      assert.match((await noteFor(leader.user.tap('answer:sample'))).text, /предпросмотр/);
      await noteFor(sandbox.user({ id: 401 }).tap(dataOf(copy)[0]));
      assert.deepEqual([await fieldsOf('p-401'), await fieldsOf('lead-400')], [{ answer_вебинар: 'да' }, {}]);
      await follow(copy.entities[0].url);
      await press(leader, await leader.sees(/Готово/), /Итоги/, /Перешли по ссылкам: 1 из 1/);

      // One that ends after its first screen is shown from its counts alone.
      const [{ id }] = (await service.ok('GET', '/broadcasts?authorId=lead-400')).items;
      const counted = await countedView(service.app, id, (await service.app.documents.get(broadcasts, id))!);
      assert.equal(broadcastResultsButton(counted, (ru) => ru).length, 1);
    },

    async 'adds up a poll over its copies, through changed votes and repeated updates'() {
      const { leaderId, leader } = await structure(service, 500, [{}, {}, {}]);
      const id = await broadcast(leaderId, { content: { poll } });
      const vote = async (chatId: number, options: number[]) =>
        sandbox.user({ id: chatId }).vote((await copyIn(chatId)).message_id, options);
      const results = async () => (await service.ok('GET', `/broadcasts/${id}/statistics`)).poll;
      const comeTo = (...expected: number[]) =>
        until(async () => {
          const { voters, options } = await results();
          return [voters, ...options.map(({ votes }) => votes)].join() === expected.join();
        }, `the votes ${expected}`);
      assert.equal((await copyIn(501)).poll.question, 'Когда, Партнёр 1?');
      const first = await vote(501, [0]);
      await vote(502, [0, 1]);
      await comeTo(2, 2, 1);
      await vote(501, [1]);
      await comeTo(2, 1, 2);
      sandbox.redeliver(first);
      await vote(502, []);
      await vote(503, [1]);
      await comeTo(2, 0, 2);
      assert.deepEqual((await service.ok('GET', '/subscribers/p-501/data')).broadcasts[0].votes, [0, 1]);

      const correct = (content: object) => service.api('POST', `/broadcasts/${id}/correct`, { content });
      assert.equal((await correct({ poll: { ...poll, options: ['Днём'] } })).body.code, 'poll-not-changeable');
      await correct({ buttons: [[going]] });
      await until(async () => buttonsOf(await copyIn(501))[0].text === 'Приду');
      assert.match((await noteFor(leader.user.tap(`bc:results:${id}`))).text, /Такой рассылки нет|не найдена/);
    },

    async "a leader's own poll shows its results in the bot"() {
      const copy = await fromWizard(600, ({ user }) => user.sendPoll('Идём?', ['Да', 'Нет']))();
      sandbox.user({ id: 601 }).vote(copy.message_id, [0]);
      const [{ id }] = (await service.ok('GET', '/broadcasts?authorId=lead-600')).items;
      await until(async () => (await service.ok('GET', `/broadcasts/${id}/statistics`)).poll.voters === 1);
      const leader = chatWith(sandbox, 600);
      await press(leader, await leader.tap('bc:list', /Мои рассылки/), /Итоги/, /Проголосовали: 1\n• Да: 1 \(100%\)/);
    },

    async 'an answer button sets a field that segments can use, and a forged or borrowed one sets nothing'() {
      const { leaderId } = await structure(service, 700, [{}, {}]);
      await service.ok('POST', '/messages', {
        subscriberId: 'p-701',
        content: { text: 'Придёте?', buttons: [[going]] },
        silent: true,
      });
      const [data] = dataOf(await copyIn(701));
      const forged = [data, `${data.slice(0, -1)}x`, data.slice(0, 31), 'answer:'];
      for (const each of forged) assert.match((await noteFor(sandbox.user({ id: 702 }).tap(each))).text, /не работает/);
      assert.match((await noteFor(sandbox.user({ id: 701 }).tap(data))).text, /записан/);
      assert.deepEqual([await fieldsOf('p-701'), await fieldsOf('p-702'), isSilent(701)], [going.set, {}, true]);
      const counted = await service.ok('POST', '/audiences/count', {
        audience: { leaderId, segment: { fields: going.set } },
      });
      assert.equal(counted.matching, 1);
    },

    async "a post counts people's clicks and its poll's votes, and its answer button serves those who have joined"() {
      const { channel, editor, schedule } = await channelOf(service, 800);
      const link = { text: 'Читать', url: 'https://example.org/c' };
      const { id } = await schedule({
        content: { poll: { ...poll, question: 'Когда?' }, buttons: [[link, going]] },
        tracking: true,
      });
      const post = await copyIn(channel.id);
      const [{ url }, { callback_data: data }] = buttonsOf(post);
      const followed = await Promise.all([
        ...Array.from({ length: 12 }, () => follow(url)),
        follow(url, 'TelegramBot (like TwitterBot)'),
      ]);
      assert.equal(followed[0].headers.get('location'), link.url);
      for (const voter of [801, 802]) sandbox.user({ id: voter }).vote(post.message_id, [1], channel.id);
      const expected = JSON.stringify([[{ url: link.url, clicks: 12 }], 2]);
      await until(async () => {
        const { links, poll } = await service.ok('GET', `/publications/${id}/statistics`);
        return JSON.stringify([links, poll.voters]) === expected;
      });

      assert.match(
        (await noteFor(sandbox.user({ id: 801 }).tap(data, post.message_id, channel.id))).text,
        /Сначала нажмите \/start/,
      );
      await noteFor(editor.user.tap(data, post.message_id, channel.id));
      assert.deepEqual([await fieldsOf('editor-800'), sandbox.chat(801)], [going.set, []]);
    },

    async "a writer's data holds their posts, channels, unsent draft and deals, and the trail of their record"() {
      const { channel, editor } = await channelOf(service, 1000);
      await service.ok('POST', '/subscribers', { id: 'editor-1000', name: 'Renamed' });
      await service.ok('POST', '/lists', { name: 'editor-1000' });
      async function write(text: string) {
        await editor.send('/post', /Куда его опубликовать/);
        await editor.tap(`post:chat:${channel.id}`, /Пришлите одно сообщение/);
        await editor.send(text, /принято/);
      }
      await write('Вышло');
      await sendDraft(editor, 'post');
      await write('Не дописано');
      const dealId = randomUUID();
      await dealsAt(service.url).create(members(dealId, ['editor-1000']));
      const { posted, chats, wizards, deals, audit } = await service.ok('GET', '/subscribers/editor-1000/data');
      assert.deepEqual(deals, [dealId]);
      assert.equal((await service.ok('GET', `/publications/${posted[0]}`)).content.text, 'Вышло');
      assert.deepEqual([posted.length, chats, wizards[0].draft.content.text], [1, [String(channel.id)], 'Не дописано']);
      assert.deepEqual(
        audit.map(({ action }) => action),
        ['subscriber.data-exported', 'publication.scheduled', 'subscriber.changed', 'subscriber.added'],
      );
    },

    async 'uploads a voice message once, and refuses a file of another kind'() {
      const { leaderId } = await structure(service, 900, [{}, {}]);
      const { id: assetId } = await service.ok('POST', '/assets', 'OggS and a voice', {
        'content-type': 'application/octet-stream',
      });
      const asNote = { audience: { leaderId }, content: { media: [{ type: 'video_note', assetId }] } };
      assert.equal((await service.api('POST', '/broadcasts', asNote)).body.code, 'asset-wrong-kind');
      await broadcast(leaderId, { content: { media: [{ type: 'voice', assetId }] } });
      assert.equal((await copyIn(901)).voice.file_id, (await copyIn(902)).voice.file_id);
    },
  });

  it('made only calls that the Bot API describes', function () {
    const plain = sandbox.calls.filter(({ payload }) => typeof payload.voice !== 'object');
    assert.deepEqual(checkCalls(plain, publicData('bot-api.json') ?? this.skip()), []);
  });
});
