import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { jobs } from '../../projections/delivery/jobs.js';
import { chatWith } from '../features/bot/support.js';
import { type MailService, startMailService } from '../features/mail/support.js';
import { chatOf } from '../support/api.js';
import { tempDir } from '../support/app.js';
import { runVestnik } from '../support/process.js';
import { startSmtp } from '../support/smtp.js';
import { until } from '../support/until.js';

const pathOf = (name: string) => fileURLToPath(new URL(`fixtures/format-1/${name}`, import.meta.url));
const unpacked = (name: string) => gunzipSync(readFileSync(pathOf(`${name}.gz`)));
const said = JSON.parse(unpacked('said.json').toString());

/** `now` with only the keys that `then` has, since answers may gain fields. */
function asFarAs(then, now) {
  if (typeof then !== 'object' || typeof now !== 'object' || !then || !now) return now;
  if (Array.isArray(now)) return now.map((item, place) => asFarAs(then[place], item));
  return Object.fromEntries(Object.keys(then).map((key) => [key, asFarAs(then[key], now[key])]));
}

const waysIn = {
  'data folder': async (dir: string) => {
    for (const name of ['events', 'read-models', 'working-state']) {
      writeFileSync(join(dir, `${name}.sqlite`), unpacked(`${name}.sqlite`));
    }
  },
  backup: async (dir: string) => {
    const { code, stderr } = await runVestnik(['restore', pathOf('backup.jsonl.gz')], { VESTNIK_DATA_DIR: dir });
    assert.equal(code, 0, stderr);
  },
};

for (const [wayIn, fill] of Object.entries(waysIn)) {
  describe(`a ${wayIn} left by the release of format 1`, () => {
    const { ids, links, buttons } = said;
    let dir: string;
    let service: MailService;
    let smtp: Awaited<ReturnType<typeof startSmtp>>;
    const got = (text: string) => service.sandbox.delivered().filter((message) => message.text === text);

    before(async () => {
      [dir, smtp] = [tempDir(), await startSmtp()];
      await fill(dir);
      service = await startMailService(smtp.url, { dir });
    });
    after(async () => {
      await service.stop();
      await smtp.close();
      rmSync(dir, { recursive: true, force: true });
    });

    it('answers all that the release answered', async () => {
      for (const [path, then] of Object.entries<{ items: object[] }>(said.answers)) {
        const now = await service.ok('GET', path);
        now.items = now.items.filter(({ id }) => id !== ids.halfSent);
        assert.deepEqual(asFarAs(then, now), then, path);
      }
    });

    it('finishes the half-sent broadcast, and flags the one copy that it repeats', async () => {
      if (wayIn === 'backup') await service.ok('POST', `/broadcasts/${ids.halfSent}/resume`);
      const { stats } = await service.reaches(ids.halfSent, 'done');
      const reached = got('Half sent').map(({ chatId }) => chatId);
      assert.deepEqual([stats.sent, new Set([...said.reached, ...reached]).size], [9, 9]);
      const flagged = (await service.ledger(ids.halfSent)).filter(({ possibleDuplicate }) => possibleDuplicate);
      const repeated = reached.filter((chatId) => said.reached.includes(chatId));
      assert.ok(repeated.includes(chatOf('u-6')));
      assert.deepEqual(flagged.map(({ subscriberId }) => chatOf(subscriberId)).sort(), repeated.sort());
    });

    it('follows and counts the links that were sent', async () => {
      const landing = async (link: string) => (await service.visit(link)).headers.get('location');
      assert.equal(await landing(links.tracked), 'https://shop.example/telegram');
      assert.equal(await landing(links.click), encodeURI('https://shop.example/a?x=1&city=Казань#top'));
      assert.equal((await service.visit(links.open)).status, 200);
      const body = new URLSearchParams({ 'List-Unsubscribe': 'One-Click' });
      assert.equal((await service.visit(links.unsubscribe, { method: 'POST', body })).status, 200);
      assert.equal((await service.ok('GET', '/subscribers/news-1')).status, 'unsubscribed');
      await until(async () => {
        const { opened, clicked, unsubscribed } = await service.stats(ids.campaign);
        return opened === 1 && clicked === 1 && unsubscribed === 1;
      });
    });

    it('shows its history in the reports, as its ledgers have it', async () => {
      const all = await service.app.documents.find(jobs, { where: [], orderBy: 'id', limit: 1000 });
      const sending = all.filter(({ kind }) => ['broadcast', 'message', 'publication'].includes(kind));
      const sums = (rows: { sent: number; failed: number }[]) =>
        (['sent', 'failed'] as const).map((figure) => rows.reduce((sum, row) => sum + row[figure], 0));
      const expected = sums(sending.map(({ counts }) => counts));
      assert.ok(expected.every((count) => count > 0));
      for (const by of ['day', 'channel', 'sender', 'author']) {
        const { items } = await service.ok(
          'GET',
          `/reports?from=2000-01-01T00:00:00Z&to=2100-01-01T00:00:00Z&by=${by}`,
        );
        assert.deepEqual(sums(items), expected, by);
        if (by === 'author') assert.deepEqual(items.map(({ key }) => key).sort(), ['lead', 'operator']);
      }
    });

    it("obeys the bot's old buttons and invite links", async () => {
      const tap = async (chatId: number, data: string) => {
        const chat = chatWith(service.sandbox, chatId);
        await chat.tap(data, /./, await chat.send('/menu', /./));
      };
      // Telegram's update ids would go on from those that the folder has seen. A new sandbox's begin again.
      for (let id = 0; id < 20; id++) service.sandbox.user({ id: 5000 + id }).block();
      await Promise.all([
        tap(chatOf('u-5'), buttons.unsubscribe),
        tap(9000, buttons.resume),
        chatWith(service.sandbox, 777).send(`/start ${said.invite}`, /./),
      ]);
      assert.equal((await service.ok('GET', '/subscribers/u-5')).status, 'unsubscribed');
      assert.equal((await service.ok('GET', '/subscribers?telegramId=777')).items[0].leaderId, 'lead');
      await service.reaches(ids.led, 'done');
    });

    it('still refuses the person who was erased', async () => {
      const { body } = await service.api('POST', '/subscribers', { telegramId: chatOf('u-2') });
      assert.equal(body.code, 'subscriber-erased');
    });

    it('is sound afterwards, with its old events as they were, and marked as format 2', async () => {
      const { code, stdout, stderr } = await runVestnik(['verify'], { VESTNIK_DATA_DIR: dir });
      assert.equal(code, 0, stdout + stderr);
      const [created, upgraded] = (await service.app.storedLog.read('installation-vestnik', 0, 10)).filter(
        ({ event }) => 'format' in event,
      );
      assert.deepEqual([created.event.format, created.envelope, upgraded.event.format], [1, undefined, 2]);
      await service.stop();
      const file = new Sqlite(join(dir, 'events.sqlite'));
      assert.equal(file.pragma('user_version', { simple: true }), 2);
      file.close();
    });
  });
}
