import { z } from 'zod';
import { type Button, type Media, mediaTypes, type TelegramContent } from '../../../domain/content/telegram-content.js';
import { entityTypes } from '../../../domain/content/telegram-limits.js';
import type { Refusal } from '../../../domain/kernel/result.js';
import { parseTelegramHtml } from './html.js';

/** Far above what Telegram takes. They only bound the work spent on content that will be refused anyway. */
const maxTextUnits = 100_000;
const maxEntities = 2000;

const entity = z.strictObject({
  type: z.string().describe(`One of: ${entityTypes.join(', ')}`),
  offset: z.int().describe('In UTF-16 units'),
  length: z.int(),
  url: z.string().optional(),
  language: z.string().max(256).optional(),
  custom_emoji_id: z.string().optional(),
  // Not strict: a copied Bot API entity holds a whole User, and only its id is kept.
  user: z.object({ id: z.int() }).optional(),
  unix_time: z.int().optional(),
  date_time_format: z.string().max(16).optional(),
});

const set = z
  .record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]))
  .describe('Custom fields to set on the person who taps it; null clears one');

const button = z
  .strictObject({ text: z.string(), url: z.string().optional(), set: set.optional() })
  .transform(({ text, url, set }, context): Button => {
    if (url !== undefined && !set) return { text, url };
    return set && url === undefined ? { text, set } : reject(context, 'url', 'expected exactly one of url and set');
  });

const buttons = z.array(z.array(button).min(1)).describe('Rows of links and answers');

const poll = z.strictObject({
  question: z.string().max(maxTextUnits),
  options: z.array(z.string().max(maxTextUnits)).max(maxEntities),
  multiple: z.boolean().optional().describe('A voter may choose several options'),
});

/** With a `refusal`, the input is well formed, and the message stands by itself. */
function reject(
  context: z.RefinementCtx,
  key: string,
  message: string,
  refusal?: Pick<Refusal, 'code' | 'details'>,
): never {
  context.addIssue({ code: 'custom', path: [key], message, params: refusal });
  return z.NEVER;
}

const attached = {
  type: z.enum(mediaTypes),
  spoiler: z.boolean().optional().describe('Blurs a photo, video or animation until it is tapped'),
};

export const fileNameInput = z
  .string()
  .regex(/^[^\p{Cc}\p{Cs}"/\\]{1,128}$/u, 'expected up to 128 characters, without quotation marks or slashes');

const media = z
  .strictObject({
    ...attached,
    fileId: z
      .string()
      .regex(/^[\w-]{1,512}$/, 'expected a Telegram file_id; an address goes in url')
      .optional(),
    url: z.string().optional(),
    assetId: z.string().max(256).optional().describe('The id of a file from POST /assets'),
    fileName: fileNameInput.optional().describe('With assetId: what readers see a document or an audio file called'),
  })
  .transform(({ fileId, url, assetId, fileName, ...kind }, context): Media => {
    if (fileName !== undefined && assetId === undefined)
      return reject(context, 'fileName', 'expected only with assetId');
    const sources: Media[] = [];
    if (fileId !== undefined) sources.push({ ...kind, fileId });
    if (url !== undefined) sources.push({ ...kind, url });
    if (assetId !== undefined) sources.push({ ...kind, assetId, ...(fileName !== undefined && { fileName }) });
    const [only, another] = sources;
    return only && !another ? only : reject(context, 'fileId', 'expected exactly one of fileId, url and assetId');
  });

/** Content as a request gives it. Checks only its shape: `acceptContent` judges the rest. */
export const contentInput = z
  .strictObject({
    text: z.string().max(maxTextUnits).optional().describe('With media, the caption'),
    entities: z.array(entity).max(maxEntities).optional(),
    html: z.string().max(maxTextUnits).optional().describe("Telegram's HTML subset, instead of text and entities"),
    media: z.array(media).optional().describe('Several make an album'),
    captionAbove: z.boolean().optional().describe('Puts the caption above a photo, video or animation'),
    poll: poll.optional().describe('Instead of text and media'),
    buttons: buttons.optional(),
  })
  .transform(({ html, ...content }, context): TelegramContent => {
    if (html === undefined) return content;
    if (content.text !== undefined || content.entities !== undefined) {
      return reject(context, 'html', 'expected either html, or text with entities, but not both');
    }
    const parsed = parseTelegramHtml(html);
    if (!parsed.ok) return reject(context, 'html', parsed.refusal.message, parsed.refusal);
    return { ...parsed.value, ...content };
  });

/** Content as it is stored and shown. */
export const contentAnswer: z.ZodType<TelegramContent> = z.object({
  text: z.string().optional(),
  entities: z.array(z.object(entity.shape)).optional(),
  media: z
    .array(
      z.union([
        z.object({ ...attached, fileId: z.string() }),
        z.object({ ...attached, url: z.string() }),
        z.object({ ...attached, assetId: z.string(), fileName: z.string().optional() }),
      ]),
    )
    .optional(),
  captionAbove: z.boolean().optional(),
  poll: z.object(poll.shape).optional(),
  buttons: z
    .array(z.array(z.union([z.object({ text: z.string(), url: z.string() }), z.object({ text: z.string(), set })])))
    .optional(),
});

/** The keys of a request that say how its message arrives. */
export const mannerInput = {
  silent: z.boolean().optional().describe('In Telegram, it arrives without a sound'),
  linkPreview: z
    .boolean()
    .optional()
    .describe("In Telegram, whether a link's page is shown under the text; true by default"),
};
