import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cancelBroadcast, pauseBroadcast, resumeBroadcast } from '../../application/broadcasts/commands.js';
import { retryFailedRecipients } from '../../application/broadcasts/recipients.js';
import { resetReadModels } from '../../application/projector.js';
import { setConsent } from '../../application/subscribers/commands.js';
import { operator } from '../../domain/actor.js';
import { maxDoubts, maxForgiven } from '../../domain/attempt.js';
import { badGateway, blocked, flood, lostReply, refused } from '../simulation/provider.js';
import { addressOf, simulate, type World } from '../simulation/world.js';

const troubles = { lostReply, badGateway, refused, blocked, flood: flood() };
const people = 40;

const step = fc.record({
  afterMs: fc.oneof(fc.nat(300), fc.nat(12_000)),
  action: fc.constantFrom(
    ...(['crash', 'crash', 'restart', 'freeze', 'logDown', 'documentsDown', 'loseAppendReply', 'rebuild'] as const),
    ...(['pause', 'resume', 'cancel', 'retryFailed', 'join', 'withdraw', 'leave'] as const),
  ),
  amount: fc.integer({ min: 1, max: people }),
});

const history = fc.record({
  onUnknown: fc.constantFrom('resend' as const, 'hold' as const),
  chunkSize: fc.integer({ min: 1, max: 12 }),
  steps: fc.array(step, { maxLength: 10, size: 'max' }),
  /** What befalls the provider's first requests, in turn. */
  answers: fc.array(fc.option(fc.constantFrom(...Object.keys(troubles)), { freq: 2 }), { maxLength: 50, size: 'max' }),
});

type History = typeof history extends fc.Arbitrary<infer Value> ? Value : never;

async function live(world: World, { onUnknown, steps, answers }: History) {
  const { app, clock, faults, provider } = world;
  const nodes = [world.startNode(), world.startNode()];
  await world.addPeople(people);
  await world.addPeople(905, 901, { leaderId: 'other' });
  provider.trouble = () => troubles[answers[provider.requests.length]];
  const id = await world.broadcast({ onUnknown });
  const truth = { id, joined: people, leftAt: new Map<string, number>(), interrupted: false };
  const pending: Promise<unknown>[] = [];
  const forAWhile = (fault: 'logDown' | 'documentsDown', ms: number) => {
    faults[fault] = true;
    pending.push(clock.sleep(ms).then(() => (faults[fault] = false)));
  };

  for (const { afterMs, action, amount } of steps) {
    await clock.sleep(afterMs);
    const active = Math.max(
      0,
      nodes.findIndex(({ lane }) => lane.driving),
    );
    const person = `u-${amount}`;
    if (['crash', 'freeze', 'logDown', 'documentsDown'].includes(action)) truth.interrupted = true;
    if (action === 'crash') nodes[active].crash();
    if (action === 'restart') pending.push(nodes[active].stop());
    if (action === 'crash' || action === 'restart') nodes[active] = world.startNode();
    if (action === 'freeze') void nodes[active].freeze(amount * 400);
    if (action === 'logDown' || action === 'documentsDown') forAWhile(action, amount * 300);
    if (action === 'loseAppendReply') faults.lostAppendReplies += 1 + (amount % 3);
    if (action === 'rebuild') await rebuild(world);
    if (action === 'pause') await pauseBroadcast(app, operator, id);
    if (action === 'resume') await resumeBroadcast(app, operator, id);
    if (action === 'cancel' && amount % 3 === 0) await cancelBroadcast(app, operator, id);
    if (action === 'retryFailed')
      await app.readModels.catchUpPatiently().then(() => retryFailedRecipients(app, operator, id));
    if (action === 'join') await world.addPeople(++truth.joined, truth.joined);
    if (action === 'withdraw') await setConsent(app, operator, person, 'marketing', false);
    if (action === 'leave') await world.save(person, { leaderId: 'other' });
    if ((action === 'withdraw' || action === 'leave') && !truth.leftAt.has(person))
      truth.leftAt.set(person, clock.elapsed());
  }
  await Promise.all(pending);
  await resumeBroadcast(app, operator, id);
  await world.until(async () => {
    const { status, stats } = await world.view(id);
    return (status === 'done' || status === 'cancelled') && stats.pending === 0;
  }, 3_600_000);
  // Long enough for the last frozen node to wake and do its worst.
  await clock.sleep(20_000);
  return truth;
}

