import assert from 'node:assert/strict';
import { createBroadcast } from '../../application/broadcasts/commands.js';
import { until } from '../support/until.js';
import { buttonsOf, press, type Service, structure, textOf, together, withRig } from './support.js';

async function sent(service: Service, leaderId: string, request: object = {}) {
  const id = service.app.random.uuid();
  const content = { text: 'Встреча в 17:00', buttons: [[{ text: 'Сайт', url: 'https://example.org' }]] };
  const author = { kind: 'person', id: leaderId, admin: false } as const;
  assert.ok((await createBroadcast(service.app, author, id, { audience: { leaderId }, content, ...request })).ok);
  await service.reaches(id, 'done');
  return id;
}

describe("recalling and correcting a leader's broadcast", () => {
  together({
    'edits every copy, personalised again, and can take the buttons away': withRig(async ({ sandbox, start }) => {
      const service = await start();
      const { leader, leaderId, got } = await structure(service, 100, [{}, {}]);
      await sent(service, leaderId);
      await press(leader, await leader.tap('bc:list', /Мои рассылки/), /Исправить/, /изменится у получателей: 2/);
      await leader.send('{{nmae}}', /Неизвестная подстановка/);
      await leader.send('{{name}}, в 18:00', /Кнопок: 1/);
      await leader.tap('bc:buttons', /Пришлите кнопки/);
      await leader.tap('bc:buttons:none', /принято/);
      await leader.tap('bc:preview', /увидят получатели\.\n\n/);
      await leader.tap('bc:apply', /Исправление завершено · Исправлено 2 из 2/);
      assert.deepEqual([got(1), got(2)], [['Партнёр 1, в 18:00'], ['Партнёр 2, в 18:00']]);
      assert.ok(!buttonsOf(sandbox.chat(101)[0]).some(({ url }) => url));
    }),

    'asks first, survives a restart, and reports what could not be deleted': withRig(async ({ sandbox, start }) => {
      const first = await start();
      const { leader, leaderId, got } = await structure(first, 100, [{}, {}, {}]);
      sandbox.inject({ chatId: 103, fault: { kind: 'reset', accepted: true } });
      await sent(first, leaderId, { onUnknown: 'hold' });
      sandbox.ageMessages(102, 49 * 3_600_000);
      const question = await press(
        leader,
        await leader.tap('bc:list', /Мои рассылки/),
        /Отозвать/,
        /Отозвать рассылку\?/,
      );
      assert.equal(got(1).length, 1);
      const heal = sandbox.inject({
        method: /^delete/,
        chatId: 101,
        times: Infinity,
        fault: { kind: 'flood', retryAfter: 1 },
      });
      await press(leader, question, /Да, отозвать/, /Отзыв начат/);
      await first.stop();
      heal();

      await start();
      const report = textOf(await leader.sees(/Отзыв завершён/));
      assert.match(report, /Удалено 1 из 2 · ⚠️ Не удалось 1\nПричина: .*48 часов.*\n❓ Копий под сомнением: 1/);
      assert.deepEqual([got(1).length, got(2).length], [0, 1]);
      const list = await leader.tap('bc:list', /Мои рассылки[^]*Отзыв завершён/);
      assert.deepEqual(
        buttonsOf(list).map(({ callback_data: data }) => data),
        ['bc:new'],
      );
    }),

    'is for its author only': withRig(async ({ sandbox, start }) => {
      const service = await start({ ADMIN_TELEGRAM_IDS: '200' });
      const [author, other] = [await structure(service, 100), await structure(service, 200)];
      const id = await sent(service, author.leaderId);
      for (const action of ['recall', 'recall-yes', 'correct']) {
        const data = `bc:${action}:${id}`;
        other.leader.user.tap(data);
        const answer = await until(() => sandbox.callbackAnswers.find((one) => one.data === data));
        await (answer.text ? assert.match(answer.text, /Такой рассылки нет/) : other.leader.sees(/Такой рассылки нет/));
      }
      assert.equal((await service.ok('GET', `/broadcasts/${id}`)).recall, null);
    }),
  });
});
