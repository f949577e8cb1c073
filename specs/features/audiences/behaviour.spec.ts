import assert from 'node:assert/strict';
import { startSmtp } from '../../support/smtp.js';
import { onBothStacks } from '../../support/stacks.js';
import { until } from '../../support/until.js';
import { addressOf, imagesOf, linksOf, type MailService, startMailService } from '../mail/support.js';

onBothStacks('an audience by behaviour', (stack) => {
  it('is counted and written to alike, with one copy each and no machine counted', async () => {
    const smtp = await startSmtp({
      disabledCommands: ['STARTTLS'],
      onRcptTo: ({ address }, _, done) =>
        done(address === addressOf('a-5') ? Object.assign(new Error('5.2.2 Refused'), { responseCode: 554 }) : null),
    });
    const service: MailService = await startMailService(smtp.url, { env: await stack.fresh() });
    const { ok } = service;
    const mailOf = (id: string) => smtp.to(addressOf(id))[0];

    /** Those who are counted must be the ones in the ledger of a broadcast to them. */
    async function whoIs(segment: object, scope: object = { everyone: true }) {
      const audience = { ...scope, segment };
      const { matching } = await ok('POST', '/audiences/count', { channel: 'email', audience });
      const { id, leftOut } = await service.send('', { audience });
      const ids = (await service.ledger(id)).map(({ subscriberId }) => subscriberId);
      assert.equal(matching, ids.length + Object.values<number>(leftOut).reduce((sum, count) => sum + count, 0));
      return ids.join(' ');
    }

    try {
      await service.addReaders('a', 5);
      await service.addReaders('b', 2);
      await ok('POST', '/subscribers', { id: 'quiet', email: addressOf('quiet'), joinedAt: '2020-01-01T00:00:00Z' });
      await ok('POST', '/subscribers', { id: 'b-1', role: 'leader', joinedAt: '2020-01-01T00:00:00Z' });
      for (const id of ['a-1', 'a-3']) await ok('POST', '/subscribers', { id, leaderId: 'b-1' });
      const [first, second] = [(await service.send('a')).id, (await service.send('b')).id];
      for (const id of ['a-1', 'a-2']) await service.visit(imagesOf(mailOf(id))[0]);
      for (const id of ['a-1', 'b-2']) await service.visit(linksOf(mailOf(id))[0]);
      for (const link of [imagesOf(mailOf('a-3'))[0], linksOf(mailOf('a-3'))[0]])
        await service.visit(link, { headers: { 'user-agent': 'Barracuda Sentinel' } });
      await until(async () => (await service.stats(first)).opened === 2 && (await service.stats(second)).clicked === 1);

      const did = (what: object, broadcastId = first) => ({ engagement: { broadcastId, ...what } });
      assert.equal(await whoIs(did({ received: true, clicked: false })), 'a-2 a-3 a-4');
      assert.equal(await whoIs(did({ opened: true, clicked: false })), 'a-2');
      assert.equal(await whoIs(did({ received: false })), 'a-5 b-1 b-2');
      assert.equal(await whoIs(did({ opened: false }), { lists: ['a'] }), 'a-3 a-4 a-5');
      const anyOf = [did({ clicked: true }), did({ opened: true }), did({ clicked: true }, second), { role: 'leader' }];
      assert.equal(await whoIs({ anyOf }), 'a-1 a-2 b-1 b-2');
      assert.equal(await whoIs({ anyOf, joinedWithinDays: 7 }), 'a-1 a-2 b-2');
      assert.equal(await whoIs({ anyOf: [...anyOf, {}], role: 'member' }, { leaderId: 'b-1' }), 'a-1 a-3');

      // What they did under the id that was merged away is theirs still.
      await ok('POST', '/subscribers', { id: 'survivor', telegramId: 77 });
      await ok('POST', '/subscribers/survivor/merge', { other: 'a-1' });
      assert.equal(await whoIs(did({ clicked: true })), 'survivor');
      assert.equal(await whoIs(did({ received: false }), { leaderId: 'b-1' }), '');
    } finally {
      await service.stop();
      await smtp.close();
    }
  });
});
