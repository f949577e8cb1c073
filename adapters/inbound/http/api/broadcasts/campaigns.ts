import { z } from 'zod';
import { loadBroadcast } from '../../../../../application/broadcasts/decide.js';
import {
  previewMail,
  previewUnsaved,
  sendTestMail,
  type TestResult,
} from '../../../../../application/broadcasts/mail-preview.js';
import { mailInput } from '../../../../../application/content/mail/rules.js';
import { resolveMail } from '../../../../../application/content/mail/templates.js';
import { mailIsOff } from '../../../../../application/content/unset-settings.js';
import { contentWarnings } from '../../../../../application/content/warnings.js';
import type { Lane } from '../../../../../application/delivery/pacing/lane.js';
import type { Channel, Dispatch } from '../../../../../application/ports/channel.js';
import type { MailSend } from '../../../../../application/ports/mail-operation.js';
import { unknownSender } from '../../../../../application/runtime/senders.js';
import { parseMailbox } from '../../../../../domain/content/mail-content.js';
import { ok, type Result } from '../../../../../domain/kernel/result.js';
import { laneOf } from '../../../../../domain/kernel/sender.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, showing } from '../../frame/schemas.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';
import { senderInput } from '../kernel/schemas.js';
import { warned, warnings } from '../kernel/warnings.js';

const params = z.object({ id: identifier });
const subscriberId = identifier.optional().describe('Whose values to fill in. Without it, the fallbacks show');
const address = z.string().refine((text) => parseMailbox(text)?.address === text, 'expected one address');
const maxTestRecipients = 10;
const mailAnswer = z.object({ subject: z.string(), html: z.string().nullable(), text: z.string() });

function shown(preview: Result<Dispatch<MailSend>>): Result<z.output<typeof mailAnswer>> {
  if (!preview.ok) return preview;
  const { subject, html = null, text } = preview.value.operation.letter();
  return ok({ subject, html, text });
}

const testInput = z.strictObject({
  to: z
    .union([address, z.array(address).min(1).max(maxTestRecipients)], `expected 1 to ${maxTestRecipients} addresses`)
    .transform((given) => [given].flat()),
  subscriberId,
});

const testAnswer = z.object({
  results: z.array(z.object({ to: z.string(), accepted: z.boolean(), ...optionalReasonFields() })),
});

const showResults = showing((results: TestResult[]) => ({
  results: results.map((result) => ({ ...result, ...showOptionalReason(result.reason) })),
}));

interface Options {
  publicUrl?: string;
  /** One for each relay. */
  lanes: readonly Lane[];
}

const relayOf = (lanes: readonly Lane[], sender: string | undefined): Channel | undefined =>
  lanes.find(({ id }) => id === laneOf('email', sender))?.channel;

export const campaignRoutes = ({ publicUrl, lanes }: Options): Route[] => [
  route({
    method: 'POST',
    path: '/previews/email',
    summary: 'Show email content as one subscriber would get it, without tracking. Nothing is saved',
    right: 'preview content',
    body: z.strictObject({ content: mailInput, subscriberId }),
    answer: mailAnswer.extend({ warnings }),
    async handle({ app, actor, body: { content, ...reader } }) {
      const resolved = await resolveMail(app, content);
      if (!resolved.ok) return resolved;
      const preview = await previewUnsaved(app, actor, resolved.value, { ...reader, publicUrl });
      return warned(shown(preview), () => contentWarnings(app, resolved.value));
    },
  }),
  route({
    method: 'POST',
    path: '/previews/email/test',
    summary: 'Send the preview of email content to a few addresses. Nothing is saved',
    right: 'preview content',
    body: testInput.extend({ content: mailInput, sender: senderInput.optional() }),
    answer: testAnswer,
    async handle({ app, actor, body: { content, sender, to, ...reader } }) {
      const channel = relayOf(lanes, sender);
      if (!channel) return unknownSender(app, 'email', sender) ?? mailIsOff();
      const resolved = await resolveMail(app, content);
      if (!resolved.ok) return resolved;
      const preview = await previewUnsaved(app, actor, resolved.value, { ...reader, publicUrl });
      return showResults(await sendTestMail(app, channel, preview, { to, publicUrl }));
    },
  }),
  route({
    method: 'GET',
    path: '/broadcasts/{id}/preview',
    summary: 'Show a campaign as one subscriber would get it, without tracking',
    right: 'see a broadcast',
    params,
    query: z.strictObject({ subscriberId }),
    answer: mailAnswer,
    handle: async ({ app, actor, params: { id }, query }) =>
      shown(await previewMail(app, actor, { broadcastId: id, publicUrl, ...query })),
  }),
  route({
    method: 'POST',
    path: '/broadcasts/{id}/test',
    summary: "Send a campaign's preview to a few addresses. It leaves no trace in the ledger or the statistics",
    right: 'preview content',
    params,
    body: testInput,
    answer: testAnswer,
    async handle({ app, actor, params: { id }, body: { to, ...reader } }) {
      const campaign = await loadBroadcast(app, actor, id);
      const sender = campaign.ok && campaign.value.channel === 'email' ? campaign.value.sender : undefined;
      const channel = relayOf(lanes, sender);
      if (!channel) return unknownSender(app, 'email', sender) ?? mailIsOff();
      const preview = await previewMail(app, actor, { broadcastId: id, publicUrl, ...reader });
      return showResults(await sendTestMail(app, channel, preview, { to, publicUrl }));
    },
  }),
];
