import fc from 'fast-check';
import assert from 'node:assert/strict';
import { recallBroadcast } from '../../../application/broadcasts/amend.js';
import { storeAsset } from '../../../application/content/assets.js';
import { copyOf } from '../../../application/content/links/copy.js';
import { answer, markConversation } from '../../../application/conversations/commands.js';
import { receiveReply } from '../../../application/conversations/receive.js';
import { engage } from '../../../application/engagement/copies.js';
import { sendMessage } from '../../../application/messages/commands.js';
import { project } from '../../../application/operations/fold.js';
import { patchPolicy } from '../../../application/policy/policy.js';
import type { RecordedEvent } from '../../../application/ports/event-log.js';
import { actingAs, type App, createApp } from '../../../application/runtime/app.js';
import { once } from '../../../application/runtime/idempotency.js';
import { addEndpoint } from '../../../application/webhooks/commands.js';
import { replayUndelivered } from '../../../application/webhooks/replay.js';
import { runWebhooks } from '../../../bin/modules/webhooks.js';
import { operator } from '../../../domain/access/actor.js';
import { click, open } from '../../../domain/engagement/engagement.js';
import { parseStream } from '../../../domain/kernel/aggregate.js';
import { ok } from '../../../domain/kernel/result.js';
import { dayMs } from '../../../domain/kernel/wall-clock.js';
import { jobs } from '../../../projections/delivery/jobs.js';
import { ledger } from '../../../projections/delivery/ledger.js';
import { groups } from '../../../projections/kernel/collection.js';
import { projectionsOf } from '../../../projections/kernel/projection.js';
import { subscribers } from '../../../projections/people/subscribers.js';
import { epoch } from '../../simulation/clock.js';
import { lostReply } from '../../simulation/provider.js';
import { memoryDocuments, memoryLeases, memoryLog } from '../../simulation/stores.js';
import { addressOf, simulate, value, type World } from '../../simulation/world.js';
import { startProjector } from '../../support/app.js';
import { inBackground } from '../../support/background.js';
import { eventsOf } from '../operations/support.js';
import { days, expireOld, figuresOf } from './support.js';

const every = { where: [], orderBy: 'id', limit: 10_000 };
const deleted = ['delivery', 'engagement', 'message', 'reply', 'request', 'asset'];
const detailIn = (events: RecordedEvent[]) =>
  events.filter(({ stream }) => deleted.includes(parseStream(stream).prefix));

function startWebhooks(app: App) {
  return inBackground((signal) => runWebhooks(app, signal, async () => ({ status: 200 })));
}

/** A little of everything that expires. Gives the broadcasts' ids. */
async function live(world: World) {
  const { app, provider } = world;
  const asOperator = actingAs(app, operator);
  const settled = () =>
    world.until(async () => {
      await app.readModels.catchUpPatiently();
      return (await app.documents.find(jobs, every)).every(({ queuedOn }) => queuedOn === null);
    });
  value(await patchPolicy(app, operator, { replies: 'leader' }));
  value(
    await addEndpoint(app, operator, 'crm', { url: 'http://crm.invalid', events: ['delivery.failed'], active: true }),
  );
  await world.save('lead', { role: 'leader', telegramId: 9000 });
  await world.addPeople(5);
  const troubles = [lostReply, { kind: 'rejected', reason: { code: 'telegram-refused' } } as const];
  provider.trouble = ({ address }) => (address === addressOf('u-2') ? troubles.shift() : undefined);
  const ids = [await world.broadcast()];
  await settled();
  world.setClockBack(-dayMs);
  ids.push(await world.broadcast());
  const file = value(await storeAsset(asOperator, operator, Buffer.from('An invoice'), 'invoice'));
  const content = { media: [{ type: 'document', assetId: file.id }] };
  const request = { channel: 'telegram', subscriberId: 'u-1', content };
  value(
    await once(app, { scope: 's', key: 'k', body: '' }, (id) =>
      sendMessage(asOperator, operator, id, request as never).then(() => ok(id)),
    ),
  );
  await settled();
  const { sign } = await app.installation();
  for (const { job, order, target } of (await app.documents.find(ledger, every)).filter(
    ({ target }) => target.id < 'u-3',
  )) {
    await engage(app, copyOf(sign, job, order, target.id), (state, happening) => open(state, happening, false));
    await engage(app, copyOf(sign, job, order, target.id), (state, happening) => click(state, happening, 'a', false));
  }
  const writer = (await app.documents.get(subscribers, 'u-3'))!;
  await receiveReply(app, writer, { sender: 'default', messageId: 1, content: { text: 'A question' } });
  value(await answer(asOperator, operator, 'answer', 'u-3', { text: 'An answer' }));
  value(await markConversation(asOperator, operator, 'u-3', 'close'));
  value(await recallBroadcast(app, operator, ids[1]));
  await settled();
  await world.clock.sleep(2000);
  value(await replayUndelivered(asOperator, operator, 'crm'));
  return ids;
}

