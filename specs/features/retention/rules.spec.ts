import assert from 'node:assert/strict';
import { audienceTest } from '../../../application/audiences/members.js';
import { resolveSegment } from '../../../application/audiences/resolve.js';
import { recallBroadcast } from '../../../application/broadcasts/amend.js';
import { cancelBroadcast } from '../../../application/broadcasts/commands.js';
import { resolveRecipient, retryFailedRecipients } from '../../../application/broadcasts/recipients.js';
import { markConversation } from '../../../application/conversations/commands.js';
import { receiveReply } from '../../../application/conversations/receive.js';
import { getMessage } from '../../../application/messages/queries.js';
import { checkHealth } from '../../../application/operations/health.js';
import { holdReactor, resumeReactor } from '../../../application/operations/reactors.js';
import { retentionLease, retentionWorker } from '../../../application/retention/worker.js';
import { addEndpoint } from '../../../application/webhooks/commands.js';
import { readFeed } from '../../../application/webhooks/feed.js';
import { runWebhooks } from '../../../bin/modules/webhooks.js';
import { operator } from '../../../domain/access/actor.js';
import { sequence } from '../../../domain/sequences/sequence.js';
import { dayMs } from '../../../domain/kernel/wall-clock.js';
import { conversations } from '../../../projections/conversations/conversations.js';
import { subscribers } from '../../../projections/people/subscribers.js';
import { webhooks } from '../../../projections/webhooks/webhooks.js';
import { lostReply } from '../../simulation/provider.js';
import { simulate, value, type World } from '../../simulation/world.js';
import { inBackground } from '../../support/background.js';
import { setPolicy, single } from '../limits/support.js';
import { days, expireOld } from './support.js';

const story = (tell: (world: World & ReturnType<typeof helpers>) => Promise<void>) => () =>
  simulate(async (world) => {
    world.startNode();
    await world.addPeople(3);
    await tell({ ...world, ...helpers(world) });
  });

function helpers(world: World) {
  return {
    sent: async (request = {}) => (await world.reaches(await world.broadcast(request), 'done')).id,
    pass: (count: number) => world.setClockBack(-count * dayMs),
    async expires(id: string) {
      await expireOld(world.app, 0);
      return (await world.view(id)).ledgerExpiredAt !== null;
    },
  };
}

const codeOf = (result) => result.refusal?.code;
const didNotClick = (broadcastId: string) => ({ engagement: { broadcastId, clicked: false } });

