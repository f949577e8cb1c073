import assert from 'node:assert/strict';
import type { Sandbox } from '../../../adapters/sandbox/sandbox.js';
import { findByTelegram } from '../../../application/people/telegram-people.js';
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
  together,
} from './support.js';

describe('people in the bot', () => {
  let sandbox: Sandbox;
  let service: Service;
  const person = async (telegramId: number) => (await findByTelegram(service.app, telegramId))!;
  before(async () => {
    sandbox = await roomySandbox();
    sandbox.user({ id: 900 });
    service = await serve(sandbox, { ADMIN_TELEGRAM_IDS: '900' });
  });
  after(async () => {
    await service.stop();
    await sandbox.close();
  });

  together({
    async 'join by /start, and get marketing only after a yes'() {
      const anna = chatWith(sandbox, 100, { firstName: '<b>Анна' });
      await anna.send('привет', /нажмите \/start/);
      assert.equal(await person(100), undefined);
      await anna.send('/start', /Согласны/);
      assert.equal(textOf(anna.fromBot()[1]), '👋 Здравствуйте, <b>Анна!');
      assert.deepEqual(sandbox.keyboard(100), [['☰ Меню', '❓ Помощь']]);
      assert.deepEqual((await person(100)).consent, { marketing: false, urgent: true, digest: true, report: true });
      await anna.tap('consent:marketing:on', /Вы подписаны/);
      assert.equal((await person(100)).consent.marketing, true);
      assert.deepEqual(dataOf(await anna.send('/start', /Меню/)), ['consent:show', 'vestnik:zone']);
    },

    async 'join a structure by its invite link, unless they have a leader'() {
      const { leader } = await structure(service, 200, []);
      await structure(service, 250);
      const link = await leader.tap('vestnik:invite', /t\.me/);
      const [, username, token] = /t\.me\/(\w+)\?start=(\S+)/.exec(textOf(link))!;
      assert.equal(username, sandbox.botUsername);
      await chatWith(sandbox, 201).send(`/start ${token}`, /в структуре пригласившего/);
      await chatWith(sandbox, 251).send(`/start ${token}`, /уже есть лидер/);
      await chatWith(sandbox, 202).send(`/start ${'lead-200'.padEnd(43, '0')}`, /не сработала/);
      const leaders = await Promise.all([201, 251, 202].map(async (id) => (await person(id)).leaderId));
      assert.deepEqual(leaders, ['lead-200', 'lead-250', null]);
    },

    async 'withdraw marketing by /stop, and switch each category'() {
      await structure(service, 300);
      const partner = chatWith(sandbox, 301);
      const switches = await partner.send('/stop', /отписаны/);
      assert.deepEqual(dataOf(switches), [
        'consent:marketing:on',
        'consent:urgent:off',
        'consent:digest:off',
        'consent:report:off',
      ]);
      partner.user.tap('consent:digest:off');
      await partner.tap('consent:digest:off', /отписаны/, switches);
      assert.deepEqual((await person(301)).consent, { marketing: false, urgent: true, digest: false, report: true });
    },

    async 'withdraw it by the button under a broadcast, which stays as it was'() {
      const { leaderId } = await structure(service, 400);
      const partner = chatWith(sandbox, 401);
      await service.ok('POST', '/broadcasts', { audience: { leaderId }, content: { text: 'Акция' } });
      const copy = await partner.sees(/Акция/);
      await partner.tap(dataOf(copy)[0]!, /отписаны/, copy);
      assert.deepEqual(partner.fromBot()[0], copy);
      assert.equal((await person(401)).consent.marketing, false);
      assert.deepEqual(sandbox.chat(400), [], "an operator's broadcast has no progress message");
    },

    async 'are unreachable while they block the bot, and active after any tap'() {
      await structure(service, 500, [{}, {}]);
      sandbox.user({ id: 501 }).block();
      await until(async () => !(await person(501)).reachability.telegram);
      sandbox.user({ id: 501 }).unblock();
      await until(async () => (await person(501)).reachability.telegram);
      assert.equal((await person(502)).activeAt, 0);
      sandbox.user({ id: 502 }).tap('anything');
      await until(async () => (await person(502)).activeAt > 0);
    },

    async "show on their own leader's partner cards, whatever their id and name"() {
      const odd = { id: 'ид'.repeat(30), name: '😀'.repeat(60), funnelStage: 4 };
      const { leader } = await structure(service, 600, [odd, ...Array(10).fill({})]);
      const page = await leader.tap('vestnik:partners', /Партнёры/);
      const [card] = dataOf(page);
      const shown = await leader.tap(card!, /😀…\nЭтап воронки: 4/);
      assert.deepEqual(buttonsOf(shown)[0], {
        text: '📣 Написать: 🎬 Смотрели презентацию',
        callback_data: 'bc:seg:preso',
      });
      await leader.tap('bc:seg:preso', /В сегменте: 1 чел/, shown);
      const next = await leader.tap(dataOf(page).at(-1)!, /Партнёры/, page);
      assert.equal(buttonsOf(next)[0].text, '👤 Партнёр 11');
      await (await structure(service, 650, [])).leader.tap(card!, /Такого человека нет/);
    },

    async "show in their leader's funnel chart"() {
      const { leader } = await structure(service, 700, [{ funnelStage: 2 }, { funnelStage: 2 }, {}]);
      const chart = await leader.tap('vestnik:funnel', /Всего: 3 чел\.\n\n█{10} Этап 2: 2\n█{5}░{5} Без этапа: 1/);
      assert.deepEqual(buttonsOf(chart), [{ text: '📣 Разбудить', callback_data: 'bc:seg:inactive' }]);
    },

    async 'are counted and appointed by administrators only'() {
      await structure(service, 800, [{ funnelStage: 8 }, { funnelStage: 8, leaderId: null, optinMarketing: false }]);
      const admin = chatWith(sandbox, 900);
      const leader = chatWith(sandbox, 800);
      for (const command of ['/admin_segment', '/admin_funnel', '/admin_leader 801'])
        await leader.send(command, /недоступна/);
      assert.equal((await person(801)).role, 'member');
      await admin.send('/admin_segment', /без NFT: 2 \/ 1/);
      await admin.send('/admin_funnel', /Этап 8: 2/);
      await admin.send('/admin_leader 404404', /Такого человека нет/);
      await admin.send('/admin_leader 801', /теперь лидер/);
      assert.equal((await person(801)).role, 'leader');
      await admin.send('/broadcast', /только лидерам/);
      assert.doesNotMatch(textOf(await leader.send('/help', /Помощь/)), /admin/);
    },

    async "see the admin commands listed only in an administrator's chat"() {
      const lists = () => sandbox.calls.filter(({ method, status }) => method === 'setMyCommands' && status === 200);
      await until(() => lists().length >= 4);
      const summary = lists().map(({ payload }) => {
        const { scope, language_code, commands } = payload as {
          scope?: { chat_id: number };
          language_code?: string;
          commands: unknown;
        };
        return [scope?.chat_id, language_code, JSON.stringify(commands).includes('admin_')];
      });
      assert.deepEqual(summary, [
        [undefined, undefined, false],
        [undefined, 'ru', false],
        [900, undefined, true],
        [900, 'ru', true],
      ]);
    },
  });
});
