import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isOurs } from '../../../application/operations/catalogue.js';
import { saveSubscriber } from '../../../application/people/commands.js';
import { eraseSubscriber } from '../../../application/people/erasure.js';
import { operator } from '../../../domain/access/actor.js';
import { startProjector } from '../../support/app.js';
import { runVestnik } from '../../support/process.js';
import { cleanUp, emptySite, eventsOf, folder, linesIn, restoredSite, rowsOf, textOf } from './support.js';

describe('a backup', () => {
  const later = cleanUp();
  const anna = /Анна|Казань|"telegramId":10001/;

  async function assertAnnaIsErasedIn(file: string) {
    assert.doesNotMatch(textOf(file), anna);
    const copy = await emptySite(later);
    await copy.restore(file);
    assert.deepEqual(await copy.problems(), []);
    const again = await saveSubscriber(copy.app, operator, { telegramId: 10_001 });
    assert.equal(!again.ok && again.refusal.code, 'subscriber-erased');
  }

  it('moves an installation from SQLite to EventStoreDB and back, in the same order', async () => {
    const [first, second, third] = [
      await restoredSite(later),
      await emptySite(later, 'EventStoreDB'),
      await emptySite(later),
    ];
    const file = join(folder(later), 'backup.gz');
    for (const [from, to] of [
      [first, second],
      [second, third],
    ]) {
      const written = await runVestnik(['backup', file], from.env);
      assert.match(written.stdout, /^Backed up 92 events/, written.stderr);
      assert.match(written.stderr, /Writing: \d+/);
      assert.equal((await runVestnik(['restore', file], to.env)).code, 0);
      assert.deepEqual(await rowsOf(to.app), await rowsOf(first.app));
    }
    const data = async ({ app }) =>
      (await eventsOf(app))
        .filter(({ event }) => !event.type.startsWith('Restore'))
        .map(({ position, ...rest }) => (assert.ok(position), rest));
    assert.deepEqual(await data(second), await data(first));
    assert.deepEqual(await data(third), await data(first));
    assert.equal(statSync(file).mode & 0o777, 0o600);
    assert.deepEqual(readdirSync(join(file, '..')), ['backup.gz']);
  });

  for (const log of ['SQLite', 'EventStoreDB'] as const) {
    it(`of ${log} leaves out an erased person`, async () => {
      const site = await restoredSite(later, log);
      assert.match(textOf(await site.backUp()), anna);
      later(startProjector(site.app));
      await eraseSubscriber(site.app, operator, 'u-1');
      await assertAnnaIsErasedIn(await site.backUp());
    });

    it(`of ${log} ends at the head that it began with, yet leaves out someone erased while it ran`, async () => {
      const site = await restoredSite(later, log);
      later(startProjector(site.app));
      let interfered = false;
      async function* subscribe(after, signal) {
        for await (const batch of site.app.storedLog.subscribe(after, signal)) {
          yield batch.slice(0, 1);
          if (!interfered) {
            interfered = true;
            await saveSubscriber(site.app, operator, { id: 'latecomer' });
            await eraseSubscriber(site.app, operator, 'u-1');
          }
          if (batch.length > 1) yield batch.slice(1);
        }
      }
      const file = await site.backUp({ ...site.app, storedLog: { ...site.app.storedLog, subscribe } });
      assert.doesNotMatch(textOf(file), /latecomer/);
      await assertAnnaIsErasedIn(file);
    });
  }

  it('leaves out someone whose erasure was only requested', async () => {
    const site = await restoredSite(later);
    await site.append('erasure-all', { type: 'ErasureRequested', subscriberId: 'u-1', at: 1 });
    await assertAnnaIsErasedIn(await site.backUp());
  });

  it("leaves out other applications' streams, which do not keep a restore out either", async () => {
    const site = await emptySite(later, 'EventStoreDB');
    await site.append('order-1', { type: 'OrderPlaced' });
    await site.restore();
    assert.ok(linesIn(await site.backUp()).every(({ stream }) => stream !== 'order-1'));
    assert.deepEqual(await site.problems(), []);
  });

  it("knows every aggregate's streams, or it would leave those out too", async () => {
    const domain = new URL('../../../domain/', import.meta.url);
    const files = readdirSync(domain, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
    const modules = await Promise.all(files.map((name) => import(new URL(name, domain).href)));
    const prefixes = modules.flatMap((exported) => Object.values(exported).flatMap((value) => value?.prefix ?? []));
    assert.ok(prefixes.includes('subscriber'));
    assert.deepEqual(
      prefixes.filter((prefix) => !isOurs(`${prefix}-1`)),
      [],
      'add them to application/operations/catalogue.ts',
    );
  });

  it('fails sooner than write a file that would not restore', async () => {
    const site = await restoredSite(later);
    await site.app.log.truncate('subscriber-u-1', 1);
    await assert.rejects(site.backUp(), /subscriber-u-1: revision 1 stands where 0 should/);
    assert.deepEqual(
      readdirSync(site.dir).filter((name) => !name.includes('.sqlite')),
      [],
    );
  });

  it('refuses an empty store, and a file that is something else', async () => {
    const { env, dir, app } = await emptySite(later);
    const empty = await runVestnik(['backup', 'backup.gz'], env);
    assert.deepEqual([empty.code, existsSync(join(dir, 'backup.gz')), await app.log.head()], [1, false, '']);
    assert.match(empty.stderr, /nothing to back up/);

    writeFileSync(join(dir, 'people.csv'), 'id\n');
    assert.equal((await runVestnik(['backup', 'people.csv'], env)).code, 2);
    assert.equal(readFileSync(join(dir, 'people.csv'), 'utf8'), 'id\n');
  });
});
