import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { startSandbox } from '../../../adapters/sandbox/sandbox.js';
import { readPace } from '../../../application/broadcasts/ledger-reports.js';
import { inspectGroup } from '../../../application/operations/group-status.js';
import { projectUpTo } from '../../../application/operations/rebuild.js';
import { createApp } from '../../../application/runtime/app.js';
import { openApp } from '../../../bin/modules/container.js';
import { parseSettings } from '../../../bin/settings/settings.js';
import { operator } from '../../../domain/access/actor.js';
import { groups } from '../../../projections/kernel/collection.js';
import { simulate } from '../../simulation/world.js';
import { peopleCsv } from '../../support/api.js';
import { startProjector } from '../../support/app.js';
import { reservePort } from '../../support/ports.js';
import { runVestnik, serveVestnik } from '../../support/process.js';
import { environmentFor } from '../../support/service.js';
import { onBothStacks } from '../../support/stacks.js';
import { until } from '../../support/until.js';
import { cleanUp, folder, restoredSite, rowsOf } from './support.js';

describe('the groups of read models', () => {
  const later = cleanUp();

  for (const [trouble, code, misbehave] of [
    ['fails', 'fault', () => Promise.reject(new Error('a bug'))],
    ['hangs', 'behind', () => new Promise(() => {})],
  ] as const) {
    it(`go on sending while reporting ${trouble}, and only its readers are refused`, () =>
      simulate(async (world) => {
        const { app, stores, errors } = world;
        const { getVersioned } = stores.documents;
        stores.documents.getVersioned = (collection, ...rest) =>
          collection.group === 'reporting' ? (misbehave() as never) : getVersioned(collection, ...rest);
        world.startNode();
        await world.addPeople(20);
        const id = await world.broadcast();
        await world.afterSends(20);
        await assert.rejects(readPace(app, operator, id), /its reporting group is behind/);
        const found = await Promise.all(groups.map((group) => inspectGroup(app, group, 1000)));
        assert.deepEqual(
          found.map((each) => each?.code),
          [undefined, code, undefined],
        );
        assert.deepEqual(
          errors.splice(0).filter((error) => !error.includes('a bug')),
          [],
        );
      }));
  }

  it('are rebuilt after an upgrade only where a projection has changed, and only those make anyone wait', async () => {
    const { app } = await restoredSite(later);
    await projectUpTo(app, await app.log.head());
    const epochs = () => Promise.all(groups.map(async (group) => (await app.documents.checkpoint(group))?.epoch));
    const [rows, before] = [await rowsOf(app), await epochs()];
    const projections = app.projections.map((each) => ({
      ...each,
      version: each.version.replace(/^paces-/, 'paces-9'),
    }));
    const upgraded = createApp({ ...app, log: app.storedLog, projections });
    await upgraded.readModels.catchUp(0);
    await assert.rejects(upgraded.readModels.catchUpOn('reporting', 0), /behind/);

    later(startProjector(upgraded));
    await upgraded.readModels.catchUpPatiently();
    assert.deepEqual(
      (await epochs()).map((epoch, place) => epoch === before[place]),
      [true, false, true],
    );
    assert.deepEqual(await rowsOf(app), rows);
  });
});

onBothStacks('an unknown event in a deal’s stream', ({ fresh }) => {
  const later = cleanUp();

  it('stops only the groups that read it, and is named by a process that does not project', async () => {
    const sandbox = await startSandbox({ port: await reservePort() });
    later(() => sandbox.close());
    const env = { ...environmentFor(sandbox, folder(later)), ...(await fresh()) };
    const { app, close } = await openApp(parseSettings({ ...env, VESTNIK_LOG_LEVEL: 'silent' }));
    later(close);
    const [api, worker] = await Promise.all(
      ['api', 'sender,projector'].map((roles) => serveVestnik(env, ['--roles', roles])),
    );
    later(() => Promise.all([api.stop(), worker.stop()]));
    await app.storedLog.append('chat-1', -1, [{ id: randomUUID(), event: { type: 'ChatRenamed' } }]);

    await api.ok('POST', '/subscribers/import', peopleCsv(3));
    const { id } = await api.ok('POST', '/broadcasts', { audience: { leaderId: 'lead' }, content: { text: 'Hello' } });
    await api.reaches(id, 'done');
    const { checks } = await until(async () => {
      const health = await api.ok('GET', '/healthz');
      return health.ready && /ChatRenamed/.test(health.checks.dealsReadModels.detail) && health;
    });
    assert.deepEqual(checks.readModels, { ok: true });
    const [metrics, doctor] = await Promise.all([api.ok('GET', '/metrics'), runVestnik(['doctor'], env)]);
    assert.match(metrics, /^vestnik_read_models_up{group="sending"} 1$/m);
    assert.match(metrics, /^vestnik_read_models_trouble{group="deals",cause="unknown-event",event="ChatRenamed"} 1$/m);
    assert.match(doctor.stdout, /PROBLEM +Lag: the deals read models have stopped: .*ChatRenamed/);
    assert.match(await worker.ok('GET', '/metrics'), /^vestnik_events_projected_total [1-9]/m);
  });
});
