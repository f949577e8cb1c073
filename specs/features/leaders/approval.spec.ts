import assert from 'node:assert/strict';
import { correctBroadcast, recallBroadcast } from '../../../application/broadcasts/amend.js';
import { approveBroadcast, rejectBroadcast } from '../../../application/broadcasts/approval.js';
import {
  cancelBroadcast,
  changeBroadcast,
  pauseBroadcast,
  resumeBroadcast,
} from '../../../application/broadcasts/commands.js';
import { ifListInUse } from '../../../application/broadcasts/list-in-use.js';
import { listBroadcasts } from '../../../application/broadcasts/queries.js';
import { retryFailedRecipients } from '../../../application/broadcasts/recipients.js';
import { broadcastVersion } from '../../../application/broadcasts/version.js';
import { moveTeamUnderOversight } from '../../../application/leaders/commands.js';
import { createList } from '../../../application/people/list-commands.js';
import { operator } from '../../../domain/access/actor.js';
import { shownStatus } from '../../../domain/broadcasts/approval.js';
import { value } from '../../simulation/world.js';
import { codeOf, lead, withLeader } from './support.js';

const approval = true;
const editor = { kind: 'user', id: 'e', role: 'editor' } as const;
const statusOf = (result) => shownStatus(value(result));

describe("approval of a leader's broadcast", () => {
  it(
    'holds it until an administrator approves, and then sends at once what is past its time',
    withLeader({ approval }, async ({ app, clock, write, texts, reaches }) => {
      assert.equal(statusOf(await write('b', { sendAt: clock.now() + 5000 })), 'awaiting-approval');
      await clock.sleep(10_000);
      for (const actor of [lead, editor]) assert.equal((await approveBroadcast(app, actor, 'b')).ok, false);
      assert.equal(codeOf(await resumeBroadcast(app, operator, 'b')), 'broadcast-awaiting-approval');
      assert.deepEqual(texts(), []);
      value(await approveBroadcast(app, operator, 'b'));
      assert.equal((await reaches('b', 'done')).stats.sent, 3);
    }),
  );

  it(
    'keeps a list that it names from being deleted until it is rejected',
    withLeader({ approval }, async ({ app, write }) => {
      value(await createList(app, operator, { name: 'staff' }));
      const audience = { leaderId: 'lead', excludeLists: ['staff'] };
      assert.equal(statusOf(await write('b', { audience })), 'awaiting-approval');
      assert.deepEqual((await ifListInUse(app, 'staff'))?.refusal.details, { broadcastId: 'b' });
      value(await rejectBroadcast(app, operator, 'b', 'No'));
      assert.equal(await ifListInUse(app, 'staff'), undefined);
    }),
  );

  it(
    "asks nothing of the operator's own",
    withLeader({ approval }, async ({ write, reaches }) => {
      value(await write('b', {}, operator));
      await reaches('b', 'done');
    }),
  );

  it(
    'is needed again after a change of text or time, whoever makes it, but not of name or priority',
    withLeader({ approval }, async ({ app, clock, write }) => {
      value(await write('b', { sendAt: clock.now() + 60_000 }));
      for (const [actor, change] of [
        [lead, { content: { text: 'New' } }],
        [editor, { content: { text: 'Newer' } }],
        [operator, { sendAt: clock.now() + 90_000 }],
      ] as const) {
        assert.equal(statusOf(await approveBroadcast(app, operator, 'b')), 'scheduled');
        assert.equal(statusOf(await changeBroadcast(app, actor, 'b', change)), 'awaiting-approval');
      }
      value(await approveBroadcast(app, operator, 'b'));
      assert.equal(statusOf(await changeBroadcast(app, operator, 'b', { name: 'N', priority: 2 })), 'scheduled');
    }),
  );

  it(
    'is of the version that the administrator saw',
    withLeader({ approval }, async ({ app, write }) => {
      const first = value(await write('b'));
      value(await changeBroadcast(app, lead, 'b', { content: { text: 'Swapped' } }));
      assert.equal(codeOf(await approveBroadcast(app, operator, 'b', { number: 1 })), 'approval-outdated');
      assert.equal(
        codeOf(await approveBroadcast(app, operator, 'b', { seen: [broadcastVersion(first)] })),
        'version-stale',
      );
      assert.equal(codeOf(await approveBroadcast(app, operator, 'b', { number: 2 })), 'allowed');
    }),
  );

  it(
    'cannot be got round by a pause, a change and a resume',
    withLeader({ approval, people: 100 }, async ({ app, clock, write, texts, afterSends, reaches }) => {
      value(await write('b'));
      value(await approveBroadcast(app, operator, 'b'));
      await afterSends(5);
      value(await pauseBroadcast(app, lead, 'b'));
      value(await changeBroadcast(app, lead, 'b', { content: { text: 'Swapped' } }));
      assert.equal(statusOf(await resumeBroadcast(app, lead, 'b')), 'awaiting-approval');
      await clock.sleep(5000);
      assert.deepEqual(texts(), ['b']);
      value(await approveBroadcast(app, operator, 'b'));
      assert.equal((await reaches('b', 'done')).stats.sent, 100);
    }),
  );

  it(
    'has one winner when two administrators disagree at once, and a repeat changes nothing',
    withLeader({ approval }, async ({ app, clock, write }) => {
      value(await write('b', { sendAt: clock.now() + 60_000 }));
      const both = () => Promise.all([rejectBroadcast(app, operator, 'b', 'No'), approveBroadcast(app, operator, 'b')]);
      for (let round = 0; round < 2; round++)
        assert.deepEqual((await both()).map(codeOf), ['allowed', 'already-rejected']);
      assert.equal(codeOf(await rejectBroadcast(app, operator, 'b', 'Another reason')), 'already-rejected');
    }),
  );

  it(
    'once refused, is asked again only by a new text',
    withLeader({ approval }, async ({ app, write, setRules, clock, texts }) => {
      value(await write('b'));
      assert.equal(codeOf(await rejectBroadcast(app, operator, 'b', ' ')), 'reason-invalid');
      assert.deepEqual(value(await rejectBroadcast(app, operator, 'b', 'No promises')).cause, {
        code: 'rejected',
        detail: 'No promises',
      });
      for (const act of [resumeBroadcast, retryFailedRecipients])
        assert.equal(codeOf(await act(app, operator, 'b')), 'broadcast-rejected');
      await setRules({ approval: null });
      await clock.sleep(3000);
      await setRules({ approval });
      assert.deepEqual(texts(), []);
      assert.equal(
        statusOf(await changeBroadcast(app, lead, 'b', { content: { text: 'Milder' } })),
        'awaiting-approval',
      );
    }),
  );

  it(
    'cannot be given once the leader has cancelled',
    withLeader({ approval }, async ({ app, write }) => {
      value(await write('b'));
      assert.equal(statusOf(await cancelBroadcast(app, lead, 'b')), 'cancelled');
      assert.equal(codeOf(await approveBroadcast(app, operator, 'b')), 'not-awaiting-approval');
    }),
  );

  it(
    'is needed again when a team is moved into its audience',
    withLeader({ approval }, async ({ app, clock, write, addPeople, view }) => {
      value(await write('b', { sendAt: clock.now() + 60_000 }));
      value(await approveBroadcast(app, operator, 'b'));
      value(await moveTeamUnderOversight(app, operator, 'nobody', 'lead'));
      assert.equal((await view('b')).status, 'scheduled');
      await addPeople(9, 4, { leaderId: 'other' });
      value(await moveTeamUnderOversight(app, operator, 'other', 'lead'));
      assert.equal((await view('b')).status, 'awaiting-approval');
    }),
  );
});

