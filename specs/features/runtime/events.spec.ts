import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { causedBy } from '../../../application/runtime/app.js';
import { peopleCsv } from '../../support/api.js';
import { runVestnik } from '../../support/process.js';
import { startService } from '../../support/service.js';
import { onBothStacks } from '../../support/stacks.js';
import { until } from '../../support/until.js';
import { chatWith } from '../bot/support.js';
import { cleanUp, emptySite, folder } from '../operations/support.js';

onBothStacks('events', (stack) => {
  const later = cleanUp();

  async function start() {
    const env = await stack.fresh();
    const service = await startService({ env });
    later(service.stop);
    await service.ok('POST', '/subscribers/import', peopleCsv(1));
    const { id } = await service.ok('POST', '/broadcasts', { audience: { leaderId: 'lead' }, content: { text: 'Hi' } });
    await service.reaches(id, 'done');
    return { ...service, id, env: { ...env, VESTNIK_DATA_DIR: service.dir } };
  }

  it('say who wrote them, when and why, and still do after a backup and a restore', async () => {
    const began = Date.now();
    const { app, sandbox, id, env } = await start();
    await chatWith(sandbox, 10_001).send('/stop', /./);
    assert.equal((await runVestnik(['import', '-'], env, 'id,name\nfrom-shell,Anna\n')).code, 0);
    const [cause] = await app.log.read(`broadcast-${id}`, 0, 1);
    await causedBy(app, cause).log.append('lane-other', -1, [
      { id: randomUUID(), event: { type: 'WaitImposed', until: 1 } },
    ]);

    const streams = ['subscriber-u-1', 'subscriber-from-shell', `broadcast-${id}`, 'lane-other'];
    const envelopes = ({ log }) => Promise.all(streams.map(async (stream) => (await log.last(stream)).envelope));
    const written = await envelopes(app);
    assert.ok(written.every(({ recordedAt }) => recordedAt >= began && recordedAt <= Date.now()));
    assert.equal((await app.log.last(`act-${written[1].cause}`))?.event['action'], 'subscribers.imported');
    assert.deepEqual(
      written.map(({ by, cause }) => [by, cause]),
      [
        [{ kind: 'subscriber', id: 'u-1' }, undefined],
        [{ kind: 'key', id: 'operator' }, written[1].cause],
        [{ kind: 'system' }, undefined],
        [{ kind: 'system' }, cause.id],
      ],
    );

    const file = join(folder(later), 'backup.gz');
    assert.equal((await runVestnik(['backup', file], env)).code, 0);
    const copy = await emptySite(later);
    await copy.restore(file);
    assert.deepEqual(await envelopes(copy.app), written);
  });

  it('of an unknown type stop their readers, which name them and give no wrong answer', async () => {
    const { app, api, id } = await start();
    const { revision } = (await app.log.last(`broadcast-${id}`))!;
    await app.log.append(`broadcast-${id}`, revision, [{ id: randomUUID(), event: { type: 'BroadcastBlessed' } }]);

    await until(async () => /BroadcastBlessed/.test(JSON.stringify((await api('GET', '/healthz')).body)));
    assert.equal((await api('GET', '/readyz')).status, 503);
    const [command, query] = await Promise.all([
      api('POST', `/broadcasts/${id}/recall`),
      api('GET', `/broadcasts/${id}`),
    ]);
    assert.deepEqual([command.status, query.status], [503, 503]);
    assert.match(command.body.detail, /BroadcastBlessed/);
  });
});
