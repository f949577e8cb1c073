import { startReceiver } from '../../adapters/sandbox/receiver/receiver.js';
import { storeAsset } from '../../application/content/assets.js';
import { sendMessage } from '../../application/messages/commands.js';
import type { App } from '../../application/runtime/app.js';
import { addEndpoint } from '../../application/webhooks/commands.js';
import { operator } from '../../domain/access/actor.js';
import { feedEventTypes } from '../../domain/webhooks/feed-event.js';
import { valueOf } from '../commands/support/value-of.js';
import type { Scene } from './scene.js';

/** Each order is a new customer's, so it brings a mail to the demo's inbox and a webhook to this page. */
async function ship(app: App, order: number): Promise<void> {
  const invoice = Buffer.from(`Invoice for order ${order}\r\n`);
  const { id: assetId } = valueOf(await storeAsset(app, operator, invoice, app.random.uuid()));
  valueOf(
    await sendMessage(app, operator, app.random.uuid(), {
      channel: 'email',
      sender: 'orders',
      to: { email: `customer-${order}@example.org` },
      content: { subject: 'Order {{data.order}} has shipped', text: 'It will be with you on {{data.day}}.' },
      data: { order, day: 'Friday' },
      attachments: [{ assetId, fileName: `invoice-${order}.txt` }],
    }),
  );
}

export async function startWebhookScene(): Promise<Scene> {
  let app: App | undefined;
  let [secret, order] = ['', 1042];
  const receiver = await startReceiver({
    secret: () => secret,
    async shipOrder() {
      if (!app) throw new Error('The demo is still starting');
      await ship(app, order++);
    },
  });
  return {
    link: { title: 'Webhook receiver', russianTitle: 'Приёмник вебхуков', url: receiver.url },
    async begin(service) {
      app = service.app;
      const spec = { url: `${receiver.url}/webhook`, events: [...feedEventTypes], active: true };
      ({ secret } = valueOf(await addEndpoint(app, operator, app.random.uuid(), spec)));
    },
    close: receiver.close,
  };
}
