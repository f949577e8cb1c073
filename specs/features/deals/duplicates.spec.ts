import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { openDesk } from '../../../application/deals/desk.js';
import { receiveAll } from '../../../application/deals/intake.js';
import { resetReadModels } from '../../../application/operations/checkpoints.js';
import { chats } from '../../../projections/deals/deal-chats.js';
import { tempDir } from '../../support/app.js';
import { until } from '../../support/until.js';
import { anna, dealsForEachTest, members, range, requested } from './fixture.js';

const recordOf = (event) => ({
  origin: { kind: 'document-requested', topic: 't' },
  key: null,
  value: Buffer.from(JSON.stringify(event)),
  headers: [],
});

/** A desk of its own knows nothing, like a process that has just started. */
const coldly = async (app, events) =>
  (await receiveAll(openDesk(app), events.map(recordOf))).map((receipt) => receipt.value ?? receipt);

describe('a MessageId that was handled', () => {
  const start = dealsForEachTest();

  it('makes one card when it comes to two processes at once', async () => {
    const one = await start();
    const two = await start({ dir: one.dir });
    const event = requested(await one.newDeal());
    const outcomes = await Promise.all(range(20).map((n) => (n % 2 ? one : two).request(event)));
    assert.deepEqual(outcomes.sort(), ['applied', ...Array(19).fill('skipped-duplicate')]);
    assert.equal((await two.feed(event.DealId)).length, 1);
  });

  it('is a duplicate after a restart, and while the read models are rebuilt', async () => {
    const dir = tempDir();
    const first = await start({ dir });
    const event = requested(await first.newDeal());
    await first.request(event);
    await first.stop();
    const second = await start({ dir });
    assert.equal(await second.request(event), 'skipped-duplicate');
    await resetReadModels(second.app);
    assert.deepEqual(await coldly(second.app, [event]), ['skipped-duplicate']);
    await second.stop();
    rmSync(dir, { recursive: true });
  });

  it('is a duplicate within a run of requests that share an append, which keep their order', async () => {
    const deals = await start();
    const DealId = await deals.newDeal();
    const events = range(60).map(() => requested(DealId));
    const outcomes = await coldly(deals.app, [events[0], ...events, events[30]]);
    assert.deepEqual(outcomes, ['applied', 'skipped-duplicate', ...Array(59).fill('applied'), 'skipped-duplicate']);
    assert.deepEqual(
      (await deals.feed(DealId)).map(({ seq, sourceEventId }) => [seq, sourceEventId]),
      events.map(({ MessageId }, place) => [place + 1, MessageId]),
    );
  });

  it('is a duplicate under another deal too', async () => {
    const deals = await start();
    const [event, DealId] = [requested(await deals.newDeal()), await deals.newDeal()];
    const moved = { ...event, DealId };
    assert.deepEqual(await coldly(deals.app, [event, moved]), ['applied', 'skipped-duplicate']);
    await deals.app.readModels.catchUpOn('deals');
    assert.deepEqual(await coldly(deals.app, [moved]), ['skipped-duplicate']);
  });

  it('makes one card when two processes get it at once, each for another deal', async () => {
    const one = await start();
    const two = await start({ dir: one.dir });
    const [first, second] = [await one.newDeal(), await one.newDeal()];
    for (const event of range(10).map(() => requested(first))) {
      const outcomes = await Promise.all([one.request(event), two.request({ ...event, DealId: second })]);
      assert.deepEqual(outcomes.sort(), ['applied', 'skipped-duplicate']);
    }
    assert.equal((await one.feed(first)).length + (await one.feed(second)).length, 10);
  });

  it('is free for another deal once it is a dead letter, even before the read models know', async () => {
    const deals = await start({ env: { VESTNIK_PARK_LIMIT_SECONDS: '0.1' } });
    const { app } = deals;
    const [event, DealId] = [requested(randomUUID()), await deals.newDeal()];
    await deals.request(event);
    const { id } = await until(async () => (await deals.letters())[0]);
    const held = async (_, [key]) => new Map([[key, { id: key, dealIds: [event.DealId], timesFreed: 0 }]]);
    const behind = { ...app.documents, getMany: held };
    assert.deepEqual(await coldly({ ...app, documents: behind }, [{ ...event, DealId }]), ['applied']);
    assert.equal((await deals.ok('POST', `/crm/dead-letters/${id}/replay`)).outcome, 'skipped-duplicate');
  });

  it('is not one whose card a failure kept out of the chat', async () => {
    const { app, newDeal } = await start();
    const events = [requested(await newDeal())];
    const append = (stream, ...rest) =>
      stream.startsWith('chat-') ? Promise.reject(new Error('down')) : app.log.append(stream, ...rest);
    assert.ok((await coldly({ ...app, log: { ...app.log, append } }, events))[0] instanceof Error);
    assert.deepEqual(await coldly(app, events), ['applied']);
  });

  it('is a duplicate when a batch of rows was written only in part', async () => {
    const { app, newDeal } = await start();
    const dealId = await newDeal();
    await app.readModels.catchUpOn('deals');
    const checkpoint = await app.documents.checkpoint('deals');
    const events = range(450).map(() => requested(dealId));
    await coldly(app, events);
    await app.readModels.catchUpOn('deals');
    const torn = { ...app.documents, checkpoint: async () => checkpoint, getMany: async () => new Map() };
    assert.equal((await torn.get(chats, dealId)).seq, 450);
    const outcomes = await coldly({ ...app, documents: torn }, [events[0], events[449], requested(dealId)]);
    assert.deepEqual(outcomes, ['skipped-duplicate', 'skipped-duplicate', 'applied']);
  });

  it('is a duplicate when the read models are reset in the middle of the look-up', async () => {
    const { app, newDeal } = await start();
    const events = [requested(await newDeal())];
    await coldly(app, events);
    await app.readModels.catchUpOn('deals');
    let epoch = 0;
    const checkpoint = async () => ({ ...(await app.documents.checkpoint('deals')), epoch: String(epoch++) });
    const documents = { ...app.documents, checkpoint, getMany: async () => new Map() };
    assert.deepEqual(await coldly({ ...app, documents }, [requested(events[0].DealId)]), ['applied']);
    await app.readModels.catchUpOn('deals');
    assert.deepEqual(await coldly({ ...app, documents }, events), ['skipped-duplicate']);
  });

  it('is found without reading a long chat', async () => {
    const { app, newDeal } = await start();
    const dealId = await newDeal();
    const events = range(500).map(() => requested(dealId));
    await coldly(app, events);
    await app.readModels.catchUpOn('deals');
    let eventsRead = 0;
    const read = async (...args) => {
      const page = await app.log.read(...args);
      eventsRead += page.length;
      return page;
    };
    const outcomes = await coldly({ ...app, log: { ...app.log, read } }, [events[0], requested(dealId)]);
    assert.deepEqual([outcomes, eventsRead], [['skipped-duplicate', 'applied'], 1]);
  });

  it('makes one card when an append landed but its answer was lost', async () => {
    const deals = await start();
    const { app } = deals;
    const events = [requested(await deals.newDeal())];
    const append = async (stream, ...rest) => {
      const appended = await app.log.append(stream, ...rest);
      if (stream.startsWith('chat-')) throw new Error('timed out');
      return appended;
    };
    assert.ok((await coldly({ ...app, log: { ...app.log, append } }, events))[0] instanceof Error);
    assert.deepEqual(await coldly(app, events), ['skipped-duplicate']);
  });

  it('is a duplicate while it is parked, and after it is posted', async () => {
    const deals = await start();
    const event = requested(randomUUID());
    assert.deepEqual([await deals.request(event), await deals.request(event)], ['parked', 'skipped-duplicate']);
    await deals.create(members(event.DealId, [anna]));
    assert.equal(await deals.request(event), 'skipped-duplicate');
    assert.equal((await deals.feed(event.DealId)).length, 1);
  });
});
