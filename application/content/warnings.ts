import type { MailContent } from '../../domain/content/mail-content.js';
import type { TelegramContent } from '../../domain/content/telegram-content.js';
import { excerpt } from '../../domain/content/telegram-limits.js';
import type { Warning } from '../../domain/kernel/warning.js';
import { assets } from '../../projections/content/library.js';
import type { App } from '../runtime/app.js';
import { compileOn } from './mail/compile.js';
import { nobody, sampleOf } from './mail/sample.js';

const sentences = {
  'link-incomplete': 'leads nowhere: write a whole address, such as https://example.org',
  'image-unsupported': 'will not show in most mail programs: use PNG, JPEG or GIF',
  'image-private': 'is a private file, which readers cannot fetch: upload it without private=true',
  'foreign-tag': "is another tool's tag, and goes out as it is: write {{name}} or {{FIELD}}",
  'custom-emoji':
    'is a custom emoji. It turns plain unless the bot has a username from Fragment or, outside channels, an owner with Premium',
};

type Found = [code: keyof typeof sentences, found: string];

const maxWarnings = 20;
/** Between slices of the HTML, the sender gets the thread. */
const sliceChars = 50_000;

/** As in `*|FNAME|*`, `%%name%%`, `%FIRSTNAME%`, `{% if %}`, `{$name}` and `[[name]]`. */
const foreignTags =
  /\*\|[^|\n]{1,60}\|\*|%%[\w .-]{1,60}%%|%[A-Z][A-Z_-]{3,40}%|\{%[^%]{1,200}%\}|\{\$\w{1,60}\}|\[\[[\w .]{1,60}\]\]/g;

const tagsIn = (text: string): Found[] => (text.match(foreignTags) ?? []).map((tag) => ['foreign-tag', tag]);

/** Telegram does not say beforehand whether a bot may use them. One warning stands for them all. */
function firstCustomEmoji({ text = '', entities = [] }: TelegramContent): Found[] {
  const emoji = entities.find(({ type }) => type === 'custom_emoji');
  return emoji ? [['custom-emoji', text.slice(emoji.offset, emoji.offset + emoji.length)]] : [];
}

/** A mail has no address of its own, so only a whole one works, or an anchor within it. */
function leadsSomewhere(url: string): boolean {
  if (/^(#|\{\{)/.test(url) || tagsIn(url).length > 0) return true;
  // A host with a port reads as a scheme, and a scheme has no dot.
  return /^https?:/i.test(url)
    ? /^https?:\/\/(?!https?:)[^\s/?#]+(?:[/?#]|$)/i.test(url)
    : /^[a-z][a-z\d+-]*:./i.test(url);
}

async function faultsOfImage(app: App, url: string): Promise<Found[]> {
  const [, id] = /\/assets\/([\da-f]{64})$/.exec(url) ?? [];
  if (id === undefined)
    return /^data:image\/svg|^[^?#]*\.svgz?(?:[?#]|$)/i.test(url) ? [['image-unsupported', url]] : [];
  await app.readModels.catchUp();
  const file = await app.documents.get(assets, id);
  if (file?.private) return [['image-private', url]];
  return file && !file.contentType.startsWith('image/') ? [['image-unsupported', url]] : [];
}

async function faultsInHtml(app: App, html: string): Promise<Found[]> {
  // The HTML library is loaded on first use, which keeps start-up quick.
  const { Parser } = await import('htmlparser2');
  const found: Found[] = [];
  const images = new Set<string>();
  const parser = new Parser({
    onopentag(name, { href, src }) {
      const url = (name === 'img' ? src : name === 'a' || name === 'area' ? href : undefined)?.trim();
      if (name === 'svg') found.push(['image-unsupported', '<svg>']);
      if (url !== undefined && !leadsSomewhere(url)) found.push(['link-incomplete', url]);
      else if (url !== undefined && name === 'img') images.add(url);
    },
  });
  for (let start = 0; start < html.length; start += sliceChars) {
    if (start > 0) await app.clock.sleep(0);
    parser.write(html.slice(start, start + sliceChars));
  }
  parser.end();
  for (const url of images) found.push(...(await faultsOfImage(app, url)));
  return found;
}

/** Gmail shows this much of a mail's HTML, and hides the rest behind a link, the way to unsubscribe included. */
const clippedFromBytes = 102_000;
/** About what a link grows by when it is tracked. */
const trackedLinkBytes = 150;

function clipping(html: string, part: string): Warning[] {
  const bytes = Buffer.byteLength(html) + trackedLinkBytes * (html.match(/href=["']?http/gi)?.length ?? 0);
  if (bytes <= clippedFromBytes) return [];
  const [kilobytes, limit] = [Math.ceil(bytes / 1000), clippedFromBytes / 1000];
  const message = `The mail is about ${kilobytes} kB of HTML, and Gmail clips one above ${limit} kB: shorten it`;
  return [{ code: 'mail-clipped', message, field: `content.${part}`, details: { kilobytes, limit } }];
}

/** Markdown is judged by the HTML that it gives. If it gives none, acceptance refuses it and says why. */
async function laidOut(app: App, { subject = '', ...content }: Partial<MailContent>): Promise<string> {
  const compiled = await compileOn(app, { subject, ...content });
  const sample = compiled.ok ? sampleOf(compiled.value, nobody, app.publicUrl ?? 'https://example.org') : compiled;
  return sample.ok ? (sample.value.operation.letter().html ?? '') : '';
}

/** What would go out other than its writer surely meant. */
export async function contentWarnings(app: App, content: Partial<MailContent> & TelegramContent): Promise<Warning[]> {
  const { subject = '', preheader = '', markdown, text = '', entities = [], buttons = [] } = content;
  const [body, html] =
    markdown === undefined ? ['html', content.html ?? ''] : ['markdown', await laidOut(app, content)];
  const byPart: Record<string, Found[]> = {
    subject: tagsIn(subject),
    preheader: tagsIn(preheader),
    [body]: [...(html ? await faultsInHtml(app, html) : []), ...tagsIn(markdown ?? html)],
    text: [...[text, ...entities.map(({ url = '' }) => url)].flatMap(tagsIn), ...firstCustomEmoji(content)],
    buttons: buttons.flat().flatMap((button) => [button.text, button.url ?? ''].flatMap(tagsIn)),
  };
  const warnings = new Map<string, Warning>();
  for (const [part, faults] of Object.entries(byPart)) {
    for (const [code, whole] of faults) {
      const found = excerpt(whole, 80);
      const message = `"${found}" ${sentences[code]}`;
      if (!warnings.has(message))
        warnings.set(message, { code, message, field: `content.${part}`, details: { found } });
    }
  }
  return [...clipping(html, body), ...warnings.values()].slice(0, maxWarnings);
}
