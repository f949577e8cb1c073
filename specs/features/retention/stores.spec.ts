import assert from 'node:assert/strict';
import { reportMail } from '../../../application/engagement/mail-reports.js';
import { unsuppress } from '../../../application/engagement/unsuppress.js';
import { rebuild } from '../../../application/operations/rebuild.js';
import type { App } from '../../../application/runtime/app.js';
import { withDraftOf } from '../../../bin/commands/support/backup-file.js';
import { withScratch } from '../../../bin/commands/support/scratch.js';
import { backUp } from '../../../application/operations/backup.js';
import { operator } from '../../../domain/access/actor.js';
import { broadcasts } from '../../../projections/broadcasts/broadcasts.js';
import { ledger } from '../../../projections/delivery/ledger.js';
import { startProjector } from '../../support/app.js';
import { headerOf, startSmtp } from '../../support/smtp.js';
import { onBothStacks } from '../../support/stacks.js';
import { until } from '../../support/until.js';
import { addressOf, linksOf, startMailService, unsubscribeLinkOf } from '../mail/support.js';
import { cleanUp, emptySite, folder, problemsOf, restoredSite, rowsOf, textOf } from '../operations/support.js';
import { expireOld, figuresOf } from './support.js';

onBothStacks('an expired campaign', (stack) => {
  const later = cleanUp();

  it('keeps its figures through a rebuild and a restore, and its links, while its detail and its key go', async () => {
    const [env, smtp, since] = [await stack.fresh(), await startSmtp(), Date.now()];
    later(() => smtp.close());
    const service = await startMailService(smtp.url, { env });
    later(() => service.stop());
    const { app, api, ok, visit } = service;
    const shared = 'EVENTSTORE_URL' in env;

    await ok('PATCH', '/policy', { cap: { messages: 5, hours: 24 } });
    await service.addReaders('news', 3);
    const { id } = await service.send('news');
    const [first, second] = [1, 2].map((number) => smtp.to(addressOf(`news-${number}`))[0]);
    await visit(linksOf(first)[1]);
    const note = { channel: 'email', subscriberId: 'news-3', content: { subject: 'Your diagnosis', text: 'Is good' } };
    const sendNote = async () => (await api('POST', '/messages', note, { 'idempotency-key': 'note' })).body.id;
    const noteId = await sendNote();
    await until(async () => (await ok('GET', `/messages/${noteId}`)).status === 'sent');
    await until(async () => (await service.stats(id)).clicked === 1);
    const figures = await figuresOf(app, [id], since);

    async function backedUp(through: App) {
      const file = `${folder(later)}/backup.gz`;
      await withDraftOf(file, (draft) =>
        withScratch((scratch) => backUp(through, draft, { scratch, shared, onStage() {} })),
      );
      return file;
    }
    async function restoredFigures(file: string) {
      const site = await emptySite(later);
      await site.restore(file);
      later(startProjector(site.app));
      assert.deepEqual([await site.problems(), await site.app.documents.count(ledger, [])], [[], 0]);
      return figuresOf(site.app, [id], since);
    }

    // The whole round runs between the start of this backup and its first read.
    let round: Promise<void> | undefined;
    async function* subscribe(...args: Parameters<App['log']['subscribe']>) {
      await (round ??= expireOld(app));
      yield* app.storedLog.subscribe(...args);
    }
    const overtaken = await backedUp({ ...app, storedLog: { ...app.storedLog, subscribe } });
    assert.deepEqual(await restoredFigures(overtaken), figures);
    if (!shared) assert.doesNotMatch(textOf(overtaken), /diagnosis|RecipientDelivered|LinkClicked|RequestClaimed/);

    const rows = await rowsOf(app);
    assert.deepEqual([await figuresOf(app, [id], since), rows['ledger'], rows['messages']], [figures, [], []]);
    assert.deepEqual([await app.log.last(`delivery-${id}-0`), await problemsOf(app, shared)], [undefined, []]);
    await rebuild(app);
    assert.deepEqual([await figuresOf(app, [id], since), await app.documents.count(ledger, [])], [figures, 0]);

    const refusalOf = async (path: string) => (({ status, body }) => [status, body.code])(await api('GET', path));
    for (const part of ['recipients', 'recipients/news-1', 'recipients/export'])
      assert.deepEqual(await refusalOf(`/broadcasts/${id}/${part}`), [409, 'ledger-expired']);
    assert.deepEqual(await refusalOf(`/messages/${noteId}`), [404, 'message-expired']);
    assert.ok((await ok('GET', `/broadcasts/${id}`)).ledgerExpiredAt);

    assert.equal((await visit(linksOf(second)[1])).headers.get('location'), 'https://shop.example/b');
    const oneClick = { method: 'POST', body: new URLSearchParams({ 'List-Unsubscribe': 'One-Click' }) };
    assert.equal((await visit(unsubscribeLinkOf(second), oneClick)).status, 200);
    assert.equal((await service.send('news')).stats.sent, 2);
    assert.equal((await service.stats(id)).clicked, 1);

    const again = await sendNote();
    assert.deepEqual([again === noteId, await sendNote()], [false, again]);
    // A key that was used anew, and on EventStoreDB the events that await a scavenge, still make a sound backup.
    await backedUp(app);
  });
});

describe('retention on data of format 1', () => {
  const later = cleanUp();

  it('keeps its figures, though its events have no times', async () => {
    const site = await restoredSite(later);
    const { app } = site;
    later(startProjector(app));
    const all = await app.documents.find(broadcasts, { where: [], orderBy: 'createdKey', limit: 100 });
    const read = () =>
      figuresOf(
        app,
        all.map(({ id }) => id),
        all[0].createdAt,
      );
    const [figures, copies] = [await read(), await app.documents.count(ledger, [])];
    await expireOld(app, 400);
    await rebuild(app);
    assert.deepEqual([await read(), await site.problems()], [figures, []]);
    assert.ok((await app.documents.count(ledger, [])) < copies);
  });
});

describe('a complaint that came after a bounce', () => {
  const later = cleanUp();

  it('still keeps the suppression from being lifted once its ledger has expired', async () => {
    const smtp = await startSmtp();
    later(() => smtp.close());
    const service = await startMailService(smtp.url);
    later(() => service.stop());
    const { app } = service;
    await service.addReaders('news', 2);
    await service.send('news');
    const [first, second] = [1, 2].map((number) => headerOf(smtp.to(addressOf(`news-${number}`))[0], 'message-id')!);
    const at = Date.now();
    for (const id of [first, second])
      await reportMail(app, id, { kind: 'bounced', class: 'dead', status: '5.1.1', at });
    await reportMail(app, first, { kind: 'complained', at });
    await expireOld(app);
    const isLifted = async (id: string) => (await unsuppress(app, operator, id)).ok;
    assert.equal(await app.documents.count(ledger, []), 0);
    assert.deepEqual([await isLifted('news-1'), await isLifted('news-2')], [false, true]);
  });
});
