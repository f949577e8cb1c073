import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Update } from '../../../adapters/sandbox/sandbox.js';
import { findByTelegram } from '../../../application/people/telegram-people.js';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import { until } from '../../support/until.js';
import { chatWith, type Service, structure, textOf, toConfirm, together, withRig } from './support.js';

const forwarded = { TELEGRAM_UPDATES: 'forwarded' };
const forward = async (service: Service, update: Update) =>
  (await service.ok('POST', '/telegram/updates', update)).handled;
const health = async (service: Service) => JSON.stringify((await service.api('GET', '/healthz')).body);

describe('updates', () => {
  together({
    'by polling outlive a 409 and a network fault, which show in health': withRig(async ({ sandbox, start }) => {
      const description = 'Conflict: terminated by other getUpdates request';
      const heal = sandbox.inject({
        method: 'getUpdates',
        times: Infinity,
        fault: { kind: 'error', code: 409, description },
      });
      const service = await start();
      await until(async () => /409 Conflict: another program polls/.test(await health(service)));
      heal();
      await chatWith(sandbox, 1).send('/start', /Согласны/);
      await sandbox.goOffline();
      await until(async () => /no connection/.test(await health(service)));
      assert.ok(!(await health(service)).includes(sandbox.token));
      await sandbox.goOnline();
      await chatWith(sandbox, 2).send('/start', /Согласны/);
      assert.doesNotMatch(await health(service), /409|getUpdates/);
    }),

    'by polling outlive a throwing handler, and wait out a store outage in order': withRig(
      async ({ sandbox, start }) => {
        const service = await start();
        const { leader } = await structure(service, 100);
        const { workingState } = service.app;
        const { put } = workingState;
        let fault: Error | undefined = new TypeError('a bug');
        let refusals = 0;
        workingState.put = (key, ...rest) =>
          fault && key.startsWith('wizard:') && ++refusals ? Promise.reject(fault) : put(key, ...rest);
        await leader.send('/broadcast', /Не получилось/);

        fault = new StoreUnavailable('The draft store', 'it is down');
        leader.user.tap('bc:seg:all');
        leader.user.send('Не потеряется');
        await until(() => refusals >= 3);
        fault = undefined;
        await leader.sees(/принято/);
        await chatWith(sandbox, 1).send('/start', /Согласны/);
      },
    ),

    'by polling pass a slow person, whose update stays unconfirmed': withRig(async ({ sandbox, start }) => {
      const { app } = await start();
      const { get } = app.workingState;
      let release: (() => void) | undefined;
      app.workingState.get = (key) => {
        if (!key.startsWith('update:')) return get(key);
        app.workingState.get = get;
        return new Promise<void>((resolve) => (release = resolve)).then(() => get(key));
      };
      const slow = chatWith(sandbox, 1);
      const { update_id } = slow.user.send('/start');
      await until(() => release);
      const polls = () => sandbox.calls.filter(({ payload }) => payload.offset === update_id);
      await until(() => polls().length > 0);
      await chatWith(sandbox, 2).send('/start', /Согласны/);
      const offsets = () =>
        sandbox.calls.filter(({ method }) => method === 'getUpdates').map(({ payload }) => Number(payload.offset ?? 0));
      const gaps = polls()
        .slice(1)
        .map(({ at }, index) => at - polls()[index].at);
      assert.ok(gaps.length > 0 && gaps.every((ms) => ms >= 500), String(gaps));
      const confirmedBefore = Math.max(...offsets());
      await slow.after(release!, /Согласны/);
      assert.equal(confirmedBefore, update_id);
      await until(() => offsets().includes(update_id + 2));
      assert.equal(chatWith(sandbox, 2).fromBot().length, 2);
    }),

    'by polling pass a slow person by more than a batch, and keep their update through a restart': withRig(
      async ({ sandbox, start }) => {
        const first = await start();
        const { get } = first.app.workingState;
        let slowKey: string | undefined;
        first.app.workingState.get = (key) =>
          key.startsWith('update:') && key === (slowKey ??= key)
            ? Promise.reject(new StoreUnavailable('This chat', 'it is stuck'))
            : get(key);
        const slow = chatWith(sandbox, 1);
        const { update_id } = slow.user.send('/start');
        await until(() => slowKey);
        for (let id = 1000; id < 1100; id++) sandbox.user({ id }).block();
        await chatWith(sandbox, 2).send('/start', /Согласны/);
        assert.ok(sandbox.calls.some(({ payload }) => Number(payload.offset) > update_id));
        await first.stop();
        assert.deepEqual(slow.fromBot(), []);

        const { app } = await start();
        await slow.sees(/Согласны/);
        sandbox.user({ id: 1100 }).block();
        await until(async () => !(await app.workingState.get('shelf:telegram')));
      },
    ),

    'go on with an unfinished wizard after a restart, and are not handled twice': withRig(
      async ({ sandbox, start }) => {
        const first = await start();
        const { leader, got, broadcasts } = await structure(first, 100);
        const opening = leader.user.send('/broadcast');
        await leader.sees(/Кому/);
        await toConfirm(leader, 'После перезапуска');
        await first.stop();

        const second = await start();
        assert.deepEqual(await broadcasts(second), []);
        sandbox.redeliver(opening);
        await leader.tap('bc:confirm', /✅ Готово/);
        assert.deepEqual(got(1), ['После перезапуска']);
      },
    ),

    'whose handler died elsewhere are handled once its lease expires': withRig(async ({ sandbox, start }) => {
      const service = await start(forwarded);
      const { leader } = await structure(service, 100);
      const lease = `telegram-chat:${(await service.app.installation()).sign('chat', '100')}`;
      const died = Date.now();
      await service.app.leases.acquire(lease, 'a dead process', 1500, '');
      assert.equal(await forward(service, leader.user.tap('bc:new')), true);
      assert.ok(sandbox.delivered().length === 1 && Date.now() - died >= 1500);
      const methods = sandbox.calls.map(({ method }) => method);
      assert.deepEqual(
        methods.filter((method) => ['answerCallbackQuery', 'sendMessage'].includes(method)),
        ['answerCallbackQuery', 'sendMessage'],
      );
    }),

    'get their reply after a 429, and take effect in a flood': withRig(async ({ sandbox, start }) => {
      const service = await start();
      await structure(service, 100);
      const partner = chatWith(sandbox, 101);
      sandbox.inject({ chatId: 101, fault: { kind: 'flood', retryAfter: 1 } });
      await partner.send('/menu', /Меню/);
      partner.user.send('/menu');
      partner.user.send('/stop');
      for (let count = 0; count < 40; count++) partner.user.send('/menu');
      await until(async () => (await findByTelegram(service.app, 101))?.consent.marketing === false);
    }),

    'that are taps need no message under them': withRig(async ({ start }) => {
      const service = await start(forwarded);
      const { leader } = await structure(service, 100);
      const update = leader.user.tap('bc:seg:all');
      const callback_query = { ...update.callback_query, message: undefined };
      assert.equal(await forward(service, { ...update, callback_query } as Update), true);
      await leader.sees(/В сегменте: 1 чел/);
    }),

    'by polling come once from a server that keeps the confirmed ones': withRig(async ({ start }) => {
      const tap = (id: number) => ({ update_id: id, callback_query: { id: `query-${id}`, from: { id: 1 } } });
      const kept = [tap(1), tap(2)];
      const answered: string[] = [];
      let polls = 0;
      const relay = createServer(async (incoming, reply) => {
        const { offset = 0, callback_query_id: query } = (await json(incoming)) as Record<string, never>;
        if (query) answered.push(query);
        const isPoll = incoming.url!.endsWith('/getUpdates') && ++polls;
        const result = isPoll ? kept.filter(({ update_id }) => update_id >= offset) : true;
        reply.end(JSON.stringify({ ok: true, result }));
      }).unref();
      await once(relay.listen(0, '127.0.0.1'), 'listening');
      await start({ TELEGRAM_API_ROOT: `http://127.0.0.1:${(relay.address() as AddressInfo).port}` });
      for (const count of [2, 3]) {
        await until(() => answered.length >= count);
        const settled = polls + 10;
        await until(() => polls >= settled);
        if (count === 2) kept.push(tap(3));
      }
      assert.deepEqual(answered.sort(), ['query-1', 'query-2', 'query-3']);
    }),

    'from groups drive nothing': withRig(async ({ sandbox, start }) => {
      const service = await start(forwarded);
      await structure(service, 100);
      const update = sandbox.user({ id: 100 }).send('/broadcast');
      const message = { ...update.message, chat: { id: -5, type: 'group' } };
      assert.equal(await forward(service, { ...update, message } as Update), false);
      assert.deepEqual(sandbox.delivered(), []);
      const malformed = await service.api('POST', '/telegram/updates', { update_id: 1, message: { text: 5 } });
      assert.equal(malformed.body.code, 'invalid-update');
    }),

    'by webhook need the secret; polling later removes that webhook': withRig(async ({ sandbox, start }) => {
      // The public address must be known before the service has chosen its port.
      let target = '';
      const proxy = createServer((incoming, reply) => {
        const { method, headers } = incoming;
        const outgoing = request(target + incoming.url, { method, headers }, (answer) =>
          answer.pipe(reply.writeHead(answer.statusCode!)),
        );
        incoming.pipe(outgoing.on('error', () => reply.destroy()));
      }).unref();
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      sandbox.inject({ method: 'setWebhook', fault: { kind: 'html-502' } });
      const VESTNIK_PUBLIC_URL = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
      const service = await start({ TELEGRAM_UPDATES: 'webhook', VESTNIK_PUBLIC_URL });
      target = service.url;
      await chatWith(sandbox, 1).send('/start', /Согласны/);

      const message = { message_id: 1, chat: { id: 2, type: 'private' }, from: { id: 2 }, text: '/start' };
      for (const secret of [{}, { 'x-telegram-bot-api-secret-token': 'wrong' }]) {
        const headers = { 'content-type': 'application/json', ...secret };
        const body = JSON.stringify({ update_id: 1, message });
        assert.equal((await fetch(`${service.url}/telegram/webhook`, { method: 'POST', headers, body })).status, 401);
      }
      assert.equal(await findByTelegram(service.app, 2), undefined);

      await service.stop();
      proxy.close();
      await start();
      await chatWith(sandbox, 3).send('/start', /Согласны/);
    }),

    "that are forwarded leave the owner's menu, messages and buttons to the owner": withRig(
      async ({ sandbox, start }) => {
        const service = await start(forwarded);
        const { leader } = await structure(service, 100);
        const handled = (update: Update) => forward(service, update);
        assert.equal(await handled(leader.user.tap('vestnik:invite')), true);
        const [token] = /(?<=start=).+/.exec(textOf(leader.fromBot()[0]))!;
        const newcomer = chatWith(sandbox, 1);
        for (const text of [`/start ${token}`, '☰ Меню', '❓ Помощь', 'привет', '/price']) {
          assert.equal(await handled(newcomer.user.send(text)), false, text);
        }
        assert.equal(await handled(newcomer.user.tap('shop:open')), false);
        assert.equal((await findByTelegram(service.app, 1))?.leaderId, 'lead-100');
        assert.deepEqual(newcomer.fromBot(), []);

        assert.equal(await handled(leader.user.tap('bc:seg:all')), true);
        assert.equal(await handled(leader.user.send('☰ Меню')), false);
        assert.equal(await handled(leader.user.send('Уже не в мастере')), false);
        assert.equal(await handled(leader.user.tap('bc:seg:all')), true);
        const paid = leader.user.send('');
        const payment = { ...paid.message, text: undefined, successful_payment: { currency: 'XTR' } };
        assert.equal(await handled({ ...paid, message: payment } as Update), false);
        assert.equal(await handled(leader.user.send('Текст')), true);
        assert.equal(await handled(leader.user.send('Второе сообщение')), false);

        assert.deepEqual(
          sandbox.callbackAnswers.map(({ data }) => data),
          ['vestnik:invite', 'bc:seg:all', 'bc:seg:all'],
        );
        assert.deepEqual(
          sandbox.calls.filter(({ method }) => /Webhook|getUpdates|Commands/.test(method)),
          [],
        );
      },
    ),

    'that reach two processes make one album, one reply and one broadcast': withRig(async ({ sandbox, start }) => {
      const nodes = [await start(forwarded), await start(forwarded)];
      const { leader, broadcasts } = await structure(nodes[0], 100);
      const spread = (updates: Update[]) =>
        Promise.all(updates.map((update, index) => forward(nodes[index % 2], update)));
      await spread([leader.user.tap('bc:seg:all')]);
      const parts = leader.user.sendAlbum([{ type: 'photo' }, { type: 'video' }, { type: 'video', caption: 'Три' }]);
      await spread([...parts].reverse());
      assert.equal(leader.fromBot().length, 2);
      await spread([leader.user.tap('bc:preview')]);
      await spread([leader.user.tap('bc:send')]);
      const tap = leader.user.tap('bc:confirm');
      assert.deepEqual(
        await spread([tap, tap, leader.user.tap('bc:confirm'), leader.user.tap('bc:confirm')]),
        Array(4).fill(true),
      );
      await leader.sees(/✅ Готово/);
      assert.equal((await broadcasts()).length, 1);
      assert.deepEqual(
        sandbox.chat(101).map((one) => 'video' in one),
        [false, true, true],
      );
    }),

    'are left alone when they are off': withRig(async ({ sandbox, start }) => {
      const service = await start({ TELEGRAM_UPDATES: 'off' });
      const { leaderId, got } = await structure(service, 100);
      await service.ok('POST', '/broadcasts', { audience: { leaderId }, content: { text: 'Только отправка' } });
      await until(() => got(1).length > 0);
      assert.deepEqual(
        sandbox.calls.filter(({ method }) => /Webhook|getUpdates|Commands/.test(method)),
        [],
      );
    }),
  });
});