describe('approval of a correction', () => {
  const sent = async ({ app, write, reaches }) => {
    value(await write('b'));
    value(await approveBroadcast(app, operator, 'b'));
    await reaches('b', 'done');
  };

  it(
    'edits no copy before it, and all after it',
    withLeader({ approval }, async (world) => {
      const { app, clock, texts, until, view, provider } = world;
      await sent(world);
      for (let tap = 0; tap < 2; tap++)
        assert.equal(value(await correctBroadcast(app, lead, 'b', { text: 'Mended' })).review?.number, 2);
      assert.equal((await listBroadcasts(app, operator, { limit: 5, status: 'awaiting-approval' })).items.length, 1);
      await clock.sleep(5000);
      assert.deepEqual(texts(), ['b']);
      value(await approveBroadcast(app, operator, 'b'));
      await until(async () => (await view('b')).correction?.status === 'done');
      assert.equal(provider.received('Mended').length, 3);
      assert.equal(shownStatus(await view('b')), 'done');
    }),
  );

  it(
    'holds the unsent meanwhile, and sends them the approved text if it is refused',
    withLeader({ approval, people: 100 }, async ({ app, clock, write, texts, afterSends, reaches, view }) => {
      value(await write('b'));
      value(await approveBroadcast(app, operator, 'b'));
      await afterSends(5);
      value(await correctBroadcast(app, editor, 'b', { text: 'Worse' }));
      assert.equal(
        codeOf(await changeBroadcast(app, lead, 'b', { content: { text: 'Other' } })),
        'correction-awaiting-approval',
      );
      await clock.sleep(10_000);
      assert.ok((await view('b')).stats.pending > 50);
      value(await rejectBroadcast(app, operator, 'b', 'No'));
      assert.equal((await reaches('b', 'done')).stats.sent, 100);
      assert.deepEqual(texts(), ['b']);
    }),
  );

  it(
    'is withdrawn by a recall',
    withLeader({ approval }, async (world) => {
      await sent(world);
      value(await correctBroadcast(world.app, lead, 'b', { text: 'Mended' }));
      value(await recallBroadcast(world.app, lead, 'b'));
      assert.equal(codeOf(await approveBroadcast(world.app, operator, 'b')), 'not-awaiting-approval');
    }),
  );
});

