import assert from 'node:assert/strict';
import { peopleCsv } from '../../support/api.js';
import { expireOld } from '../retention/support.js';
import { button, consoleForSuite, sees } from './support.js';

describe("an expired broadcast's screen", () => {
  const suite = consoleForSuite();

  it('says that its recipients are gone, and offers nothing that needs them', async () => {
    const { app, ok, reaches } = suite.service;
    await ok('POST', '/subscribers/import', peopleCsv(3));
    const { id } = await ok('POST', '/broadcasts', { audience: { leaderId: 'lead' }, content: { text: 'Hello' } });
    await reaches(id, 'done');
    await expireOld(app);
    const page = await suite.open(`#/broadcasts/${id}`);
    await sees(page, /The list of recipients has expired/);
    for (const name of ['Recall', 'Write to those who were not reached'])
      assert.equal(await button(page, name).count(), 0);
    const russian = await suite.open(`#/broadcasts/${id}`, { locale: 'ru-RU' });
    await sees(russian, /Список получателей удалён по сроку хранения/);
  });
});
