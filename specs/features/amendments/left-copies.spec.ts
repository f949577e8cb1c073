import assert from 'node:assert/strict';
import { chatOf, peopleCsv } from '../../support/api.js';
import { startService } from '../../support/service.js';
import { answerOf } from '../posts/support.js';

describe('what a recall leaves, and what a correction keeps', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  before(async () => {
    service = await startService({ env: { VESTNIK_PUBLIC_URL: 'https://vestnik.example.org' } });
    await service.ok('POST', '/subscribers/import', peopleCsv(2));
  });
  after(() => service.stop());

  const tooOldMs = 49 * 3_600_000;
  const texts = (chat: number) => service.sandbox.chat(chat).map(({ text }) => text);

  async function sent(request: object) {
    const { id } = await service.ok('POST', '/broadcasts', { audience: { leaderId: 'lead' }, ...request });
    await service.reaches(id, 'done');
    return `/broadcasts/${id}`;
  }

  async function amend(path: string, content?: object) {
    await service.ok('POST', `${path}/${content ? 'correct' : 'recall'}`, content && { content });
    const key = content ? 'correction' : 'recall';
    const { total, done, failed } = (await answerOf(service, path, (body) => body[key].status !== 'running'))[key];
    return { total, done, failed };
  }

  it('corrects only the copies that a recall could not delete', async () => {
    const path = await sent({ content: { text: 'Wrong' } });
    service.sandbox.ageMessages(chatOf('u-2'), tooOldMs);
    assert.deepEqual(await amend(path), { total: 2, done: 1, failed: 1 });
    assert.deepEqual(await amend(path, { text: 'Withdrawn' }), { total: 1, done: 1, failed: 0 });
    assert.deepEqual([texts(chatOf('u-1')), texts(chatOf('u-2'))], [[], ['Withdrawn']]);

    service.sandbox.ageMessages(chatOf('u-2'), -tooOldMs);
    assert.deepEqual(await amend(path), { total: 2, done: 2, failed: 0 });
    const late = await service.api('POST', `${path}/correct`, { content: { text: 'Late' } });
    assert.equal(late.body.code, 'broadcast-recalled');
  });

  it("shows in each person's history whether their own copy was recalled", async () => {
    const recalled = (id: string) =>
      service.ok('GET', `/subscribers/${id}/deliveries`).then(({ items }) => items[0].recalled);
    const path = await sent({ content: { text: 'Mistake' } });
    assert.equal(await recalled('u-1'), false);
    service.sandbox.ageMessages(chatOf('u-2'), tooOldMs);
    await amend(path);
    assert.deepEqual([await recalled('u-1'), await recalled('u-2')], [true, false]);
  });

  it('corrects a post that was too old to delete, but not one that is gone', async () => {
    async function recalled(chatId: number, ageMs: number) {
      service.sandbox.addChat({ id: chatId, type: 'channel', title: 'News' });
      const { id } = await service.ok('POST', '/publications', { chatId, content: { text: 'Wrong' } });
      const path = `/publications/${id}`;
      await answerOf(service, path, ({ status }) => status === 'published');
      service.sandbox.ageMessages(chatId, ageMs);
      await amend(path);
      return path;
    }
    const [left, gone] = await Promise.all([recalled(-1001, tooOldMs), recalled(-1002, 0)]);
    const content = { text: 'Withdrawn' };
    assert.equal((await service.api('POST', `${gone}/correct`, { content })).body.code, 'publication-recalled');
    await amend(left, content);
    assert.deepEqual(texts(-1001), ['Withdrawn']);
  });

  it('goes on counting clicks after a correction', async () => {
    const path = await sent({
      content: { text: 'Look', buttons: [[{ text: 'Old', url: 'https://example.org/old' }]] },
      tracking: true,
    });
    await amend(path, { buttons: [[{ text: 'New', url: 'https://example.org/new' }]] });
    const { url } = service.sandbox.chat(chatOf('u-1')).at(-1)!.reply_markup!.inline_keyboard[0][0];
    assert.match(url!, /^https:\/\/vestnik\.example\.org\/l\//);
    const headers = { 'user-agent': 'Mozilla/5.0 (X11; Linux x86_64) Firefox/130.0' };
    const followed = await fetch(service.url + new URL(url!).pathname, { redirect: 'manual', headers });
    assert.equal(followed.headers.get('location'), 'https://example.org/new');
    const { links } = await answerOf(
      service,
      `${path}/statistics`,
      ({ totals }) => totals.clicks + totals.machineClicks === 1,
    );
    assert.deepEqual(
      links.map((link) => [link.url, link.clicks + link.machineClicks]),
      [['https://example.org/new', 1]],
    );
  });
});
