import assert from 'node:assert/strict';
import { Webhook } from 'standardwebhooks';
import { saveSubscriber } from '../../../application/people/commands.js';
import { readFeed } from '../../../application/webhooks/feed.js';
import { operator } from '../../../domain/access/actor.js';
import { value } from '../../simulation/world.js';
import { startReceiver } from '../../support/receiver.js';
import { startService } from '../../support/service.js';
import { until } from '../../support/until.js';
import { cleanUp, emptySite, restoredSite, textOf } from '../operations/support.js';

describe('after a restore', () => {
  const later = cleanUp();

  it('webhooks are held, and then go on under the same ids and secret', async () => {
    const [old, site, receiver] = [await emptySite(later), await emptySite(later), await startReceiver()];
    later(receiver.close);
    const first = await startService({ dir: old.dir });
    later(first.stop);
    const wanted = { url: receiver.url, events: ['subscriber.joined'], active: false };
    const { id, secret } = await first.ok('POST', '/webhooks', wanted);
    await first.ok('POST', '/subscribers', { id: 'queued' });
    await until(async () => (await first.ok('GET', `/webhooks/${id}`)).counts.pending === 1);
    await first.stop();
    value(await saveSubscriber(old.app, operator, { id: 'not-yet-queued' }));
    const backup = await old.backUp();
    assert.ok(!textOf(backup).includes(secret.slice('whsec_'.length, -1)));
    const { items } = value(await readFeed(old.app, operator, { limit: 10 }));

    assert.ok((await site.restore(backup)).includes('webhooks'));
    const { ok, stop } = await startService({ dir: site.dir });
    later(stop);
    assert.equal((await ok('PATCH', `/webhooks/${id}`, { active: true })).state, 'held');
    assert.equal((await ok('GET', '/overview')).decisions[0].reasonCode, 'webhook-held');
    await until(() => site.app.leases.inspect('reactor-webhooks'));
    assert.deepEqual(receiver.requests, []);
    await ok('POST', '/reactors/webhooks/resume');
    await until(async () => (await ok('GET', `/webhooks/${id}`)).counts.delivered === 2);
    for (const { body, headers } of receiver.requests) new Webhook(secret).verify(body, headers);
    assert.deepEqual(receiver.requests.map(({ id }) => id).sort(), items.map(({ id }) => id).sort());
    assert.deepEqual(await site.problems(), []);
  });

  it("the feed's cursors go on where they were, on another store too, even one that is newer than the backup", async () => {
    const [old, site] = [await restoredSite(later), await emptySite(later, 'EventStoreDB')];
    const join = async ({ app }: typeof old, id: string) => value(await saveSubscriber(app, operator, { id }));
    const read = async ({ app }: typeof old, cursor?: string) =>
      value(await readFeed(app, operator, { limit: 1000, cursor }));
    const history = await read(old);
    assert.ok(history.items.length > 0 && history.items.every(({ at }) => at > 0), 'format 1 has a feed too');
    await join(old, 'in-backup');
    const backup = await old.backUp();
    await join(old, 'lost-1');
    const barelyNewer = (await read(old, history.nextCursor)).nextCursor;
    await old.append('address-lost', { type: 'AddressSuppressed' });
    await join(old, 'lost-2');
    const muchNewer = (await read(old, barelyNewer)).nextCursor;

    await site.restore(backup);
    await join(site, 'after');
    const whoAfter = async (cursor: string) => (await read(site, cursor)).items.map(({ data }) => data.subscriberId);
    assert.deepEqual(await whoAfter(history.nextCursor), ['in-backup', 'after']);
    assert.deepEqual(await whoAfter(barelyNewer), ['after']);
    assert.deepEqual(await whoAfter(muchNewer), ['after']);
    assert.deepEqual((await read(site)).items.slice(0, -2), history.items);
  });

  it("an attachment is whole, and an erased person's is gone", async () => {
    const [old, site] = [await emptySite(later), await emptySite(later)];
    const first = await startService({ dir: old.dir });
    later(first.stop);
    const sent = [];
    for (const name of ['kept', 'erased']) {
      const { id } = await first.upload(`${name} invoice`, '?private=true');
      const attachments = [{ assetId: id, fileName: 'invoice.txt' }];
      const content = { subject: 'Invoice', text: 'Here' };
      sent.push(await first.ok('POST', '/messages', { to: { email: `${name}@example.org` }, content, attachments }));
    }
    await first.ok('POST', `/subscribers/${sent[1].subscriberId}/erase`);
    await first.stop();
    const backup = await old.backUp();
    assert.deepEqual(
      ['kept', 'erased'].map((name) => textOf(backup).includes(btoa(`${name} invoice`))),
      [true, false],
    );
    await site.restore(backup);
    assert.deepEqual([await old.problems(), await site.problems()], [[], []]);
  });
});
