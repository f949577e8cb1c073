import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resetReadModels } from '../../../application/operations/checkpoints.js';
import { rebuild } from '../../../application/operations/rebuild.js';
import { eraseSubscriber } from '../../../application/people/erasure.js';
import { operator } from '../../../domain/access/actor.js';
import { ledger } from '../../../projections/delivery/ledger.js';
import { subscribers } from '../../../projections/people/subscribers.js';
import { simulate } from '../../simulation/world.js';
import { startProjector } from '../../support/app.js';
import { runVestnik } from '../../support/process.js';
import { cleanUp, emptySite, eventsOf, fixture, restoredSite, rowsOf } from './support.js';

describe('the read models', () => {
  const later = cleanUp();

  function projecting(app) {
    const stop = startProjector(app);
    later(stop);
    return stop;
  }

  it('come out the same from `rebuild`, which appends nothing and outruns the lease of a dead projector', async () => {
    const { app, env } = await restoredSite(later);
    const [rows, head, before] = [await rowsOf(app), await app.log.head(), await app.documents.checkpoint()];
    await app.leases.acquire('projector', 'dead', 600_000, '');
    const { code, stdout } = await runVestnik(['rebuild'], env);
    assert.equal(code, 0);
    assert.match(stdout, new RegExp(`from ${(await eventsOf(app)).length} events in .* s: \\d+ events a second`));
    assert.notEqual((await app.documents.checkpoint())?.epoch, before?.epoch);
    assert.deepEqual([await rowsOf(app), await app.log.head()], [rows, head]);
  });

  it('are built again by an idle projector within a second of a reset', () =>
    simulate(async (world) => {
      world.startNode();
      await world.addPeople(3);
      await world.clock.sleep(60_000);
      await resetReadModels(world.app);
      await world.app.readModels.catchUp(1000);
      assert.equal(await world.app.documents.count(subscribers, []), 3);
    }));

  it('rebuild themselves when a projection has changed', async () => {
    const { app } = await restoredSite(later);
    const [rows, current] = [await rowsOf(app), (await app.documents.checkpoint())!];
    await app.documents.reset({ ...current, source: current.source.replace(/subscribers-\d+/, 'subscribers-0') });
    projecting(app);
    await app.readModels.catchUpPatiently();
    assert.deepEqual(await rowsOf(app), rows);
  });

  it("never hold an erased person's events again, though EventStoreDB still shows them", async () => {
    const { app } = await restoredSite(later, 'EventStoreDB');
    const stop = projecting(app);
    await eraseSubscriber(app, operator, 'u-1');
    await stop();
    const rows = await rowsOf(app);

    let [shown, written] = ['', ''];
    async function* subscribe(after, signal) {
      for await (const batch of app.log.subscribe(after, signal)) {
        shown += JSON.stringify(batch);
        yield* batch.map((event) => [event]);
      }
    }
    const write = (batch) => ((written += JSON.stringify(batch.puts)), app.documents.write(batch));
    const watched = { ...app, log: { ...app.log, subscribe }, documents: { ...app.documents, write } };
    await rebuild(watched);
    await resetReadModels(app);
    projecting(watched);
    await app.readModels.catchUpPatiently();
    assert.match(shown, /Анна/);
    assert.match(written, /Person 5/);
    assert.doesNotMatch(written, /Анна|Казань/);
    assert.deepEqual(await rowsOf(app), rows);
  });

  for (const [collection, purpose] of [
    [ledger, 'who was missed'],
    [subscribers, 'who still consents'],
  ] as const) {
    it(`skip and repeat nobody when they are dropped as the sender asks ${purpose}`, () =>
      simulate(async (world) => {
        const { documents } = world.stores;
        const { getMany } = documents;
        let dropped = false;
        documents.getMany = async (asked, ids) => {
          if (!dropped && asked === collection && (await getMany(asked, ids)).size > 0) {
            dropped = true;
            await resetReadModels(world.app);
          }
          return getMany(asked, ids);
        };
        world.startNode();
        await world.addPeople(20);
        const { stats } = await world.reaches(await world.broadcast(), 'done');
        assert.deepEqual([dropped, stats.sent, world.provider.received().length], [true, 20, 20]);
      }));
  }
});

describe('data of a newer format', () => {
  const later = cleanUp();

  it('is refused by the service and every command, and left as it is', async () => {
    const { app, env, dir, append } = await emptySite(later);
    await append('installation-vestnik', { type: 'InstallationCreated', secret: 'secret', format: 99 });
    const head = await app.log.head();
    writeFileSync(join(dir, 'people.csv'), 'telegram_id\n5\n');
    const commands = [
      ['serve'],
      ['token'],
      ['export'],
      ['import', 'people.csv'],
      ['import', 'people.csv', '--dry-run'],
    ];
    for (const args of [...commands, ['backup', 'b.gz'], ['restore', fixture], ['rebuild'], ['verify'], ['doctor']]) {
      const { code, stdout, stderr } = await runVestnik(args, env);
      assert.equal(code, 1, args.join(' '));
      assert.match(
        stdout + stderr,
        /has format 99, and this Vestnik reads up to \d+\. Upgrade Vestnik/,
        args.join(' '),
      );
    }
    assert.equal(await app.log.head(), head);
  });
});