/** What a store that really deletes would hold. */
async function surviving(app: App) {
  const events = await eventsOf(app);
  const stands = async ({ stream, revision, id }: RecordedEvent) =>
    (await app.log.read(stream, revision, 1))[0]?.id === id;
  const standing = await Promise.all(events.map(stands));
  return events.filter((_, place) => standing[place]);
}

async function rowsFrom(app: App, events: RecordedEvent[], batchSize: number) {
  const rows = memoryDocuments();
  for (const group of groups) {
    await rows.reset({ source: '', epoch: group, position: '' }, group);
    for (let from = 0; from < events.length; from += batchSize) {
      const fold = { projections: projectionsOf(app.projections, group), rows };
      await project(fold, (await rows.checkpoint(group))!, events.slice(from, from + batchSize));
    }
  }
  return rows.dump();
}

describe('a round of retention', () => {
  /** Plays the history and one round, and keeps the log as it stood after each of the round's writes. */
  const withRound = (
    check: (world: World, ids: string[], figures: unknown, steps: RecordedEvent[][]) => Promise<void>,
  ) =>
    simulate(async (world) => {
      const node = world.startNode();
      const stopWebhooks = startWebhooks(node.app);
      const ids = await live(world);
      const { app } = world;
      const figures = await figuresOf(app, ids, epoch);
      const steps: RecordedEvent[][] = [];
      let turn: Promise<unknown> = Promise.resolve();
      const noting =
        (write: (...args: never[]) => Promise<unknown>) =>
        (...args: never[]) =>
          (turn = turn.then(async () => {
            const result = await write(...args);
            steps.push(await surviving(app));
            return result;
          }));
      await expireOld({
        ...app,
        log: { ...app.log, append: noting(app.log.append), discard: noting(app.log.discard) },
      } as App);
      await stopWebhooks();
      assert.deepEqual(await figuresOf(app, ids, epoch), figures);
      await node.stop();
      assert.deepEqual(world.errors, []);
      await check(world, ids, figures, steps);
    }, 3);

  it('keeps every figure if it dies after any write and the read models are lost too, and is then finished', () =>
    withRound(async (world, ids, figures, steps) => {
      const prefixes = new Set(detailIn(steps[0]).map(({ stream }) => parseStream(stream).prefix));
      assert.deepEqual([...prefixes].sort(), deleted.toSorted());
      for (const [step, events] of steps.entries()) {
        const { clock } = world;
        const log = memoryLog(clock);
        for (const { stream, ...event } of events)
          await log.append(stream, (await log.last(stream))?.revision ?? -1, [event]);
        const app = createApp({ ...world.app, log, documents: memoryDocuments(), leases: memoryLeases(clock) });
        const [stopProjector, stopWebhooks] = [startProjector(app), startWebhooks(app)];
        assert.deepEqual(await figuresOf(app, ids, epoch), figures, `after write ${step}`);
        await expireOld(app, days + 2);
        assert.deepEqual(await figuresOf(app, ids, epoch), figures, `resumed after write ${step}`);
        const left = await surviving(app);
        assert.deepEqual(detailIn(left), [], `resumed after write ${step}`);
        assert.ok(!left.some(({ event }) => event.type === 'WebhooksQueued'));
        await stopWebhooks();
        await stopProjector();
      }
    }));

  it('gives the same rows to a rebuild that it overtakes at any event', () =>
    withRound(async ({ app, stores }) => {
      const [all, left, rows] = [await eventsOf(app), await surviving(app), stores.documents.dump()];
      const gone = ['ledger', 'chunks', 'messages', 'conversations', 'conversationEntries', 'webhooks', 'assets'];
      assert.deepEqual(
        gone.filter((name) => name in rows),
        [],
      );
      const overtaken = async (place: number, batchSize: number) => {
        const met = [...all.slice(0, place), ...left.filter(({ position }) => position >= all[place].position)];
        assert.deepEqual(await rowsFrom(app, met, batchSize), rows);
      };
      const property = fc.asyncProperty(fc.nat(all.length - 1), fc.constantFrom(1, 7, 1000), overtaken);
      await fc.assert(property, { numRuns: 60, examples: [[0, 1000]] });
    }));
});
