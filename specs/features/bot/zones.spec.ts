import assert from 'node:assert/strict';
import { chatWith, dataOf, press, structure, textOf, together, toPreview, withRig } from './support.js';

const hourMs = 3_600_000;
const inKamchatka = (ms: number) => new Date(Date.now() + 12 * hourMs + ms).toISOString().slice(11, 16);
const kamchatka = { timezone: 'Asia/Kamchatka' };

describe('time zones in the bot', () => {
  together({
    'a person chooses theirs by a button or by name': withRig(async ({ sandbox, start }) => {
      const service = await start({ VESTNIK_TIMEZONE: 'Europe/Moscow' });
      await service.ok('POST', '/subscribers', { id: 'anna', telegramId: 100 });
      const zone = async () => (await service.ok('GET', '/subscribers/anna')).timezone;
      const anna = chatWith(sandbox, 100);
      const panel = await anna.send('/timezone', /не выбран. Пока действует Europe\/Moscow/);
      const chosen = await press(anna, panel, /^Камчатка · \d\d:\d\d$/, /Ваш часовой пояс: Asia\/Kamchatka/);
      assert.deepEqual([chosen.message_id, await zone()], [panel.message_id, 'Asia/Kamchatka']);
      await anna.send('/timezone new york', /America\/New_York/);
      await anna.send('/timezone BST', /не найден/);
      assert.equal(await zone(), 'America/New_York');
      await chatWith(sandbox, 101).send('/timezone Berlin', /нажмите \/start/);
    }),

    "a leader schedules by each person's own clock": withRig(async ({ start }) => {
      const service = await start({ VESTNIK_TIMEZONE: 'Europe/Moscow' });
      const { leader, broadcasts } = await structure(service, 200, [{}, kamchatka]);
      await toPreview(leader, 'Доброе утро');
      await leader.tap('bc:schedule', /Часовой пояс: Europe\/Moscow/);
      const panel = await leader.tap('bc:clock:local', /по своим часам/);
      assert.deepEqual(dataOf(panel), ['bc:sched:tmrw10', 'bc:clock:one', 'bc:back', 'bc:cancel']);
      const asked = await leader.send('10.01.2060 10:00', /Отправить 10.01.2060 10:00 по местному времени каждого\?/);
      assert.match(textOf(asked), /Ждут своего местного времени: 2\. Последним уйдёт 10.01.2060 10:00 \(Europe/);
      await leader.tap('bc:confirm', /Запланирована на 10.01.2060 10:00 по местному/);
      const [{ sendAt, sendAtLocal }] = await broadcasts();
      assert.deepEqual([sendAt, sendAtLocal], [null, '2060-01-10T10:00']);
      await leader.tap('bc:list', /1\. 🕐 Запланирована · 10.01.2060 10:00 по местному/);
    }),

    'a leader hears who is at the cap and who sleeps, before sending and after': withRig(async ({ start }) => {
      const service = await start({ VESTNIK_TIMEZONE: 'Europe/Moscow' });
      const { leader, got } = await structure(service, 300, [{}, {}, kamchatka]);
      const quietHours = { from: inKamchatka(-hourMs), to: inKamchatka(hourMs) };
      await service.ok('PATCH', '/policy', { quietHours, cap: { messages: 1, hours: 24 } });
      const offer = { channel: 'telegram', subscriberId: 'p-301', category: 'marketing', content: { text: 'Скидка' } };
      await service.ok('POST', '/messages', offer);
      await chatWith(service.sandbox, 301).sees(/Скидка/);
      await toPreview(leader, 'Новость');
      await leader.tap('bc:send', /будут пропущены: 1\n🌙 Ждут конца тихих часов: 1\./);
      await leader.tap('bc:confirm', /запущена/);
      await leader.sees(/Доставлено 1 из 3 · ⚠️ Не доставлено 1\n.*\n🌙 Ждут конца тихих часов: 1\. Им уйдёт/);
      await service.ok('PATCH', '/policy', { quietHours: null });
      const report = await leader.sees(/✅ Готово · 📤 Доставлено 2 [^]*лимит.*: 1/i);
      assert.doesNotMatch(textOf(report), /Ждут/);
      assert.deepEqual([got(1), got(2), got(3)], [['Скидка'], ['Новость'], ['Новость']]);
    }),
  });
});
