import { z } from 'zod';
import type { App } from '../../../application/app.js';
import { mailIsOff } from '../../../application/broadcasts/outlets.js';
import { compileMail } from '../../../application/mail/compile.js';
import { acceptMailContent } from '../../../application/mail/content.js';
import { fillMail } from '../../../application/mail/fill.js';
import { previewMail, sendTestMail } from '../../../application/mail/preview.js';
import { resolveMail } from '../../../application/mail/templates.js';
import { sampleToken } from '../../../application/mail/unsubscribe.js';
import type { Channel } from '../../../application/ports/channel.js';
import type { MailSend } from '../../../application/ports/mail-operation.js';
import { getSubscriber } from '../../../application/subscribers/queries.js';
import { parseMailbox } from '../../../domain/mail-content.js';
import { ok } from '../../../domain/result.js';
import { mailInput } from './broadcast-content.js';
import { route, type Route } from './route.js';
import { identifier } from './schemas.js';

const params = z.object({ id: identifier });
const subscriberId = identifier.optional().describe('Whose values to fill in. Without it, the fallbacks show');
const address = z.string().refine((text) => parseMailbox(text)?.address === text, 'expected one address');
const maxTestRecipients = 10;
const mailAnswer = z.object({ subject: z.string(), html: z.string().nullable(), text: z.string() });
const nobody = { name: null, email: null, language: null, fields: {} };

interface Options {
  app: App;
  publicUrl?: string;
  /** Undefined when email is off. */
  channel?: Channel<MailSend>;
}

export const campaignRoutes = ({ app, publicUrl, channel }: Options): Route[] => [
  route({
    method: 'POST',
    path: '/previews/email',
    summary: 'Show email content as one subscriber would get it, without tracking. Nothing is saved',
    body: z.strictObject({ content: mailInput, subscriberId }),
    answer: mailAnswer,
    async handle({ actor, body }) {
      await app.readModels.catchUp();
      const reader = body.subscriberId === undefined ? ok(nobody) : await getSubscriber(app, actor, body.subscriberId);
      if (!reader.ok) return reader;
      const content = await resolveMail(app, body.content);
      if (!content.ok) return content;
      const accepted = await acceptMailContent(app, content.value);
      const compiled = accepted.ok ? await compileMail(content.value) : accepted;
      if (!compiled.ok) return compiled;
      const extras = { messageId: '', unsubscribeUrl: `${publicUrl ?? ''}/u/${sampleToken}` };
      const { subject, html = null, text } = fillMail(compiled.value, reader.value, extras).operation;
      return ok({ subject, html, text });
    },
  }),
  route({
    method: 'GET',
    path: '/broadcasts/{id}/preview',
    summary: 'Show a campaign as one subscriber would get it, without tracking',
    params,
    query: z.strictObject({ subscriberId }),
    answer: mailAnswer,
    async handle({ actor, params: { id }, query }) {
      const preview = await previewMail(app, actor, { broadcastId: id, publicUrl, ...query });
      if (!preview.ok) return preview;
      const { subject, html = null, text } = preview.value.operation;
      return ok({ subject, html, text });
    },
  }),
  route({
    method: 'POST',
    path: '/broadcasts/{id}/test',
    summary: "Send a campaign's preview to a few addresses. It leaves no trace in the ledger or the statistics",
    params,
    body: z.strictObject({
      to: z.union(
        [address, z.array(address).min(1).max(maxTestRecipients)],
        `expected 1 to ${maxTestRecipients} addresses`,
      ),
      subscriberId,
    }),
    answer: z.object({
      results: z.array(z.object({ to: z.string(), accepted: z.boolean(), reason: z.string().nullable() })),
    }),
    async handle({ actor, params: { id }, body }) {
      if (!channel) return mailIsOff();
      const request = { broadcastId: id, publicUrl, subscriberId: body.subscriberId, to: [body.to].flat() };
      const sent = await sendTestMail(app, channel, actor, request);
      return sent.ok ? ok({ results: sent.value }) : sent;
    },
  }),
];
