import assert from 'node:assert/strict';
import { until } from '../../support/until.js';
import {
  chatWith,
  dataOf,
  press,
  roomySandbox,
  serve,
  type Service,
  structure,
  textOf,
  toConfirm,
  together,
} from '../bot/support.js';

describe('leaders and administrators in the bot', () => {
  let service: Service;
  const admins = [900, 901];

  const answered = (note: RegExp) =>
    until(() => service.sandbox.calls.some(({ payload }) => note.test(String(payload.text))));

  before(async () => {
    service = await serve(await roomySandbox(), { ADMIN_TELEGRAM_IDS: admins.join() });
    for (const id of admins) await service.ok('POST', '/subscribers', { id: `admin-${id}`, telegramId: id });
    await service.ok('PATCH', '/policy', { leaders: { approval: true, perDay: 1 } });
  });
  after(async () => {
    await service.stop();
    await service.sandbox.close();
  });

  together({
    async 'go from a request through a rejection and a new text to approval'() {
      const { leader, got, broadcasts } = await structure(service, 100, [{}, {}]);
      const [one, other] = admins.map((id) => chatWith(service.sandbox, id));
      const asking = textOf(await toConfirm(leader, '300%, {{name|тайна}}'));
      assert.match(asking, /на сегодня: 1 из 1\n⏳ .*позже назначенного времени, она уйдёт сразу/);
      await leader.tap('bc:confirm', /Отправлено на согласование/);
      const old = await other.sees(/ждёт согласования[^]*Получат рассылку: 2[^]*\{\{name\|тайна\}\}/);
      await other.sees(/^300%, Лидер$/);

      leader.user.tap(dataOf(old)[0]!);
      await answered(/только администраторам/);
      await press(one, await one.sees(/ждёт согласования/), /Отклонить/, /причину/);
      await one.send('Без обещаний', /Отклонено/);
      await press(leader, await leader.sees(/отклонена[^]*Причина: Без обещаний/), /Исправить/, /Исправление рассылки/);
      await leader.send('Встреча в пятницу', /принято/);
      await leader.tap('bc:preview', /увидят получатели/);
      await leader.tap('bc:send', /Отправить сейчас/);
      const again = await other.after(() => leader.tap('bc:confirm', /на согласование/), /ждёт согласования/);

      other.user.tap(dataOf(old)[0]!, old.message_id);
      await answered(/более новый запрос/);
      assert.equal((await broadcasts())[0].status, 'awaiting-approval');
      await press(other, again, /Одобрить/, /Одобрено/);
      await leader.sees(/Ваша рассылка одобрена/);
      await leader.sees(/Готово · 📤 Доставлено 2/);
      assert.deepEqual(got(1), ['Встреча в пятницу']);
      await leader.send('/broadcast', /На сегодня рассылок не осталось/);
    },

    async 'are told once of an appointment, a suspension and its end'() {
      await service.ok('POST', '/subscribers', { id: 'new', name: 'Nina', telegramId: 200, language: 'en' });
      const nina = chatWith(service.sandbox, 200, { languageCode: 'en' });
      for (let click = 0; click < 2; click++) await service.ok('POST', '/leaders', { subscriberId: 'new' });
      await press(nina, await nina.sees(/appointed a leader/), /Invite link/, /start=/);
      await nina.after(() => service.ok('POST', '/leaders/new/suspend'), /has suspended your broadcasts\. Those/);
      await nina.send('/broadcast', /Please speak to them/);
      await nina.after(() => service.ok('POST', '/leaders/new/reinstate'), /again/);
      assert.equal(nina.fromBot().filter((one) => /appointed/.test(textOf(one))).length, 1);
    },
  });

  it("sends an administrator's own broadcast on their confirmation, and counts its unsubscribes", async () => {
    await service.ok('POST', '/subscribers', { id: 'admin-900', name: 'Главная', role: 'leader' });
    await service.ok('POST', '/subscribers', {
      id: 'p-910',
      telegramId: 910,
      leaderId: 'admin-900',
      optinMarketing: true,
    });
    const [admin, reader] = [900, 910].map((id) => chatWith(service.sandbox, id));
    assert.doesNotMatch(textOf(await toConfirm(admin, 'Своё')), /администратор/);
    await admin.tap('bc:confirm', /запущена/);
    await press(reader, await reader.sees(/^Своё$/), /Отписаться/, /отписаны/);
    const listed = async () => (await service.ok('GET', '/leaders?q=глав')).items;
    await until(async () => (await listed())[0].unsubscribed === 1);
    assert.deepEqual(
      (await listed()).map(({ id, teamSize, broadcasts }) => [id, teamSize, broadcasts]),
      [['admin-900', 1, 1]],
    );
  });

  it('show the edited greeting, consent question and segments, until the defaults are back', async () => {
    const route = '/bots/default/settings';
    const both = (text: string) => ({ ru: text, en: text });
    const refusals = [
      { greeting: both('{{city}}') },
      { segments: [] },
      { segments: [{ key: 'x', title: 'X', segment: { saved: 'none' } }] },
    ];
    for (const body of refusals) assert.ok([400, 422].includes((await service.api('PATCH', route, body)).status));
    await service.ok('PATCH', route, {
      greeting: both('Клуб рад вам, {{name}}!'),
      consent: both('Писать вам?'),
      segments: [{ key: 'ready', title: 'Готовы', segment: { funnelStageMin: 5 } }],
    });
    const guest = chatWith(service.sandbox, 300, { firstName: 'Гоша' });
    await guest.send('/start', /^Писать вам\?$/);
    await guest.sees(/^Клуб рад вам, Гоша!$/);
    const { leader } = await structure(service, 400, [{ funnelStage: 6 }, { funnelStage: 1 }]);
    await press(leader, await leader.send('/broadcast', /Кому/), /^Готовы$/, /В сегменте: 1 /);

    const restored = await service.ok('PATCH', route, { segments: null, greeting: null });
    assert.deepEqual([restored.segments.length, restored.edited], [4, ['consent']]);
  });
});
