import assert from 'node:assert/strict';
import { listOpenProgress } from '../../application/bot/progress.js';
import { createBroadcast, pauseBroadcast, resumeBroadcast } from '../../application/broadcasts/commands.js';
import { peopleCsv } from '../support/api.js';
import { until } from '../support/until.js';
import { chatWith, dataOf, type Service, structure, textOf, together, withRig } from './support.js';

const author = (id: string) => ({ kind: 'person', id, admin: false }) as const;

async function launch({ app }: Service, leaderId: string, sendAt?: number) {
  const id = app.random.uuid();
  const request = { audience: { leaderId }, content: { text: 'Новость' }, sendAt };
  assert.ok((await createBroadcast(app, author(leaderId), id, request)).ok);
  return id;
}

/** Keeps a broadcast to 300 people going for a minute. */
const slowly = { TELEGRAM_RATE: '100', TELEGRAM_MAX_IN_FLIGHT: '1' };
const slowLatencyMs = 200;

async function nothingOpen({ app }: Service) {
  await app.readModels.catchUp();
  return (await listOpenProgress(app)).length === 0;
}

describe('the progress message', () => {
  together({
    'pauses, resumes and ends in the same message, across a restart': withRig(async ({ sandbox, start }) => {
      const first = await start(slowly);
      await first.ok('POST', '/subscribers/import', peopleCsv(300));
      sandbox.setLatency(slowLatencyMs);
      const leader = chatWith(sandbox, 9000);
      const id = await launch(first, 'lead');
      const live = await leader.sees(/📤 Отправляется · 📤 Доставлено [1-9]\d* из 300/);
      assert.deepEqual(dataOf(live), [`bc:pause:${id}`, `bc:cancel:${id}`]);
      await leader.tap(`bc:pause:${id}`, /На паузе/);
      await until(() => nothingOpen(first));
      await leader.tap(`bc:resume:${id}`, /Отправляется/);
      await first.stop();

      sandbox.setLatency(0);
      const second = await start();
      const done = await leader.sees(/Готово/);
      assert.deepEqual(leader.fromBot().map(textOf), ['✅ Готово · 📤 Доставлено 300 · ⚠️ Не доставлено 0']);
      assert.deepEqual(dataOf(done), []);
      await until(() => nothingOpen(second));
    }),

    'ends as cancelled, in a new message if the first was deleted': withRig(async ({ sandbox, start }) => {
      const service = await start(slowly);
      await service.ok('POST', '/subscribers/import', peopleCsv(300));
      sandbox.setLatency(slowLatencyMs);
      const leader = chatWith(sandbox, 9000);
      const id = await launch(service, 'lead');
      const live = await leader.sees(/Отправляется/);
      const description = 'Bad Request: message to edit not found';
      sandbox.inject({ method: 'editMessageText', fault: { kind: 'error', code: 400, description } });
      const ended = await leader.tap(`bc:cancel:${id}`, /✖️ Отменена/);
      assert.notEqual(ended.message_id, live.message_id);
      await until(() => nothingOpen(service));
      const { sent } = (await service.ok('GET', `/broadcasts/${id}`)).stats;
      await leader.sees(new RegExp(`Отменена · 📤 Доставлено ${sent} · ⚠️ Не доставлено ${300 - sent}\n`));
    }),

    'appears when a scheduled broadcast starts, and for nobody who cannot see it': withRig(
      async ({ sandbox, start }) => {
        const service = await start();
        const [later, gone, flooded] = [
          await structure(service, 100),
          await structure(service, 200),
          await structure(service, 300),
        ];
        sandbox.user({ id: 200 }).deactivate();
        sandbox.inject({ chatId: 300, fault: { kind: 'flood', retryAfter: 1 } });
        const id = await launch(service, later.leaderId, Date.now() + 3_600_000);
        await pauseBroadcast(service.app, author(later.leaderId), id);
        await resumeBroadcast(service.app, author(later.leaderId), id);
        await service.reaches(await launch(service, gone.leaderId), 'done');
        await launch(service, flooded.leaderId);
        await flooded.leader.sees(/✅ Готово/);
        await until(() => nothingOpen(service));
        assert.deepEqual(later.leader.fromBot(), []);

        await service.ok('PATCH', `/broadcasts/${id}`, { sendAt: new Date(Date.now() + 200).toISOString() });
        await later.leader.sees(/✅ Готово · 📤 Доставлено 1/);
      },
    ),
  });
});
