import assert from 'node:assert/strict';
import { answer, markConversation } from '../../../application/conversations/commands.js';
import { readConversation } from '../../../application/conversations/entries.js';
import { listConversations } from '../../../application/conversations/inbox.js';
import { receiveReply } from '../../../application/conversations/receive.js';
import { resetReadModels } from '../../../application/operations/checkpoints.js';
import { saveSubscriber } from '../../../application/people/commands.js';
import { eraseSubscriber } from '../../../application/people/erasure.js';
import { findByTelegram } from '../../../application/people/telegram-people.js';
import { patchPolicy } from '../../../application/policy/policy.js';
import type { App } from '../../../application/runtime/app.js';
import { operator } from '../../../domain/access/actor.js';
import { jobs } from '../../../projections/delivery/jobs.js';
import { startProjector } from '../../support/app.js';
import { cleanUp, emptySite, eventsOf, rowsOf, textOf } from '../operations/support.js';
import { value } from '../people/support.js';

const secret = /diagnosis/i;

for (const log of ['SQLite', 'EventStoreDB'] as const) {
  describe(`erasing a conversation, on ${log}`, () => {
    const later = cleanUp();

    async function write(app: App, telegramId: number, messageId: number, text: string) {
      await receiveReply(app, (await findByTelegram(app, telegramId))!, {
        sender: 'default',
        messageId,
        content: { text },
      });
    }

    /** No sender runs, so each reply still waits to be passed on to the leader. */
    async function siteWithReplies() {
      const site = await emptySite(later, log);
      const { app } = site;
      later(startProjector(app));
      value(await patchPolicy(app, operator, { replies: 'leader' }));
      value(await saveSubscriber(app, operator, { id: 'lead', telegramId: 1, role: 'leader' }));
      value(await saveSubscriber(app, operator, { id: 'anna', telegramId: 2, leaderId: 'lead' }));
      value(await saveSubscriber(app, operator, { id: 'boris', telegramId: 3, leaderId: 'lead' }));
      await write(app, 2, 10, 'My diagnosis');
      await write(app, 3, 11, 'My parcel');
      value(await answer(app, operator, 'a-1', 'anna', { text: 'Your diagnosis' }));
      value(await markConversation(app, operator, 'anna', 'close'));
      return site;
    }

    const inboxOf = async (app: App) =>
      value(await listConversations(app, operator, { limit: 9 })).items.map(({ last }) => last?.content.text);

    it("leaves no text in the rows, a rebuild or a backup, and keeps the others' conversations", async () => {
      const site = await siteWithReplies();
      const { app } = site;
      await eraseSubscriber(app, operator, 'anna');
      const rows = await rowsOf(app);
      assert.doesNotMatch(JSON.stringify(rows), secret);
      assert.deepEqual(value(await readConversation(app, operator, 'anna', { limit: 9 })).items, []);
      await resetReadModels(app);
      await app.readModels.catchUpPatiently();
      assert.deepEqual([await rowsOf(app), await inboxOf(app), await site.problems()], [rows, ['My parcel'], []]);

      const file = await site.backUp();
      assert.doesNotMatch(textOf(file), secret);
      const restored = await emptySite(later);
      await restored.restore(file);
      later(startProjector(restored.app));
      const queued = await restored.app.documents.count(jobs, [{ field: 'queuedOn', eq: 'telegram' }]);
      assert.deepEqual([await inboxOf(restored.app), queued, await restored.problems()], [['My parcel'], 0, []]);
    });

    if (log !== 'SQLite') return;
    it('reaches a reply that is kept while the erasure runs', async () => {
      const { app } = await siteWithReplies();
      const append: App['log']['append'] = async (stream, revision, events) => {
        if (events[0]?.event.type === 'ReplyReceived') await eraseSubscriber(app, operator, 'anna');
        return app.log.append(stream, revision, events);
      };
      await write({ ...app, log: { ...app.log, append } }, 2, 12, 'A late diagnosis');
      assert.doesNotMatch(JSON.stringify(await eventsOf(app)), secret);
    });
  });
}