describe('a change of the policy on approval', () => {
  it(
    'holds what is scheduled when it is turned on, and lets it go when it is turned off',
    withLeader({}, async ({ clock, write, setRules, reaches, texts }) => {
      value(await write('b', { sendAt: clock.now() + 60_000 }));
      await setRules({ approval });
      const since = clock.elapsed();
      await reaches('b', 'awaiting-approval');
      assert.ok(clock.elapsed() - since < 2000);
      await clock.sleep(70_000);
      assert.deepEqual(texts(), []);
      await setRules({ approval: null });
      await reaches('b', 'done');
    }),
  );

  it(
    'stops a broadcast in the middle, even while the overseer is not running',
    withLeader({ people: 200, overseen: false }, async ({ write, setRules, reaches, afterSends }) => {
      value(await write('b'));
      await afterSends(5);
      await setRules({ approval });
      assert.ok((await reaches('b', 'awaiting-approval')).stats.pending > 100);
    }),
  );

  it(
    'lets no retry send a text from before it',
    withLeader({}, async ({ app, clock, write, setRules, reaches, provider }) => {
      provider.trouble = () => ({ kind: 'rejected', reason: { code: 'other', detail: 'No' }, explained: true });
      value(await write('b'));
      await reaches('b', 'done');
      await setRules({ approval });
      provider.trouble = () => undefined;
      assert.equal(statusOf(await retryFailedRecipients(app, operator, 'b')), 'awaiting-approval');
      await clock.sleep(5000);
      assert.equal(provider.received().length, 0);
      value(await approveBroadcast(app, operator, 'b'));
      assert.equal((await reaches('b', 'done')).stats.sent, 3);
    }),
  );
});
