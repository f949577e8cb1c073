import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { flawOf, isOurs } from '../../../application/operations/catalogue.js';
import { wholeLog } from '../../support/log.js';
import { projections } from '../../support/modules.js';
import { until } from '../../support/until.js';
import { anna, dealsForEachTest, members, requested } from './fixture.js';

describe('verify', () => {
  const start = dealsForEachTest();

  it('accepts every kind of event that deal chats store, and finds a damaged one', async () => {
    const api = await start({ roles: ['api'] });
    const dealId = await api.newDeal();
    const large = requested(randomUUID(), { Noise: randomBytes(9000).toString('hex') });
    const closed = requested(randomUUID());
    for (const event of [requested(dealId), large, closed]) await api.request(event);
    await api.create(members(dealId, [anna]));
    await api.post('document-requested', {});
    await api.ok('POST', `/deals/${closed.DealId}/documents/${closed.DocumentId}/cancel`);
    const { app, letters, logged, ok } = await start({ dir: api.dir, env: { VESTNIK_PARK_LIMIT_SECONDS: '0.1' } });
    await until(async () => (await letters()).length === 2 && logged('closed-request-dropped')[0]);
    const [invalid, expired] = await letters();
    await ok('POST', `/crm/dead-letters/${invalid.id}/discard`);
    await ok('POST', `/crm/dead-letters/${expired.id}/replay`);

    const stored = await wholeLog(app.log);
    assert.deepEqual(
      stored.filter(({ stream, event }) => !isOurs(stream) || flawOf(stream, event)),
      [],
    );
    const { stream, event } = stored.find(({ event }) => event.type === 'DocumentCardPosted');
    const damaged = { ...event, card: { ...event.card, seq: '1' } };
    assert.equal(flawOf(stream, damaged), 'DocumentCardPosted is malformed: card.seq');
  });

  it('knows the events of every stream that is projected', () =>
    assert.deepEqual(
      projections.map(({ prefix }) => prefix).filter((name) => !flawOf(`${name}-1`, { type: 'Unheard' })),
      [],
    ));
});
