import assert from 'node:assert/strict';
import { leaveLists } from '../../../application/people/commands.js';
import { admitPage, orderAdmission } from '../../../application/sequences/admissions.js';
import { operator } from '../../../domain/access/actor.js';
import { eachWithPeople } from './support.js';

describe('tidying lists and fields', () => {
  const t = eachWithPeople();
  const keys = async () => (await t.ok('GET', '/lists')).items.map(({ key }) => key);

  it('deletes a list under all its names, and keeps its people and the wish of those who left it', async () => {
    await t.ok('POST', '/lists', { name: 'news', title: 'Daily', public: true });
    await t.ok('PATCH', '/lists/news', { title: 'Weekly' });
    for (const id of ['a', 'b', 'c']) await t.save({ id, lists: ['news', 'other'] });
    await leaveLists(t.app, operator, 'c', ['news']);
    assert.equal((await t.api('DELETE', '/lists/news', undefined, { 'If-Match': '"old"' })).status, 412);

    assert.deepEqual(await t.ok('DELETE', '/lists/Daily'), { removed: 2 });
    assert.deepEqual([await keys(), (await t.get('a')).lists], [['other'], ['other']]);
    for (const method of ['GET', 'DELETE']) assert.equal((await t.api(method, '/lists/news')).status, 404);
    assert.equal((await fetch(`${t.url}/signup/news`)).status, 404);

    for (const name of ['Daily', 'Weekly', 'news']) assert.equal((await t.ok('POST', '/lists', { name })).members, 0);
    assert.deepEqual(await keys(), ['Daily', 'Weekly', 'news', 'other']);
    assert.deepEqual((await t.save({ id: 'c', lists: ['news'] })).lists, []);
  });

  it('keeps a list that a waiting broadcast is to spare', async () => {
    await t.save({ id: 'a', lists: ['staff'] });
    const audience = { everyone: true, excludeLists: ['staff'] };
    const { id } = await t.ok('POST', '/broadcasts', {
      audience,
      content: { text: 'Hi' },
      sendAt: '2040-01-01T00:00:00Z',
    });
    const { status, body } = await t.api('DELETE', '/lists/staff');
    assert.deepEqual([status, body.code, body.details], [409, 'list-in-use', { broadcastId: id }]);
    await t.ok('POST', `/broadcasts/${id}/cancel`);
    await t.ok('DELETE', '/lists/staff');
  });

  it('keeps a list while a sequence enrols an audience that names it', async () => {
    await t.save({ id: 'a', lists: ['staff', 'news'] });
    const steps = [{ set: { funnelStage: 1 } }];
    const { id } = await t.ok('POST', '/sequences', {
      name: 'S',
      active: true,
      trigger: { type: 'event', name: 'paid' },
      steps,
    });
    // No process follows sequences here, so the enrolment stays under way.
    const audience = { lists: ['news'], excludeLists: ['staff'] };
    assert.ok((await orderAdmission(t.app, operator, id, { id: 'order', audience, count: 1 })).ok);
    for (const name of ['news', 'staff'])
      assert.equal((await t.api('DELETE', `/lists/${name}`)).body.code, 'list-in-sequence');
    await admitPage(t.app, id, undefined);
    await t.ok('DELETE', '/lists/staff');
  });

  it('does not take the removal of a member whose id is two dots for the deletion of the list', async () => {
    for (const id of ['a', '..']) await t.save({ id, lists: ['news'] });
    assert.equal((await t.api('DELETE', '/lists/news/members/..')).status, 405);
    assert.equal((await t.ok('GET', '/lists/news')).members, 2);
  });

  it('hides a field and still offers and matches its values', async () => {
    await t.import('id,City\na,Perm\nb,Kazan\nc,Kazan\nd,');
    await t.ok('PATCH', '/fields/City', { hidden: true });
    assert.deepEqual((await t.ok('GET', '/fields')).items, [{ name: 'City', hidden: true }]);
    assert.deepEqual(await t.ok('GET', '/fields/city/values'), { values: ['Kazan', 'Perm'] });
    assert.equal(await t.select({ everyone: true, segment: { fields: { City: 'Perm' } } }), 'a');
    assert.deepEqual(await t.ok('PATCH', '/fields/City', { hidden: false }), { name: 'City' });
    assert.equal((await t.api('PATCH', '/fields/Ctiy', { hidden: true })).status, 404);
  });
});
