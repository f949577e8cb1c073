import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import type { Fault } from '../../../adapters/sandbox/faults.js';
import { Upload } from '../../../adapters/sandbox/multipart.js';
import { type Sandbox, startSandbox } from '../../../adapters/sandbox/sandbox.js';
import { chatOf, peopleCsv } from '../../support/api.js';
import { tempDir } from '../../support/app.js';
import { startService } from '../../support/service.js';
import { answerOf } from '../posts/support.js';

const png = (width: number, height: number) =>
  `89504e470d0a1a0a0000000d49484452${[width, height].map((side) => side.toString(16).padStart(8, '0')).join('')}`;

const starts = {
  jpeg: 'ffd8ffc0001108010001000301',
  largest: png(5000, 5000),
  huge: png(5000, 5001),
  narrowest: png(10, 200),
  narrow: png(201, 10),
  mp4: '000000186674797069736f6d',
  gif: '474946383961',
  mp3: 'fffb',
  zip: '504b0304',
};

describe('uploaded media', () => {
  let sandbox: Sandbox;
  let dir: string;
  let service: Awaited<ReturnType<typeof startService>>;

  async function start(people: number, env: Record<string, string> = {}) {
    service = await startService({ sandbox, dir, env });
    await service.ok('POST', '/subscribers/import', peopleCsv(people));
    return service;
  }
  beforeEach(async () => {
    sandbox = await startSandbox();
    dir = tempDir();
  });
  afterEach(async () => {
    await service.stop();
    await sandbox.close();
    rmSync(dir, { recursive: true, force: true });
  });

  /** An asset's id is the SHA-256 of its bytes. */
  async function store(format: keyof typeof starts, size = 300_000): Promise<string> {
    const bytes = Buffer.concat([Buffer.from(starts[format], 'hex'), randomBytes(size)], size);
    return (await service.upload(bytes)).id;
  }
  const photo = async () => ({ type: 'photo', assetId: await store('jpeg') });

  const uploads = () =>
    sandbox.calls.flatMap(({ payload }) => Object.values(payload).filter((value) => value instanceof Upload));
  const uploaded = () => uploads().map(({ sha256 }) => sha256);
  const photosIn = (chatId: number) => sandbox.chat(chatId).map(({ photo }) => photo!.at(-1)!.file_id);

  async function broadcast(content: object, more = {}, status = 'done') {
    const { id } = await service.ok('POST', '/broadcasts', { audience: { leaderId: 'lead' }, content, ...more });
    return service.reaches(id, status);
  }
  async function single(media: object[], subscriberId = 'u-1') {
    const { id } = await service.ok('POST', '/messages', { subscriberId, content: { media } });
    return answerOf(service, `/messages/${id}`, ({ status }) => status !== 'pending');
  }

  it('is taken as a photo up to the limits of its sides, and as a document beyond them', async () => {
    await start(3);
    for (const [type, format, person] of [
      ['photo', 'largest', 'u-1'],
      ['photo', 'narrowest', 'u-2'],
      ['document', 'huge', 'u-3'],
    ] as const) {
      assert.equal((await single([{ type, assetId: await store(format, 100) }], person)).status, 'sent');
    }
  });

  it('stays a document, even if it is a GIF', async () => {
    await start(1);
    await single([{ type: 'document', assetId: await store('gif'), fileName: 'plan.gif' }]);
    const [{ document, animation }] = sandbox.chat(chatOf('u-1'));
    assert.deepEqual([document?.file_id, animation], ['sandbox-document-1', undefined]);
  });

  it('goes to Telegram once, and those who waited for a slow upload keep to the pace', async () => {
    const { ledger } = await start(60);
    const item = await photo();
    sandbox.inject({ method: 'sendPhoto', fault: { kind: 'delay', ms: 1500 } });
    const buttons = [[{ text: 'Открыть', url: 'https://example.org/' }]];
    const { id, stats, content } = await broadcast({ html: '<b>Привет</b>,\n{{name}}', media: [item], buttons });
    assert.deepEqual([stats.sent, content.media, uploaded()], [60, [item], [item.assetId]]);
    assert.equal(sandbox.totals.tooManyRequests, 0);
    const copies = (await ledger(id)).map(({ subscriberId, attempts }) => {
      const [{ caption, caption_entities, reply_markup, photo }, ...more] = sandbox.chat(chatOf(subscriberId));
      assert.deepEqual([caption, attempts, more], [`Привет,\nPerson ${subscriberId.slice(2)}`, 1, []]);
      return JSON.stringify({ caption_entities, reply_markup, photo });
    });
    assert.equal(new Set(copies).size, 1);
  });

  it('serves single messages, posts and albums after a restart, for the same bot and type only', async () => {
    await start(2);
    const [first, second] = [await photo(), await photo()];
    await single([first]);
    await service.stop();
    const { ok } = await start(2);
    sandbox.addChat({ id: -1001, type: 'channel', title: 'News' });
    const { id } = await ok('POST', '/publications', { chatId: -1001, content: { media: [first] } });
    await answerOf(service, `/publications/${id}`, ({ status }) => status === 'published');
    assert.deepEqual([uploaded(), photosIn(-1001)], [[first.assetId], photosIn(chatOf('u-1'))]);

    await broadcast({ text: 'Album', media: [second, first] });
    assert.deepEqual(uploaded(), [first.assetId, second.assetId]);
    const [alone, ...album] = photosIn(chatOf('u-1'));
    assert.deepEqual([album[1], photosIn(chatOf('u-2'))], [alone, album]);
    assert.notEqual(album[0], alone);

    await single([{ ...first, type: 'document' }]);
    assert.equal(uploads().length, 3);

    await service.stop();
    await sandbox.close();
    sandbox = await startSandbox({ token: '777:another-bots-token' });
    sandbox.fileId('photo');
    await start(2);
    await single([first]);
    assert.deepEqual(uploaded(), [first.assetId]);
  });

  it('goes as each media type, under its name', async () => {
    await start(4);
    const media = [
      { type: 'video', assetId: await store('mp4') },
      { type: 'animation', assetId: await store('gif') },
      { type: 'audio', assetId: await store('mp3') },
      { type: 'document', assetId: await store('zip'), fileName: 'Прайс на май.xlsx' },
    ];
    for (const item of media) assert.equal((await broadcast({ media: [item] })).stats.sent, 4);
    assert.deepEqual(
      uploads().map(({ fileName }) => fileName),
      ['video.mp4', 'animation.gif', 'audio.mp3', 'Прайс на май.xlsx'],
    );
  });

  for (const [what, fault, expected] of [
    ['has blocked the bot', { kind: 'error', code: 403, description: 'bot was blocked by the user' }, 'failed'],
    ['is left in doubt', { kind: 'reset', accepted: false }, 'unknown'],
    ['gets no answer', { kind: 'hang', accepted: false }, 'unknown'],
    ['is told to wait', { kind: 'flood', retryAfter: 1 }, 'sent'],
  ] as [string, Fault, string][]) {
    it(`reaches the others when the first recipient ${what}`, async () => {
      const { ledger } = await start(8, fault.kind === 'hang' ? { TELEGRAM_TIMEOUT_MS: '3000' } : {});
      sandbox.inject({ method: 'sendPhoto', fault });
      const { id } = await broadcast({ media: [await photo()] }, { onUnknown: 'hold' });
      const statuses = (await ledger(id)).map(({ status }) => status);
      assert.deepEqual(statuses.sort(), [expected, ...Array(7).fill('sent')].sort());
      assert.equal(uploads().length, 2);
    });
  }

  it('is uploaded once more when Telegram no longer knows its file id', async () => {
    await start(12);
    const item = await photo();
    await single([item]);
    await service.stop();
    await sandbox.close();
    sandbox = await startSandbox({ latencyMs: 200 });
    const description = 'Bad Request: wrong file identifier/HTTP URL specified';
    await start(12);
    const { stats } = await broadcast({ media: [item] });
    assert.deepEqual([stats.sent, sandbox.delivered().length, uploaded()], [12, 12, [item.assetId]]);
    assert.ok(sandbox.calls.some((call) => call.description === description));
  });

  it('stops the broadcast when Telegram refuses the file itself', async () => {
    await start(8);
    const description = 'Bad Request: PHOTO_INVALID_DIMENSIONS';
    sandbox.inject({ method: 'sendPhoto', times: Infinity, fault: { kind: 'error', code: 400, description } });
    const { reason, stats } = await broadcast({ media: [await photo()] }, {}, 'failed');
    assert.deepEqual([reason, stats.pending], [description, 8]);
  });

  it('is refused on acceptance, at every door, when it is unknown, too big or of the wrong kind', async () => {
    const { api, ok } = await start(1);
    const later = { sendAt: '2999-01-01T00:00:00Z', content: { text: 'Later' } };
    const post = await ok('POST', '/publications', { chatId: -1001, ...later });
    const scheduled = await ok('POST', '/broadcasts', { audience: { everyone: true }, ...later });
    const doors = [
      ['POST', '/broadcasts', { audience: { everyone: true } }],
      ['PATCH', `/broadcasts/${scheduled.id}`, {}],
      ['POST', '/messages', { subscriberId: 'u-1' }],
      ['POST', '/publications', { chatId: -1001 }],
      ['PATCH', `/publications/${post.id}`, {}],
    ] as const;
    const jpeg = await store('jpeg');
    for (const [item, code, key = 'assetId'] of [
      [{ type: 'photo', assetId: 'f'.repeat(64) }, 'asset-not-found'],
      [{ type: 'video', assetId: jpeg }, 'asset-wrong-kind'],
      [{ type: 'photo', assetId: await store('jpeg', 10_000_001) }, 'asset-too-large'],
      [{ type: 'photo', assetId: await store('huge') }, 'photo-dimensions'],
      [{ type: 'photo', assetId: await store('narrow') }, 'photo-dimensions'],
      [{ type: 'document', assetId: jpeg, fileName: 'a"\r\n.jpg' }, 'invalid-request', 'fileName'],
    ] as const) {
      for (const [method, path, rest] of doors) {
        const { body } = await api(method, path, { ...rest, content: { media: [item] } });
        assert.deepEqual([body.code, body.field], [code, `content.media.0.${key}`], `${method} ${path}`);
      }
    }
  });
});

describe("the sandbox's uploads", () => {
  it("keep to Telegram's size limits", async () => {
    const sandbox = await startSandbox();
    async function send(type: string, size: number) {
      const body = new FormData();
      body.set('chat_id', String(size + 1));
      body.set(type, new Blob([new Uint8Array(size)]), 'file');
      const reply = await fetch(`${sandbox.url}/bot${sandbox.token}/send${type}`, { method: 'POST', body });
      return (await reply.json()).description ?? 'sent';
    }
    try {
      assert.equal(await send('photo', 10 * 2 ** 20), 'sent');
      assert.match(await send('photo', 10 * 2 ** 20 + 1), /too big for a photo/);
      assert.equal(await send('document', 10 * 2 ** 20 + 1), 'sent');
      assert.match(await send('document', 50 * 2 ** 20 + 1), /Too Large/);
      assert.match(await send('document', 0), /non-empty/);
    } finally {
      await sandbox.close();
    }
  });
});
