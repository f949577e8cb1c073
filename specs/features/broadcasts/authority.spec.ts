import assert from 'node:assert/strict';
import { countAudience } from '../../../application/audiences/count.js';
import { correctBroadcast } from '../../../application/broadcasts/amend.js';
import {
  cancelBroadcast,
  createBroadcast,
  pauseBroadcast,
  resumeBroadcast,
} from '../../../application/broadcasts/commands.js';
import { getBroadcast, listBroadcasts } from '../../../application/broadcasts/queries.js';
import { eraseSubscriber } from '../../../application/people/erasure.js';
import { operator } from '../../../domain/access/actor.js';
import { simulate, value } from '../../simulation/world.js';
import { startService } from '../../support/service.js';
import { structure, toPreview } from '../bot/support.js';
import { codeOf } from '../leaders/support.js';

const person = (id: string, admin = false) => ({ kind: 'person', id, admin }) as const;

describe('who may broadcast', () => {
  it('is a leader, to their own structure, as marketing; and nobody else sees it', () =>
    simulate(async ({ app, startNode, save, addPeople }) => {
      startNode({ roles: ['projector'] });
      await addPeople(2);
      for (const id of ['lead', 'other']) await save(id, { role: 'leader' });
      const send = async (actor, request = {}) =>
        codeOf(
          await createBroadcast(app, actor, 'b', {
            audience: { leaderId: 'lead' },
            content: { text: 'Hi' },
            ...request,
          }),
        );

      assert.equal(await send(person('u-1'), { audience: { leaderId: 'u-1' } }), 'not-a-leader');
      assert.equal(await send(person('other')), 'not-own-structure');
      assert.equal(await send(person('lead', true), { audience: { everyone: true } }), 'not-own-structure');
      for (const request of [{ paid: true }, { category: 'urgent' }, { priority: 1 }]) {
        assert.equal(await send(person('lead'), request), 'operator-only');
      }
      assert.equal(await send(person('lead')), 'allowed');
      assert.equal(codeOf(await getBroadcast(app, person('other', true), 'b')), 'broadcast-not-found');
      assert.equal(codeOf(await cancelBroadcast(app, person('other', true), 'b')), 'broadcast-not-found');
      assert.deepEqual((await listBroadcasts(app, person('other'), { limit: 20, authorId: 'lead' })).items, []);

      const everyone = { channel: 'telegram', category: 'marketing', audience: { everyone: true } } as const;
      assert.equal(codeOf(await countAudience(app, person('lead'), everyone)), 'not-own-structure');
      assert.deepEqual(value(await countAudience(app, person('u-1', true), everyone)), { matching: 4, reachable: 2 });
    }));

  it('is not asked again of a repeated request, which answers with the broadcast that it made', () =>
    simulate(async ({ app, startNode, save, addPeople }) => {
      startNode({ roles: ['projector'] });
      await addPeople(2);
      await save('lead', { role: 'leader' });
      const send = async (id) =>
        codeOf(
          await createBroadcast(app, person('lead'), id, { audience: { leaderId: 'lead' }, content: { text: 'Hi' } }),
        );

      assert.equal(await send('first'), 'allowed');
      await save('lead', { role: 'member' });
      assert.deepEqual([await send('first'), await send('second')], ['allowed', 'not-a-leader']);
    }));
});

describe("a leader's broadcast", () => {
  const lead = person('lead');
  const withBroadcast = (example, request = {}) =>
    simulate(async (world) => {
      world.startNode();
      await world.addPeople(200);
      await world.save('lead', { role: 'leader' });
      const whole = { audience: { leaderId: 'lead' }, content: { text: 'Hi' }, ...request };
      value(await createBroadcast(world.app, lead, 'b', { ...whole, sendAt: world.clock.now() + 60_000 }));
      await example(world);
    });
  const losses = {
    demoted: ({ save }) => save('lead', { role: 'member' }),
    erased: ({ app }) => eraseSubscriber(app, operator, 'lead'),
  };

  for (const [loss, lose] of Object.entries(losses)) {
    it(`is paused, with the reason, when they are ${loss} before its time, and is theirs no more`, () =>
      withBroadcast(async (world) => {
        const { app, reaches, provider } = world;
        await lose(world);
        assert.equal((await reaches('b', 'paused')).cause.code, 'author-not-leader');
        assert.equal(codeOf(await resumeBroadcast(app, lead, 'b')), 'not-a-leader');
        assert.equal(codeOf(await correctBroadcast(app, lead, 'b', { text: 'Other' })), 'not-a-leader');
        assert.equal(provider.received().length, 0);
      }));
  }

  it('stops when they are demoted in the middle, and goes to the end once the operator resumes it', () =>
    withBroadcast(async (world) => {
      const { app, reaches, afterSends } = world;
      await afterSends(10);
      await losses.demoted(world);
      assert.ok((await reaches('b', 'paused')).stats.pending > 100);
      value(await resumeBroadcast(app, operator, 'b'));
      assert.equal((await reaches('b', 'done')).stats.sent, 200);
    }));

  it('is not theirs to resume once the operator has paused it, even on top of their own pause', () =>
    withBroadcast(async ({ app }) => {
      value(await pauseBroadcast(app, lead, 'b'));
      value(await resumeBroadcast(app, lead, 'b'));
      value(await pauseBroadcast(app, lead, 'b'));
      value(await pauseBroadcast(app, operator, 'b'));
      assert.equal(codeOf(await resumeBroadcast(app, lead, 'b')), 'paused-by-another');
      assert.equal(value(await resumeBroadcast(app, operator, 'b')).status, 'scheduled');
    }));

  it('keeps both of two corrections made at once, one of the text and one of the buttons', () =>
    withBroadcast(async ({ app, view }) => {
      const buttons = [[{ text: 'Shop', url: 'https://example.org/' }]];
      const both = [
        correctBroadcast(app, lead, 'b', { text: 'Fixed' }),
        correctBroadcast(app, operator, 'b', { buttons }),
      ];
      (await Promise.all(both)).forEach(value);
      const { content } = await view('b');
      assert.deepEqual([content.text, content.buttons], ['Fixed', buttons]);
    }));
});

describe('demoting a leader', () => {
  it('pauses their scheduled broadcast long before its time, tells them, and names the cause', async () => {
    const service = await startService();
    try {
      const { app, ok, reaches } = service;
      const { leader, leaderId, broadcasts } = await structure(service, 100);
      await toPreview(leader, 'Tomorrow');
      await leader.tap('bc:schedule', /Когда отправить/);
      await leader.tap('bc:sched:tmrw10', /Запланирована/);
      const [{ id }] = await broadcasts();
      await ok('POST', '/subscribers', { id: leaderId, role: 'member' });

      assert.equal((await reaches(id, 'paused')).reasonCode, 'author-not-leader');
      await leader.sees(/больше не лидер/);
      const demotion = (await app.log.last(`subscriber-${leaderId}`))!;
      assert.equal((await app.log.last(`broadcast-${id}`))?.envelope?.cause, demotion.id);
    } finally {
      await service.stop();
    }
  });
});
