import { z } from 'zod';
import { channelRules } from '../../../../../application/content/channels.js';
import { dataInput } from '../../../../../application/content/data-schema.js';
import { fileNameInput, mannerInput } from '../../../../../application/content/telegram/content-schema.js';
import type { Recipient } from '../../../../../application/messages/addressee.js';
import type { MessageRequest } from '../../../../../application/messages/commands.js';
import { maxAttachments } from '../../../../../domain/content/asset.js';
import { onUnknownPolicies } from '../../../../../domain/delivery/delivery.js';
import type { ChannelName } from '../../../../../domain/kernel/channel.js';
import { categories } from '../../../../../domain/people/consent.js';
import { identifier } from '../../frame/schemas.js';
import { byChannel, sendAtInput, senderInput } from '../kernel/schemas.js';

export const attachment = z.strictObject({
  assetId: identifier.describe('The id of a file from POST /assets'),
  fileName: fileNameInput.regex(/\S/, 'expected some text'),
});

const ownKeys = {
  telegram: {
    to: z.strictObject({ telegramId: z.int().positive().describe('Of someone who has started this bot') }).optional(),
    ...mannerInput,
  },
  email: {
    to: z.strictObject({ email: z.string().trim().describe('They need not be a subscriber yet') }).optional(),
    attachments: z.array(attachment).max(maxAttachments).optional(),
  },
} satisfies Record<ChannelName, z.ZodRawShape>;

type Given = Omit<MessageRequest, keyof Recipient> &
  Partial<{ subscriberId: string } & Extract<Recipient, { to: object }>>;

const inputOn = (
  channel: ChannelName,
  named: z.ZodType<ChannelName>,
): z.ZodType<Given> & z.core.$ZodTypeDiscriminable =>
  z.strictObject({
    channel: named,
    content: channelRules[channel].schemas.single,
    sender: senderInput.optional(),
    subscriberId: identifier.optional().describe('Give this or to'),
    ...ownKeys[channel],
    data: dataInput.optional(),
    category: z.enum(categories).nullable().optional().describe('Without one, no consent is needed'),
    sendAt: sendAtInput,
    onUnknown: z.enum(onUnknownPolicies).optional(),
  });

// A schema that fails builds an error, which would cost every usual request more than its whole validation.
const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

/** An email address names the channel by itself, and attachments may stand among a mail's other parts. */
function inUsualForm(body: unknown): unknown {
  const given = fieldsOf(body);
  const withChannel = typeof fieldsOf(given.to).email === 'string' ? { channel: 'email', ...given } : body;
  const { attachments, ...content } = fieldsOf(given.content);
  if (!Array.isArray(attachments) || 'attachments' in given) return withChannel;
  return { ...fieldsOf(withChannel), content, attachments };
}

export const messageInput = z.preprocess(
  inUsualForm,
  byChannel(inputOn).refine(
    (body): body is MessageRequest => (body.subscriberId === undefined) !== (body.to === undefined),
    {
      path: ['subscriberId'],
      error: 'expected exactly one of subscriberId and to',
    },
  ),
);
