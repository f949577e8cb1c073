import { consoleForSuite } from './support.js';

describe('the audit trail in the console', () => {
  const suite = consoleForSuite();

  it('names a single message by its words and its reader, and a webhook by its host', async () => {
    const { ok } = suite.service;
    await ok('POST', '/subscribers', { id: 'anna', name: 'Anna', telegramId: 71 });
    await ok('POST', '/messages', { subscriberId: 'anna', content: { text: 'Your order has shipped' } });
    await ok('POST', '/webhooks', { url: 'https://crm.example.org/hook', events: ['reply.received'], active: false });
    const page = await suite.open('#/audit');
    const message = page.getByRole('row', { name: /Submitted a message Your order has shipped/ });
    await message.getByRole('link', { name: 'Anna' }).waitFor();
    await page.getByRole('row', { name: /Added a webhook.* crm\.example\.org/ }).waitFor();
  });
});
