import assert from 'node:assert/strict';
import { retryMessage, sendMessage } from '../../../application/messages/commands.js';
import { getMessage } from '../../../application/messages/queries.js';
import { resetReadModels } from '../../../application/operations/checkpoints.js';
import { eraseSubscriber, runErasures } from '../../../application/people/erasure.js';
import type { App } from '../../../application/runtime/app.js';
import { operator } from '../../../domain/access/actor.js';
import { startProjector } from '../../support/app.js';
import { inBackground } from '../../support/background.js';
import { until } from '../../support/until.js';
import { cleanUp, emptySite, eventsOf, rowsOf, textOf } from '../operations/support.js';
import { appendTo, oldErasure, oldSubscriber } from '../people/format-1.js';
import { code, value } from '../people/support.js';

const secret = /Your diagnosis/;

for (const log of ['SQLite', 'EventStoreDB'] as const) {
  describe(`erasing the text of single messages, on ${log}`, () => {
    const later = cleanUp();

    /** Anna has one message that was sent and one that waits. Boris's must stay. */
    async function siteWithMessages() {
      const site = await emptySite(later, log);
      const { app } = site;
      later(startProjector(app));
      for (const id of ['anna', 'boris']) await oldSubscriber(app, id, `${id}@example.org`);
      const send = (id: string, subscriberId: string, text: string, through = app) =>
        sendMessage(through, operator, id, { channel: 'email', subscriberId, content: { subject: text, text } });
      for (const id of ['sent', 'waiting']) value(await send(id, 'anna', 'Your diagnosis'));
      value(await send('other', 'boris', 'Your parcel'));
      await appendTo(
        app,
        'delivery-sent-0',
        { type: 'TargetsPlanned', targets: ['anna'], cursor: null },
        { type: 'AttemptsStarted', targets: ['anna'], contentVersion: 1, at: 1 },
        { type: 'RecipientDelivered', target: 'anna', messageIds: [], at: 2 },
      );
      return { ...site, send };
    }

    async function assertErased({ app, problems }: Awaited<ReturnType<typeof emptySite>>) {
      const views = await Promise.all(
        ['sent', 'waiting', 'other'].map(async (id) => value(await getMessage(app, operator, id))),
      );
      assert.deepEqual(
        views.map(({ status, content }) => [status, content.text]),
        [
          ['sent', undefined],
          ['skipped', undefined],
          ['pending', 'Your parcel'],
        ],
      );
      assert.doesNotMatch(JSON.stringify([await rowsOf(app), await app.log.read('message-sent', 0, 9)]), secret);
      assert.deepEqual(await problems(), []);
    }

    async function assertBackupClean(site: Awaited<ReturnType<typeof emptySite>>) {
      const file = await site.backUp();
      assert.doesNotMatch(textOf(file), secret);
      const restored = await emptySite(later);
      await restored.restore(file);
      later(startProjector(restored.app));
      assert.deepEqual(
        [value(await getMessage(restored.app, operator, 'other')).id, await restored.problems()],
        ['other', []],
      );
    }

    it('leaves the outcomes and no text, in the rows, a rebuild and a backup', async () => {
      const site = await siteWithMessages();
      await eraseSubscriber(site.app, operator, 'anna');
      await assertErased(site);
      assert.equal(code(await retryMessage(site.app, operator, 'waiting')), 'subscriber-erased');
      await resetReadModels(site.app);
      await site.app.readModels.catchUpPatiently();
      await assertErased(site);
      await assertBackupClean(site);
    });

    it('reaches the messages of someone whom format 1 erased', async () => {
      const site = await siteWithMessages();
      await oldErasure(site.app, 'anna', 'anna@example.org');
      await assertBackupClean(site);
      later(inBackground((signal) => runErasures(site.app, signal)));
      await until(async () => 'thorough' in (await site.app.log.last('erasure-all'))!.event);
      await assertErased(site);
    });

    if (log !== 'SQLite') return;
    it('reaches a message that is accepted while the erasure runs', async () => {
      const { app, send } = await siteWithMessages();
      const append: App['log']['append'] = async (stream, revision, events) => {
        if (events[0]?.event.type === 'MessageAccepted') await eraseSubscriber(app, operator, 'anna');
        return app.log.append(stream, revision, events);
      };
      assert.equal(
        value(await send('late', 'anna', 'Your diagnosis', { ...app, log: { ...app.log, append } })).status,
        'skipped',
      );
      assert.doesNotMatch(JSON.stringify(await eventsOf(app)), secret);
    });
  });
}
