import assert from 'node:assert/strict';
import { listReactors, resumeReactor, runReactor } from '../../../application/operations/reactors.js';
import { rebuild } from '../../../application/operations/rebuild.js';
import { saveSubscriber } from '../../../application/people/commands.js';
import { eraseSubscriber } from '../../../application/people/erasure.js';
import type { App } from '../../../application/runtime/app.js';
import type { Reactor } from '../../../application/runtime/reactor.js';
import { operator } from '../../../domain/access/actor.js';
import { simulate, value } from '../../simulation/world.js';
import { startProjector } from '../../support/app.js';
import { inBackground } from '../../support/background.js';
import { runVestnik } from '../../support/process.js';
import { startService } from '../../support/service.js';
import { until } from '../../support/until.js';
import { cleanUp, emptySite, restoredSite } from './support.js';

/** A reactor that notes who joins, and a way to run it until it is stopped. */
function greeter(react: (id: string) => unknown = () => {}) {
  const greeted: string[] = [];
  const reactor: Reactor = {
    name: 'greeter',
    reactsTo: { subscriber: ['SubscriberJoined'] },
    async react(_, { stream }) {
      await react(stream);
      greeted.push(stream.slice('subscriber-'.length));
    },
  };
  function run(app: App) {
    return inBackground((signal) => runReactor(app, reactor, signal));
  }
  return { greeted, run };
}

const statesOf = async (app: App) => value(await listReactors(app, operator, { limit: 10 })).items;

describe('a reactor', () => {
  const later = cleanUp();

  it('starts at the head, goes on from its place after a restart, and does nothing for a rebuild', () =>
    simulate(async ({ app, clock, startNode, addPeople }) => {
      const { greeted, run } = greeter();
      startNode();
      await addPeople(1);
      const stop = run(app);
      await clock.sleep(1000);
      await addPeople(2, 2);
      await clock.sleep(1000);
      await stop();
      await addPeople(3, 3);
      run(app);
      await rebuild(app);
      await clock.sleep(5000);
      assert.deepEqual(greeted, ['u-2', 'u-3']);
    }));

  it('stays at an event that it fails on, and says why', () =>
    simulate(async ({ app, clock, startNode, addPeople }) => {
      let broken = true;
      const { greeted, run } = greeter((stream) => assert.ok(!broken || !stream.endsWith('u-1'), 'no greeting'));
      startNode();
      run({ ...app, logger: { ...app.logger, error() {} } });
      await clock.sleep(1000);
      await addPeople(2);
      await clock.sleep(5000);
      const [{ state, detail }] = await statesOf(app);
      assert.deepEqual([greeted, state, detail], [[], 'stopped', 'it failed: no greeting']);
      broken = false;
      await clock.sleep(5000);
      assert.deepEqual([greeted, (await statesOf(app))[0].state], [['u-1', 'u-2'], 'following']);
    }));

  it('skips nothing when an erasure has cut the event that was its place', () =>
    simulate(async ({ app, clock, startNode, addPeople }) => {
      const { greeted, run } = greeter();
      startNode();
      const stop = run(app);
      await clock.sleep(1000);
      await saveSubscriber(app, operator, { id: 'gone' });
      await clock.sleep(1000);
      await stop();
      await addPeople(1);
      await eraseSubscriber(app, operator, 'gone');
      run(app);
      await clock.sleep(1000);
      assert.equal(greeted.at(-1), 'u-1');
    }));

  it('is held by a restore into another kind of log, and then goes on from its place in the backup', async () => {
    const { greeted, run } = greeter();
    const old = await restoredSite(later);
    later(startProjector(old.app));
    const stop = run(old.app);
    await until(async () => (await statesOf(old.app)).length > 0);
    await saveSubscriber(old.app, operator, { id: 'before' });
    await until(() => greeted.length > 0);
    await stop();
    await saveSubscriber(old.app, operator, { id: 'missed' });

    const site = await emptySite(later, 'EventStoreDB');
    assert.ok((await site.restore(await old.backUp())).includes('greeter'));
    later(startProjector(site.app));
    let looks = 0;
    const last = (stream) => ((looks += Number(stream === 'reactor-greeter')), site.app.log.last(stream));
    later(run({ ...site.app, log: { ...site.app.log, last } }));
    await until(() => looks > 1);
    assert.deepEqual([greeted, (await statesOf(site.app))[0].state], [['before'], 'held']);
    value(await resumeReactor(site.app, operator, 'greeter'));
    await until(() => greeted.length > 1);
    assert.deepEqual(greeted, ['before', 'missed']);
  });

  it('is resumed by the request that `restore` and `doctor` print', async () => {
    const [old, site] = [await emptySite(later), await emptySite(later)];
    const first = await startService({ dir: old.dir });
    const noticesAt = async ({ ok }) =>
      (await ok('GET', '/reactors')).items.find(({ name }) => name === 'telegram-notices');
    await until(() => noticesAt(first)).finally(first.stop);
    const printed = /POST \/api\/v1(\/reactors\/telegram-notices\/resume)/;
    const [, path] = printed.exec((await runVestnik(['restore', await old.backUp()], site.env)).stdout)!;
    assert.match((await runVestnik(['doctor'], site.env)).stdout, printed);
    const { ok, api, stop } = await startService({ dir: site.dir });
    later(stop);
    assert.equal((await api('POST', '/reactors/no-such/resume')).status, 404);
    await ok('POST', path);
    await until(async () => (await noticesAt({ ok })).state === 'following');
  });
});
