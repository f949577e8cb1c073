import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { resetReadModels } from '../../../application/operations/checkpoints.js';
import { eraseSubscriber, runErasures } from '../../../application/people/erasure.js';
import { storedFieldNames } from '../../../application/people/queries.js';
import { joinByTelegram } from '../../../application/people/telegram-people.js';
import { operator } from '../../../domain/access/actor.js';
import { startApp, tempDir } from '../../support/app.js';
import { inBackground } from '../../support/background.js';
import { until } from '../../support/until.js';
import { code, dyingAfter, eachWithApp, operate, person, value, wholeLog } from './support.js';

const anna = {
  id: 'a',
  name: 'Zinaida',
  telegramId: 7770001,
  email: 'zinaida@example.org',
  leaderId: 'lead',
  fields: { city: 'Uryupinsk' },
};
const personal = /zinaida|777000|Uryupinsk/i;

describe('erasure', () => {
  const t = eachWithApp();
  const erase = async () => value(await eraseSubscriber(t.app, operator, 'a'));
  beforeEach(async () => {
    await t.save(anna);
    await t.save({ id: 'a', telegramId: 7770002 });
    await t.app.workingState.put('wizard:a', { text: 'Zinaida' }, undefined, 600_000);
  });

  async function assertGone() {
    const row = await t.get('a');
    assert.equal(row.erased, true);
    assert.doesNotMatch(JSON.stringify([row, (await wholeLog(t.app.log)).map(({ event }) => event)]), personal);
    assert.equal(await t.app.workingState.get('wizard:a'), undefined);
    const { rejected } = await t.import('id,telegram_id,email\na,,\nb,7770001,\n,7770002,\n,,ZINAIDA@example.org');
    assert.deepEqual(
      rejected.map(({ reason, reasonCode }) => /erased person/.test(reason) && /erased/.test(reasonCode)),
      [true, true, true, true],
    );
    assert.deepEqual(await t.all(), []);
  }

  it('leaves nothing personal, and no way back by id or by any former address', async () => {
    await erase();
    await erase();
    await assertGone();
    assert.equal(code(await t.trySave({ telegramId: 7770001 })), 'subscriber-erased');
  });

  it('is for the operator and the person', async () => {
    assert.equal(code(await eraseSubscriber(t.app, person('lead', true), 'a')), 'not-yourself');
    assert.equal(code(await eraseSubscriber(t.app, operator, 'nobody')), 'subscriber-not-found');
  });

  it('lets their own /start bring them back, as someone new', async () => {
    await erase();
    const { person: back, created } = await joinByTelegram(t.app, { telegramId: 7770002, name: 'Z' });
    assert.deepEqual([created, back.id === 'a', back.leaderId], [true, false, null]);
    await erase();
    assert.equal((await t.save({ telegramId: 7770002, funnelStage: 1 })).id, back.id);
  });

  it('leaves a former address with whoever has it now', async () => {
    await t.save({ id: 'b', telegramId: 7770001 });
    await erase();
    assert.equal((await t.save({ telegramId: 7770001, name: 'Boris' })).id, 'b');
  });

  it('suppresses an address that they gain while it runs', async () => {
    let raced = false;
    const append: typeof t.app.log.append = async (stream, ...rest) => {
      if (stream === 'subscriber-a' && !raced) {
        raced = true;
        for (const telegramId of [5, 6]) await t.save({ id: 'a', telegramId });
        await t.save({ id: 'b', telegramId: 5 });
        await t.save({ id: 'b', telegramId: null });
      }
      return t.app.log.append(stream, ...rest);
    };
    await eraseSubscriber({ ...t.app, log: { ...t.app.log, append } }, operator, 'a');
    assert.equal(code(await t.trySave({ telegramId: 5 })), 'subscriber-erased');
  });

  it('gives the same read models when rebuilt without the cut events', async () => {
    await erase();
    const before = [await t.get('a'), await storedFieldNames(t.app)];
    await resetReadModels(t.app);
    await t.save({ id: 'b' });
    assert.deepEqual([await t.get('a'), await storedFieldNames(t.app)], before);
  });

  for (const writes of [1, 3, 4, 5, 6]) {
    it(`is finished by the worker after a crash at write ${writes + 1} of 7`, async () => {
      await assert.rejects(eraseSubscriber(dyingAfter(t.app, writes), operator, 'a'), /crashed/);
      const stop = inBackground((signal) => runErasures(t.app, signal));
      await until(async () => (await t.app.log.last('erasure-all'))?.event.type === 'ErasureFinished').finally(stop);
      await assertGone();
    });
  }

  it('leaves nothing in the SQLite files once the service has stopped', async () => {
    const dir = tempDir();
    const files = () =>
      readdirSync(dir)
        .map((name) => readFileSync(join(dir, name), 'latin1'))
        .join();
    const { app, stop } = await startApp({ dir });
    try {
      await operate(app).save(anna);
      await app.readModels.catchUp();
      assert.ok(personal.test(files()));
      await eraseSubscriber(app, operator, 'a');
    } finally {
      await stop();
    }
    assert.ok(!personal.test(files()));
    rmSync(dir, { recursive: true });
  });
});
