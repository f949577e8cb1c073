import { startInbox } from '../../adapters/sandbox/inbox/inbox.js';
import { createBroadcast } from '../../application/broadcasts/commands.js';
import { getBroadcast } from '../../application/broadcasts/queries.js';
import { patchBrand } from '../../application/content/brand.js';
import { saveTemplate } from '../../application/content/mail/templates.js';
import { saveSubscriber, type SubscriberInput } from '../../application/people/commands.js';
import type { App } from '../../application/runtime/app.js';
import { operator } from '../../domain/access/actor.js';
import type { MailContent } from '../../domain/content/mail-content.js';
import { valueOf } from '../commands/support/value-of.js';
import type { Scene } from './scene.js';

const list = 'newsletter';

// Vera is also in the bot's sample, as Вера, and can be merged. The last two get no campaign.
const readers: SubscriberInput[] = [
  { name: 'Vera', email: 'vera@example.org', fields: { city: 'Kazan' } },
  { name: 'Timur', email: 'timur@example.org', fields: { city: 'Ufa' } },
  { name: 'Nina', email: 'nina@example.org', fields: { city: 'Perm' } },
  { name: null, email: 'hello@example.org' },
  { name: 'Oleg', email: 'oleg@example.org', status: 'bounced' },
  { name: 'Rita', email: 'rita@example.org', status: 'unsubscribed' },
];

const sample = (site: string): MailContent => ({
  subject: '{{name|Friend}}, the spring programme is out',
  preheader: 'Twelve workshops, and a few places left in each',
  markdown: `# Hello, {{name|friend}}!

The spring workshops in {{city|your city}} are open for booking.

- **Pottery**, on Tuesdays
- **Sketching outdoors**, on Saturdays

[Book a place](${site}/book?city={{city|any}} "button")

Or read [the whole programme](${site}/programme) first.`,
});

const brand = {
  name: 'Spring Club',
  color: '#0f766e',
  footer: 'You get this because you joined the club.',
  address: '1 Example Street, Kazan',
};

const monthlyLetter: Partial<MailContent> = {
  subject: 'This month at the club',
  layout: 'letter',
  markdown: 'Dear {{name|friend}},\n\n{{content}}\n\nSee you soon,\nSpring Club',
};

export async function startInboxScene(): Promise<Scene> {
  let app: App | undefined;
  let latest: string | undefined;

  async function sendSample(): Promise<void> {
    if (!app) throw new Error('The demo is still starting');
    const request = { channel: 'email' as const, audience: { lists: [list] }, content: sample(`${inbox.url}/site`) };
    latest = valueOf(await createBroadcast(app, operator, app.random.uuid(), request)).id;
  }

  async function summary(): Promise<string> {
    if (!app || !latest) return 'No campaign yet.';
    const {
      total,
      sent,
      opened = 0,
      clicked = 0,
      unsubscribed = 0,
    } = valueOf(await getBroadcast(app, operator, latest)).stats;
    return `Latest campaign: ${sent} of ${total} sent, ${opened} opened, ${clicked} clicked, ${unsubscribed} unsubscribed.`;
  }

  const inbox = await startInbox({ sendSample, summary });
  return {
    environment: {
      SMTP_URL: inbox.smtpUrl,
      MAIL_FROM: 'Vestnik demo <news@example.org>',
      SMTP_URL__ORDERS: inbox.smtpUrl,
      MAIL_FROM__ORDERS: 'Vestnik demo orders <orders@example.org>',
    },
    link: { title: 'Email inbox', russianTitle: 'Почтовый ящик', url: inbox.url },
    async begin(service) {
      for (const reader of readers) {
        valueOf(await saveSubscriber(service.app, operator, { ...reader, lists: [list], optinMarketing: true }));
      }
      valueOf(await patchBrand(service.app, operator, brand));
      valueOf(await saveTemplate(service.app, operator, 'Monthly letter', monthlyLetter));
      valueOf(await saveTemplate(service.app, operator, 'Programme', sample(`${inbox.url}/site`)));
      app = service.app;
    },
    close: inbox.close,
  };
}
