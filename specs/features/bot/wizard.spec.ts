import { DateTime } from 'luxon';
import assert from 'node:assert/strict';
import type { Sandbox } from '../../../adapters/sandbox/sandbox.js';
import { until } from '../../support/until.js';
import {
  buttonsOf,
  chatWith,
  dataOf,
  roomySandbox,
  serve,
  type Service,
  structure,
  textOf,
  toConfirm,
  together,
  toPreview,
} from './support.js';

describe("the leader's wizard", () => {
  let sandbox: Sandbox;
  let service: Service;
  before(async () => {
    sandbox = await roomySandbox();
    service = await serve(sandbox);
  });
  after(async () => {
    await service.stop();
    await sandbox.close();
  });

  together({
    async 'sends one personalised message to the chosen part of the structure, and reports the result'() {
      const { leader, got } = await structure(service, 1000, [
        { funnelStage: 3 },
        { funnelStage: 5, name: null, leaderId: null, magnetParentId: 'lead-1000' },
        { funnelStage: 4, optinMarketing: false },
        { funnelStage: 6 },
        { funnelStage: 4, leaderId: null },
        { funnelStage: 4 },
      ]);
      sandbox.user({ id: 1006 }).deactivate();
      const segments = await leader.send('/broadcast', /Кому/);
      assert.deepEqual(dataOf(segments), [
        'bc:seg:all',
        'bc:seg:preso',
        'bc:seg:nonft',
        'bc:seg:inactive',
        'bc:cancel',
      ]);
      await leader.tap('bc:seg:preso', /📊 В сегменте: 4 чел\.\n📬 Получат рассылку: 3\n/);
      const bold = [{ type: 'bold', offset: 15, length: 3 }];
      const accepted = await leader.after(() => leader.user.send('{{name|друг}}, <b>', bold), /принято/);
      assert.ok(dataOf(accepted).includes('bc:preview'));
      const panel = await leader.tap('bc:preview', /увидят получатели\.\n\n/);
      assert.deepEqual(dataOf(panel), ['bc:send', 'bc:schedule', 'bc:edit', 'bc:restart', 'bc:cancel']);
      assert.equal(textOf(leader.fromBot().at(-2)!), 'Лидер, <b>');
      await leader.tap('bc:send', /Отправить сейчас\?/);
      const result = await leader.tap('bc:confirm', /✅ Готово/);

      assert.match(result.text!, /^✅ Готово · 📤 Доставлено 2 · ⚠️ Не доставлено 1\n/);
      assert.deepEqual([1, 2, 3, 4, 5].map(got), [['Партнёр 1, <b>'], ['друг, <b>'], [], [], []]);
      assert.deepEqual(sandbox.chat(1002)[0].entities, [{ type: 'bold', offset: 6, length: 3 }]);
      assert.equal(leader.fromBot().filter((one) => /Доставлено/.test(textOf(one))).length, 1);
      await leader.tap('bc:list', /1\. ✅ Готово · 📤 Доставлено 2 .*\n«\{\{name\|друг\}\}, <b>»/);
    },

    async 'asks the inactive segment for its period, and takes no forged one'() {
      const daysAgo = (days: number) => ({ lastActiveAt: DateTime.now().minus({ days }).toISO() });
      const { leader } = await structure(service, 1100, [daysAgo(1), daysAgo(5), daysAgo(20)]);
      const periods = await leader.tap('bc:seg:inactive', /Сколько дней/);
      assert.deepEqual(
        dataOf(periods).slice(0, 4),
        [3, 7, 14, 30].map((days) => `bc:seg:inactive:${days}`),
      );
      await leader.tap('bc:seg:inactive:3', /В сегменте: 2 чел/);
      await leader.tap('bc:seg:inactive:14', /В сегменте: 1 чел/);
      for (const forged of ['inactive:0', 'all:7', 'everyone', '__proto__']) {
        leader.user.tap(`bc:seg:${forged}`);
      }
      await leader.send('Проснитесь', /принято/);
      await leader.tap('bc:preview', /14 дн\.\n📊 В сегменте: 1 чел/);
    },

    async 'is closed to all but leaders'() {
      await structure(service, 1200);
      for (const chat of [chatWith(sandbox, 1201), chatWith(sandbox, 1299)]) {
        await chat.send('/broadcast', /только лидерам/);
        await chat.tap('bc:seg:all', /только лидерам/);
        await chat.tap('bc:list', /только лидерам/);
      }
    },

    async 'stops a leader who was demoted on the way'() {
      const { leader, leaderId, broadcasts } = await structure(service, 1300);
      await toConfirm(leader, 'Поздно');
      await service.ok('POST', '/subscribers', { id: leaderId, role: 'member' });
      await leader.tap('bc:confirm', /только лидерам/);
      assert.deepEqual(await broadcasts(), []);
    },

    async 'creates one broadcast from a double tap and a redelivery'() {
      const { leader, got, broadcasts } = await structure(service, 1400);
      const panel = await toConfirm(leader, 'Один раз');
      sandbox.redeliver(leader.user.tap('bc:confirm', panel.message_id));
      leader.user.tap('bc:confirm', panel.message_id);
      await leader.sees(/✅ Готово/);
      await leader.send('/menu', /Меню/);
      assert.equal((await broadcasts()).length, 1);
      assert.deepEqual(got(1), ['Один раз']);
    },

    async 'lets no stale panel confirm what it did not show'() {
      const { leader, got, broadcasts } = await structure(service, 1500);
      const stale = await toConfirm(leader, 'Старое');
      await leader.send('/broadcast', /Кому/);
      await leader.tap('bc:seg:all', /В сегменте/);
      await leader.send('Новое', /принято/);
      await leader.tap('bc:confirm', /устарела[^]*принято/, stale);
      await leader.tap('bc:preview', /увидят получатели\.\n\n/);
      await leader.tap('bc:send', /Новое[^]*Отправить сейчас\?/);
      const current = await leader.tap('bc:confirm', /устарела[^]*Новое/, stale);
      assert.deepEqual(await broadcasts(), []);
      await leader.tap('bc:confirm', /✅ Готово/, current);
      assert.deepEqual(got(1), ['Новое']);
    },

    async 'keeps the text for another segment, but wants a new preview'() {
      const { leader, got } = await structure(service, 1600, [{ funnelStage: 1 }, { funnelStage: 8 }]);
      await toPreview(leader, 'Только NFT');
      await leader.tap('bc:restart', /Кому/);
      await leader.tap('bc:seg:nonft', /В сегменте: 1 чел[^]*Только NFT/);
      await leader.tap('bc:send', /устарела/);
      await leader.tap('bc:preview', /увидят получатели\.\n\n/);
      await leader.tap('bc:send', /Отправить сейчас\?/);
      await leader.tap('bc:confirm', /✅ Готово/);
      assert.deepEqual([got(1), got(2)], [[], ['Только NFT']]);
    },

    async 'refuses content with the reason, and waits for another'() {
      const { leader } = await structure(service, 1700);
      await leader.tap('bc:seg:all', /В сегменте/);
      const location = { latitude: 55.79, longitude: 49.12 };
      await leader.after(() => leader.user.sendRaw({ location }), /Нельзя разослать геопозицию/);
      await leader.send('Привет, {{nmae}}', /Неизвестная подстановка \{\{nmae\}\}\. Доступны: .*name/);
      await leader.after(() => leader.user.sendMedia('photo', { caption: 'я'.repeat(1025) }), /1025 симв.*1024/);
      await leader.send('Привет', /принято/);
    },

    async 'captures messages only at the content step, and ends at the menu or at /cancel'() {
      const { leader } = await structure(service, 1800);
      await leader.send('/broadcast', /Кому/);
      await leader.send('Рано', /в черновик не попало/);
      for (const [label, answer] of [
        ['☰ Меню', /^☰ Меню/],
        ['/cancel', /Отменено/],
      ] as const) {
        await leader.tap('bc:seg:all', /В сегменте/);
        await leader.send(label, answer);
        assert.equal(
          ((await service.app.workingState.get('wizard:lead-1800'))?.value as { draft: unknown }).draft,
          null,
        );
      }
    },

    async 'takes an album with one reply, and no buttons'() {
      const { leader } = await structure(service, 1900);
      await leader.tap('bc:seg:all', /В сегменте/);
      leader.user.sendAlbum([{ type: 'photo' }, { type: 'video', caption: 'Для {{name}}' }, { type: 'photo' }]);
      await leader.tap('bc:buttons', /не показывает кнопки под альбомом/, await leader.sees(/Альбом принят/));
      assert.equal(leader.fromBot().length, 2);
      await leader.tap('bc:preview', /увидят получатели\.\n\n/);
      await leader.tap('bc:send', /Отправить сейчас\?/);
      await leader.tap('bc:confirm', /✅ Готово/);
      const album = sandbox.chat(1901);
      assert.deepEqual(
        album.map((one) => ('video' in one ? 'video' : 'photo')),
        ['photo', 'video', 'photo'],
      );
      assert.equal(album.map(textOf).join(''), 'Для Партнёр 1');
    },

    async 'refuses a whole album for a fault in a later part'() {
      const { leader } = await structure(service, 2000);
      await leader.tap('bc:seg:all', /В сегменте/);
      leader.user.sendAlbum([{ type: 'photo' }, { type: 'photo', caption: '{{nope}}' }, { type: 'photo' }]);
      const refusal = await leader.sees(/Неизвестная подстановка/);
      assert.deepEqual(dataOf(refusal), ['bc:cancel']);
      await leader.tap('bc:preview', /устарела/);
      assert.equal(leader.fromBot().length, 3);
    },

    async 'sends an animation as one, with link buttons'() {
      const { leader } = await structure(service, 2100);
      await leader.tap('bc:seg:all', /В сегменте/);
      await leader.after(() => leader.user.sendMedia('animation', { caption: 'Смотрите' }), /принято/);
      await leader.tap('bc:buttons', /Пришлите кнопки/);
      await leader.send('Сайт - https://example.org\nбез ссылки', /В строке 2/);
      await leader.send('Сайт - https://example.org/a-b', /Кнопок: 1/);
      await leader.tap('bc:preview', /увидят получатели\.\n\n/);
      await leader.tap('bc:send', /Отправить сейчас\?/);
      await leader.tap('bc:confirm', /✅ Готово/);
      const [copy] = sandbox.chat(2101);
      assert.ok('animation' in copy);
      assert.deepEqual(buttonsOf(copy)[0], { text: 'Сайт', url: 'https://example.org/a-b' });
    },

    async 'keeps only the id of a mentioned user'() {
      const { leader } = await structure(service, 2200);
      await leader.tap('bc:seg:all', /В сегменте/);
      const user = { id: 77, is_bot: false, first_name: 'Тайна' };
      await leader.after(
        () => leader.user.send('Он', [{ type: 'text_mention', offset: 0, length: 2, user }]),
        /принято/,
      );
      const stored = JSON.stringify(await service.app.workingState.get('wizard:lead-2200'));
      assert.match(stored, /"user":\{"id":77\}/);
    },

    async 'schedules at once by a button; only the author cancels'() {
      const { leader, broadcasts } = await structure(service, 2300);
      const other = await structure(service, 2350);
      await toPreview(leader, 'Завтра');
      await leader.tap('bc:schedule', /Когда отправить/);
      await leader.tap('bc:sched:tmrw10', /Запланирована на .* 10:00 \(Europe\/Moscow, UTC\+3\)/);
      const [{ id, sendAt, createdAt }] = await broadcasts();
      const tomorrow = DateTime.fromISO(createdAt, { zone: 'Europe/Moscow' }).plus({ days: 1 });
      assert.equal(Date.parse(sendAt), tomorrow.set({ hour: 10 }).startOf('hour').toMillis());

      other.leader.user.tap(`bc:cancel:${id}`);
      await other.leader.tap('bc:list', /Рассылок пока нет/);
      const list = await leader.tap('bc:list', /1\. 🕐 Запланирована · \d\d\.\d\d\.\d{4} 10:00/);
      assert.deepEqual(buttonsOf(list)[0], { text: '✖️ Отменить', callback_data: `bc:cancel:${id}` });
      await leader.tap(`bc:cancel:${id}`, /✖️ Отменена/, list);
      assert.equal((await broadcasts())[0].status, 'cancelled');
    },

    async 'schedules for an hour from now'() {
      const { leader, broadcasts } = await structure(service, 2400);
      await toPreview(leader, 'Скоро');
      await leader.tap('bc:schedule', /Когда отправить/);
      const before = Date.now();
      await leader.tap('bc:sched:1h', /Запланирована/);
      const tapped = Date.parse((await broadcasts())[0].sendAt) - 3_600_000;
      assert.ok(before <= tapped && tapped <= Date.now());
    },

    async 'shows a typed time as understood before it schedules'() {
      const { leader, broadcasts } = await structure(service, 2500);
      await toPreview(leader, 'Потом');
      await leader.tap('bc:schedule', /Когда отправить/);
      await leader.send('01.01.2020 10:00', /уже прошло/);
      await leader.send('5.3.2099 18:30', /05\.03\.2099 18:30 \(Europe\/Moscow, UTC\+3\)\?/);
      assert.deepEqual(await broadcasts(), []);
      await leader.tap('bc:confirm', /Запланирована/);
      assert.equal(Date.parse((await broadcasts())[0].sendAt), Date.parse('2099-03-05T15:30:00Z'));
    },

    async 'shows why a broadcast failed, and lets it be fixed and resumed'() {
      const { leader, got, broadcasts } = await structure(service, 2600);
      await toConfirm(leader, 'Плохое');
      const description = 'Bad Request: ENTITIES_TOO_LONG';
      const heal = sandbox.inject({ chatId: 2601, times: Infinity, fault: { kind: 'error', code: 400, description } });
      const failed = await leader.tap('bc:confirm', /⚠️ Ошибка[^]*Причина: .*ENTITIES_TOO_LONG/);
      heal();
      const [{ id }] = await broadcasts();
      await leader.tap(`bc:fix:${id}`, /оставшиеся: 1/, failed);
      await leader.send('Хорошее', /принято/);
      await leader.tap('bc:preview', /увидят получатели\.\n\n/);
      await leader.tap('bc:send', /Отправить сейчас\?/);
      const done = await leader.tap('bc:confirm', /✅ Готово · 📤 Доставлено 1/);
      assert.equal(done.message_id, failed.message_id);
      assert.deepEqual(got(1), ['Хорошее']);
      assert.equal((await broadcasts()).length, 1);
    },

    async 'speaks English to those whose Telegram is not Russian'() {
      await structure(service, 2700);
      const leader = chatWith(sandbox, 2700, { languageCode: 'de' });
      await leader.tap('bc:seg:all', /In the segment: 1/);
      await leader.send('Hi {{oops}}', /Unknown placeholder/);
      await leader.send('Hi', /accepted/);
      await leader.tap('bc:preview', /This is how/);
      await leader.tap('bc:send', /Send it now/);
      await leader.tap('bc:confirm', /✅ Done · 📤 Delivered 1 · ⚠️ Not delivered 0/);
      assert.doesNotMatch(JSON.stringify(leader.fromBot()), /[а-я]/i);
    },
  });

  it('has answered every tap, and sent nothing that Telegram refuses as malformed', async () => {
    const taps = new Set(
      sandbox.calls
        .filter(({ method }) => method === 'getUpdates')
        .flatMap(({ result }) => (result ?? []) as { callback_query?: { id: string } }[])
        .flatMap((update) => update.callback_query?.id ?? []),
    );
    assert.ok(taps.size > 50);
    await until(() => sandbox.callbackAnswers.length === taps.size);
    const refused = sandbox.calls.filter(
      ({ status, payload }) => status === 400 && payload.chat_id && Number(payload.chat_id) !== 2601,
    );
    assert.deepEqual(
      refused.filter(({ description }) => !description?.includes('not modified')),
      [],
    );
  });
});
