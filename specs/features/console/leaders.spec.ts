import assert from 'node:assert/strict';
import { createBroadcast } from '../../../application/broadcasts/commands.js';
import { password } from '../access/support.js';
import { button, confirm, consoleForSuite, field, sees } from './support.js';

describe('leaders and colleagues in the console', () => {
  const suite = consoleForSuite();

  it('appoints a first leader, approves only the text that was shown, and offers a viewer none of it', async () => {
    const { app, ok, reaches, sandbox } = suite.service;
    await ok('POST', '/subscribers', { id: 'olga', name: 'Olga', telegramId: 1 });
    await ok('POST', '/subscribers', { name: 'Anna', telegramId: 2, leaderId: 'olga', optinMarketing: true });
    await ok('PATCH', '/policy', { leaders: { approval: true } });
    const page = await suite.open('');
    await page.getByRole('link', { name: 'Leaders' }).click();
    await button(page, 'Appoint a leader').click();
    await field(page, 'Who').fill('Olga');
    await page.getByRole('dialog').getByRole('button', { name: 'Olga' }).click();
    await confirm(page, 'Appoint');
    const request = { audience: { leaderId: 'olga' }, content: { text: 'Come on Friday' } };
    assert.ok((await createBroadcast(app, { kind: 'person', id: 'olga', admin: false }, 'b', request)).ok);

    const { setupUrl } = await ok('POST', '/users', { login: 'vic', role: 'viewer' });
    const viewer = await suite.open(new URL(setupUrl).hash, { signedIn: false });
    for (const name of ['New password', 'Once more']) await field(viewer, name).fill(password);
    await button(viewer, 'Save and sign in').click();
    await viewer.getByRole('link', { name: 'Leaders' }).click();
    await viewer.getByRole('cell', { name: 'Olga', exact: true }).waitFor();
    assert.deepEqual(await viewer.locator('main button').allInnerTexts(), []);
    await viewer.getByRole('link', { name: 'Come on Friday' }).click();
    await sees(viewer, 'This awaits an administrator');
    assert.deepEqual(await viewer.locator('main button').allInnerTexts(), []);

    await page.goto('/#/broadcasts/b');
    await button(page, 'Approve').click();
    const changed = { content: { text: '{{name|Friend}}, come on Monday' }, sendAtLocal: '2020-01-10T10:00' };
    await ok('PATCH', '/broadcasts/b', changed);
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('button', { name: 'Approve' }).click();
    for (const text of ['has just been changed', 'Olga, come on Monday', '{{name|Friend}}', 'each person’s own time'])
      await dialog.getByText(text).first().waitFor();
    assert.equal((await ok('GET', '/broadcasts/b')).status, 'awaiting-approval');
    await confirm(page, 'Approve');
    await reaches('b', 'done');
    assert.deepEqual(
      sandbox.chat(2).map(({ text }) => text),
      ['Anna, come on Monday'],
    );
  });
});