/** A projector notices a reset at its next write. */
async function rebuild(world: World) {
  await resetReadModels(world.app);
  await world.save('u-901', { fields: { touched: world.clock.now() } });
}

async function check(world: World, { onUnknown, answers }: History, truth: Awaited<ReturnType<typeof live>>) {
  const { provider } = world;
  const { stats, status } = await world.view(truth.id);
  const ledger = await world.ledger(truth.id);
  const count = (wanted: string) => [...ledger.values()].filter((row) => row.status === wanted).length;
  assert.deepEqual(world.errors, []);

  assert.equal(stats.total, stats.sent + stats.failed + stats.skipped + stats.unknown + stats.pending);
  assert.deepEqual([stats.sent, stats.failed, stats.unknown, 0], ['sent', 'failed', 'unknown', 'pending'].map(count));
  const inLedger = new Set([...ledger.keys()].map(addressOf));
  assert.ok(
    provider.requests.every(({ address }) => inLedger.has(address) && Number(address) < 10_900),
    'out of scope',
  );

  for (const [person, row] of ledger) {
    const copies = provider.copies(addressOf(person));
    if (row.status === 'sent') assert.ok(copies >= 1, `${person} is sent and has nothing`);
    else assert.ok(row.reason, `${person} is ${row.status} for no stated reason`);
    if (row.status === 'skipped') assert.equal(copies, 0, `${person} is skipped and has it`);
    if (row.status === 'skipped')
      assert.ok(status === 'cancelled' || truth.leftAt.has(person), `${person} was skipped`);
    if (copies > 1) assert.ok(row.possibleDuplicate, `${person} has a silent repeat`);
    assert.ok(copies <= (onUnknown === 'hold' ? 1 : maxDoubts + maxForgiven), `${person} has ${copies} copies`);
    if (!truth.interrupted && !answers.includes('lostReply')) assert.ok(copies <= 1, `${person} has a needless repeat`);
  }
  for (let number = 1; number <= people && status === 'done'; number++) {
    assert.ok(ledger.has(`u-${number}`) || truth.leftAt.has(`u-${number}`), `u-${number} was left out`);
  }
  for (const [person, leftAt] of truth.leftAt) {
    const late = provider.requests.filter(({ address, at }) => address === addressOf(person) && at > leftAt + 3100);
    assert.deepEqual(late, [], `${person} was written to after leaving`);
  }
  for (const [index, { at }] of provider.requests.entries()) {
    assert.ok(at - (provider.requests[index - 30]?.at ?? -Infinity) >= 1000, 'over the limit');
  }

  const { subscribers: _, fieldNames: __, ...before } = world.stores.documents.dump();
  await rebuild(world);
  await world.app.readModels.catchUpPatiently();
  const after = world.stores.documents.dump();
  assert.deepEqual({ ...after, ...before }, after);
}

describe('the delivery guarantee', () => {
  it('holds through any history of crashes, outages and changes of mind', async function () {
    this.timeout(0);
    const { VESTNIK_HISTORIES = '150', VESTNIK_SEED = '1' } = process.env;
    await fc.assert(
      fc.asyncProperty(history, (story) =>
        simulate(async (world) => check(world, story, await live(world, story)), story.chunkSize),
      ),
      { numRuns: Number(VESTNIK_HISTORIES), seed: Number(VESTNIK_SEED) },
    );
  });
});
