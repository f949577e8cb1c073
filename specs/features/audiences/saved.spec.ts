import assert from 'node:assert/strict';
import { peopleCsv } from '../../support/api.js';
import { startService } from '../../support/service.js';

describe('a saved segment', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  before(async () => {
    service = await startService();
    await service.ok('POST', '/subscribers/import', peopleCsv(4));
  });
  after(() => service.stop());

  const stage = (at: number) => ({ funnelStageMin: at, funnelStageMax: at });
  const save = (name: string, segment: object, headers = {}) =>
    service.api('POST', '/segments', { name, segment }, headers);
  const count = (segment: object) => service.api('POST', '/audiences/count', { audience: { everyone: true, segment } });
  const create = (segment: object, more = {}) =>
    service.ok('POST', '/broadcasts', { audience: { everyone: true, segment }, content: { text: 'Hi' }, ...more });
  const refusalOf = ({ status, body }) => [status, body.code, body.field];
  async function recipientsOf(id: string) {
    await service.reaches(id, 'done');
    return (await service.ledger(id)).map(({ subscriberId }) => subscriberId).join(' ');
  }

  it('is fixed into a broadcast when that is scheduled, and a draft follows it until then', async () => {
    await save('Тёплые / warm', stage(1));
    const segment = { saved: 'Тёплые / warm' };
    const scheduled = await create(segment, { sendAt: '2099-01-01T00:00:00Z' });
    const [draft, orphan] = [await create(segment, { draft: true }), await create(segment, { draft: true })];
    await save('Тёплые / warm', stage(2));
    await service.ok('POST', `/broadcasts/${draft.id}/send`);
    await service.ok('DELETE', `/segments/${encodeURIComponent('Тёплые / warm')}`);

    await service.ok('POST', `/broadcasts/${draft.id}/send`);
    await service.ok('PATCH', `/broadcasts/${scheduled.id}`, { sendAt: null });
    assert.deepEqual([await recipientsOf(scheduled.id), await recipientsOf(draft.id)], ['u-1', 'u-2']);
    assert.deepEqual(refusalOf(await service.api('POST', `/broadcasts/${orphan.id}/send`)), [
      422,
      'segment-not-found',
      'audience.segment.saved',
    ]);
    assert.deepEqual((await service.ok('GET', '/segments')).items, []);
  });

  it('holds beside other conditions, follows those that it names, and cannot be forged', async () => {
    await save('early', { funnelStageMax: 2 });
    await save('ends', { anyOf: [{ saved: 'early' }, stage(4)] });
    assert.equal((await count({ saved: 'ends', funnelStageMax: 3 })).body.matching, 2);
    await save('early', stage(1));
    assert.equal((await count({ saved: 'ends', definition: {} })).body.matching, 2);
    assert.deepEqual(refusalOf(await save('early', { saved: 'ends' })), [422, 'segment-circular', 'segment.saved']);
  });

  it('refuses a stale change', async () => {
    const { version } = (await save('shared', stage(1))).body;
    const headers = { 'if-match': `"${version}"` };
    assert.equal((await save('shared', stage(2), headers)).status, 201);
    assert.equal((await save('shared', stage(3), headers)).status, 412);
    assert.deepEqual((await service.ok('GET', '/segments/shared')).segment, stage(2));
  });

  it('refuses a slip that would reach everyone, and a segment that is too large', async () => {
    const refusals = [
      await count({ anyOf: [stage(1), { fields: { ctiy: { present: false } } }] }),
      await save('slip', { engagement: { broadcastId: 'nothing', clicked: false } }),
      await count({ anyOf: [] }),
      await count({ anyOf: Array.from({ length: 30 }, (_, at) => stage(at)) }),
      await save('  ', {}),
    ];
    assert.deepEqual(refusals.map(refusalOf), [
      [422, 'field-unknown', 'audience.segment.anyOf.1.fields.ctiy'],
      [422, 'broadcast-not-sent', 'segment.engagement.broadcastId'],
      [400, 'invalid-request', 'audience.segment.anyOf'],
      [422, 'segment-too-large', 'audience.segment'],
      [400, 'invalid-request', 'name'],
    ]);
  });

  it('warns of a condition on clicks that were not tracked', async () => {
    const { id } = await create(stage(3));
    const { warnings } = (await count({ engagement: { broadcastId: id, clicked: false } })).body;
    assert.deepEqual([warnings[0].code, warnings[0].field], ['not-tracked', 'audience.segment.engagement.clicked']);
  });
});
