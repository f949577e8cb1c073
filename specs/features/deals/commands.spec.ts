import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { apiToken } from '../../support/api.js';
import { runVestnik, serveVestnik } from '../../support/process.js';
import { until } from '../../support/until.js';
import { cleanUp, folder } from '../operations/support.js';
import { anna, dealsAt, members, requested } from './fixture.js';

describe('deal chats and the commands', function () {
  this.timeout(120_000);
  const later = cleanUp();

  function installation(more = {}) {
    const dir = folder(later);
    const env = { VESTNIK_DATA_DIR: dir, VESTNIK_PORT: '0', VESTNIK_API_TOKEN: apiToken, ...more };
    async function serve() {
      const service = await serveVestnik(env);
      later(service.kill);
      return { ...dealsAt(service.url), stop: service.stop };
    }
    return { dir, serve, vestnik: (...args) => runVestnik(args, env) };
  }

  it('lists, shows and replays dead letters beside a running server', async () => {
    const { serve, vestnik } = installation({ VESTNIK_PARK_LIMIT_SECONDS: '0.1' });
    const deals = await serve();
    const event = requested(randomUUID());
    await deals.request(event);
    const letter = await until(async () => (await deals.letters())[0]);
    await deals.create(members(event.DealId, [anna]));
    const [listed, shown, bare] = await Promise.all([
      vestnik('dead-letters', '--json'),
      vestnik('dead-letters', 'show', letter.id, '--value'),
      vestnik('dead-letters', 'replay'),
    ]);
    assert.deepEqual([JSON.parse(listed.stdout), JSON.parse(shown.stdout), bare.code], [[letter], event, 2]);

    await deals.post('document-requested', {});
    const { code, stdout } = await vestnik('dead-letters', 'replay', '--all');
    assert.match(stdout, new RegExp(`^${letter.id} applied\n\\w+ refused: MessageId is missing\n$`));
    assert.deepEqual([code, (await deals.feed(event.DealId)).length], [1, 1]);
  });

  it('serves, and stops without waiting out its requests, while the broker is silent', async () => {
    const sockets = [];
    const silent = createServer((socket) => sockets.push(socket.on('error', () => undefined))).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    later(() => (silent.close(), sockets.forEach((socket) => socket.destroy())));
    const deals = await installation({ KAFKA_BROKERS: `127.0.0.1:${silent.address().port}` }).serve();
    await until(() => sockets.length >= 3, 'the consumers to connect');
    assert.equal(await deals.request(requested(await deals.newDeal())), 'applied');
    // kafkajs by itself would wait for 30 s.
    assert.equal(await Promise.race([deals.stop(), sleep(25_000, 'still running', { ref: false })]), 0);
  });

  it('keeps marks, parked requests, tokens and event ids across a backup and restore', async () => {
    const [old, fresh] = [installation(), installation()];
    const before = await old.serve();
    const [posted, parked] = [requested(await before.newDeal()), requested(randomUUID())];
    await before.request(posted);
    await before.request(parked);
    await before.post('document-requested', {});
    const { token } = await before.ok('POST', '/chats/tokens', { userId: anna });
    const { lastEventId } = await before.listen(posted.DealId);
    await before.ok('POST', `/deals/${posted.DealId}/documents/${posted.DocumentId}/complete`);
    const file = join(old.dir, 'backup');
    assert.equal((await old.vestnik('backup', file)).code, 0);
    assert.equal((await fresh.vestnik('restore', file)).code, 0);

    const after = await fresh.serve();
    assert.equal(await after.request(posted), 'skipped-duplicate');
    const resumed = await after.listen(posted.DealId, `token=${token}`, { 'last-event-id': lastEventId });
    assert.equal((await resumed.has(1))[0].actionStatus, 'Completed');
    await after.create(members(parked.DealId, [anna]));
    assert.deepEqual([(await after.feed(parked.DealId)).length, await after.letters()], [1, await before.letters()]);
    const verified = await fresh.vestnik('verify');
    assert.equal(verified.code, 0, verified.stdout + verified.stderr);
  });
});