describe('retention', () => {
  it(
    'expires a broadcast only once it is old, and then refuses all that needs its ledger',
    story(async ({ app, sent, pass, expires }) => {
      const id = await sent();
      pass(days - 1);
      assert.equal(await expires(id), false);
      pass(2);
      assert.equal(await expires(id), true);
      assert.equal(codeOf(await retryFailedRecipients(app, operator, id)), 'ledger-expired');
      assert.equal(codeOf(await recallBroadcast(app, operator, id)), 'ledger-expired');
      assert.equal(codeOf(await resolveSegment(app, { anyOf: [didNotClick(id)] }, 'segment')), 'segment-expired');
      const person = (await app.documents.get(subscribers, 'u-1'))!;
      const isIn = await audienceTest(app, { everyone: true, segment: didNotClick(id) }, 0, [person]);
      assert.equal(isIn(person), false);
    }),
  );

  it(
    'keeps a broadcast until its unknown recipient is resolved, and tells what became of a message',
    story(async (world) => {
      const { app, provider, sent, pass, expires } = world;
      provider.trouble = () => (provider.requests.length === 0 ? lostReply : undefined);
      const id = await sent({ onUnknown: 'hold' });
      const [doubted] = [...(await world.ledger(id)).values()].filter(({ status }) => status === 'unknown');
      const delivered = await single(world, 'u-1', 'Now', null);
      await world.afterSends(4);
      await world.clock.sleep(1000);
      pass(days + 1);
      assert.equal(await expires(id), false);
      assert.deepEqual((await getMessage(app, operator, delivered)).refusal.details, { status: 'sent' });
      value(await resolveRecipient(app, operator, id, doubted.subscriberId, 'sent'));
      assert.equal(await expires(id), true);
    }),
  );

  it(
    'keeps a ledger that waiting work or a live sequence asks about',
    story(async (world) => {
      const { app, clock, sent, pass, expires } = world;
      const id = await sent();
      const later = await world.broadcast({
        audience: { leaderId: 'lead', segment: didNotClick(id) },
        sendAt: clock.now() + 99 * dayMs,
      });
      pass(days + 1);
      assert.equal(await expires(id), false);
      value(await cancelBroadcast(app, operator, later));
      const definition = { name: 'S', trigger: { type: 'event', name: 'e' }, steps: [], exitWhen: didNotClick(id) };
      const record = (revision: number, event: object) =>
        app.log.append(`${sequence.prefix}-s`, revision, [
          { id: app.random.uuid(), event: { ...event, at: clock.now() } as never },
        ]);
      await record(-1, { type: 'SequenceSaved', definition, removed: {}, running: false });
      assert.equal(await expires(id), false);
      await record(0, { type: 'SequenceDeleted', sending: [] });
      assert.equal(await expires(id), true);
    }),
  );

  it(
    'keeps a ledger for a request that has just passed its check, and has recorded nothing yet',
    story(async ({ app, sent, pass, expires }) => {
      const id = await sent();
      pass(days + 1);
      value(await resolveSegment(app, didNotClick(id), 'segment'));
      assert.equal(await expires(id), false);
      pass(1);
      assert.equal(await expires(id), true);
    }),
  );

  it(
    'keeps what the cap still counts',
    story(async (world) => {
      await setPolicy(world, { cap: { messages: 1, hours: 31 * 24 } });
      await world.clock.sleep(2000);
      const id = await world.sent({ category: 'marketing' });
      world.pass(30.5);
      assert.equal(await world.expires(id), false);
      world.pass(1);
      assert.equal(await world.expires(id), true);
    }),
  );

  it(
    'keeps a conversation until it is closed, and counts a later reply as the first',
    story(async (world) => {
      const { app, pass } = world;
      await setPolicy(world, { replies: 'inbox' });
      await app.readModels.catchUp();
      const write = async (messageId: number) =>
        receiveReply(app, (await app.documents.get(subscribers, 'u-1'))!, {
          sender: 'default',
          messageId,
          content: { text: 'Hi' },
        });
      const left = async () => (await expireOld(app, 0), await app.documents.get(conversations, 'u-1'))?.replies;
      await write(1);
      await write(2);
      pass(days + 1);
      assert.equal(await left(), 2);
      value(await markConversation(app, operator, 'u-1', 'close'));
      assert.equal(await left(), undefined);
      await write(3);
      assert.equal(await left(), 1);
      assert.equal(value(await markConversation(app, operator, 'u-1', 'close')).status, 'closed');
    }),
  );

  it(
    'waits for held webhooks and says so, keeps the pending, and neither repeats nor rewinds',
    story(async (world) => {
      const { app, clock, provider, sent, pass, until } = world;
      value(
        await addEndpoint(app, operator, 'crm', {
          url: 'http://crm.invalid',
          events: ['delivery.failed'],
          active: true,
        }),
      );
      const posted: string[] = [];
      function runReactor() {
        return inBackground((signal) =>
          runWebhooks(app, signal, async ({ headers }) => ({
            status: posted.push(headers['webhook-id']) > 2 ? 500 : 200,
          })),
        );
      }
      let stop = runReactor();
      provider.trouble = () => ({ kind: 'rejected', reason: { code: 'telegram-refused' } });
      const id = await sent();
      await until(() => posted.length >= 3);
      const { nextCursor } = value(await readFeed(app, operator, { limit: 100 }));
      await stop();
      await holdReactor(app, 'webhooks');
      pass(days + 1);

      const worker = retentionWorker(days);
      void worker.run(app, new AbortController().signal);
      await until(async () => /webhooks, which is held/.test((await app.leases.inspect(retentionLease))?.note ?? ''));
      const { ready, checks } = await checkHealth({ ...app, senders: [] }, [worker.health]);
      assert.deepEqual([ready, checks.retention.ok, (await world.view(id)).ledgerExpiredAt], [true, false, null]);

      value(await resumeReactor(app, operator, 'webhooks'));
      stop = runReactor();
      await until(async () => (await app.log.last('retention-all'))?.event.type === 'RoundFinished');
      await stop();
      runReactor();
      await clock.sleep(3000);
      assert.equal(worker.health.trouble(), undefined);
      assert.equal(await app.documents.count(webhooks, [{ field: 'status', eq: 'pending' }]), 1);
      assert.equal(posted.filter((each) => each !== posted[2]).length, 2);
      assert.deepEqual(value(await readFeed(app, operator, { limit: 100, cursor: nextCursor })).items, []);
    }),
  );
});
