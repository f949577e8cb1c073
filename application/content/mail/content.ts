import { z } from 'zod';
import { layouts, type MailContent, type MailSource, parseMailbox } from '../../../domain/content/mail-content.js';
import { hasSlot } from '../../../domain/content/mail-template.js';
import type { ExpectedData } from '../../../domain/content/message-data.js';
import { checkMentions } from '../../../domain/content/template-check.js';
import { ok, refuse, type Refused, type Result } from '../../../domain/kernel/result.js';
import { foldName } from '../../../domain/people/field-values.js';
import { storedFieldNames } from '../../people/queries.js';
import type { App } from '../../runtime/app.js';
import { compileOn } from './compile.js';
import { has } from './pieces.js';

/** The content is one event, and must stay below EventStoreDB's append limit. */
const maxContentBytes = 700_000;
const maxLineChars = 500;
/** Reading Markdown takes some hundred times its size in memory. */
const maxMarkdownChars = 200_000;

const notBlank = z.string().regex(/\S/, 'expected some text');

const line = notBlank.max(maxLineChars).regex(/^[^\r\n]*$/, 'expected one line');

const mailbox = z
  .string()
  .max(400)
  .refine((text) => parseMailbox(text) !== undefined, 'expected one address: a@example.org or Name <a@example.org>');

/** Every part is optional here, as it is in a template. */
export const mailParts = z.strictObject({
  subject: line.optional(),
  preheader: line.optional().describe('What an inbox shows after the subject'),
  markdown: notBlank.optional().describe('In place of html. It is set in a layout, with the brand'),
  layout: z.enum(layouts).optional().describe('For markdown; card by default'),
  html: notBlank.optional(),
  text: notBlank.optional().describe('Derived from markdown or html when absent'),
  from: mailbox.optional().describe('MAIL_FROM by default'),
  replyTo: mailbox.optional(),
});

/** Checks only the shape: `acceptMailContent` judges the rest. */
export const mailContentInput: z.ZodType<MailContent> = mailParts
  .required({ subject: true })
  .refine(({ markdown, html, text }) => (markdown ?? html ?? text) !== undefined, {
    path: ['html'],
    error: 'expected markdown, html or text',
  });

export const mailContentAnswer: z.ZodType<MailContent> = z.object({
  subject: z.string(),
  preheader: z.string().optional(),
  markdown: z.string().optional(),
  layout: z.enum(layouts).optional(),
  html: z.string().optional(),
  text: z.string().optional(),
  from: z.string().optional(),
  replyTo: z.string().optional(),
});

/** Whether the parts go together, and are small enough to be compiled. */
export function checkMailParts(content: Partial<MailContent>): Result<null> {
  const { markdown, html, layout } = content;
  if (markdown !== undefined && html !== undefined && !hasSlot(html)) {
    const message = 'Give markdown or html, not both, unless the html has a {{content}} slot for the markdown';
    return refuse('invalid', 'markdown-with-html', message, { field: 'content.markdown' });
  }
  if (layout !== undefined && html !== undefined) {
    const message = 'A layout is for markdown; html brings its own';
    return refuse('invalid', 'layout-with-html', message, { field: 'content.layout' });
  }
  if ((markdown?.length ?? 0) > maxMarkdownChars) {
    const message = `Markdown holds at most ${maxMarkdownChars} characters; upload images and link to them`;
    return refuse('invalid', 'content-too-large', message, { field: 'content.markdown' });
  }
  if (Buffer.byteLength(JSON.stringify(content)) <= maxContentBytes) return ok(null);
  const message = `A mail holds at most ${maxContentBytes} bytes; upload images and link to them`;
  return refuse('invalid', 'content-too-large', message, { field: 'content.html' });
}

export const noBrowserLink = (): Refused =>
  refuse('invalid', 'browser-link-unavailable', 'A single message has no page, so it cannot link to {{browser_url}}', {
    field: 'content',
  });

/** Refuses content that could reach nobody as written. The caller has caught the read models up. */
export async function acceptMailContent(
  app: App,
  content: MailSource,
  data?: ExpectedData,
  coming: string[] = [],
): Promise<Result<null>> {
  const fits = checkMailParts(content);
  const compiled = fits.ok ? await compileOn(app, content) : fits;
  if (!compiled.ok) return compiled;
  if (typeof data === 'object' && has(compiled.value.html ?? [], 'browser')) return noBrowserLink();
  const mentions = compiled.value.mentions.filter(({ name }) => !['name', 'email'].includes(foldName(name)));
  if (mentions.length === 0) return ok(null);
  return checkMentions(mentions, ['email', 'unsubscribe_url', ...(await storedFieldNames(app)), ...coming], data);
}
