import { ok, refuse, type Refused, type Result } from '../kernel/result.js';
import { foldName } from '../people/field-values.js';
import { copySizeFault, countUses, type FieldUses } from './copy-size.js';
import { dataNameIn, type ExpectedData, valueNamed } from './message-data.js';
import type { TelegramContent } from './telegram-content.js';
import { checkContent, checkEntityRanges, excerpt, refuseContent } from './telegram-limits.js';
import { type Person, type Placeholder, scan, urlTemplate } from './template-text.js';
import { fillContent } from './template.js';

interface Template {
  field: string;
  source: string;
  /** Placeholders may not begin before this position. */
  from: number;
}

/** A field that a template names, and the input that names it. */
export interface Mention {
  name: string;
  field: string;
  hasFallback: boolean;
}

export const mentionOf = ({ field: name, fallback }: Placeholder, field: string): Mention => ({
  name,
  field,
  hasFallback: fallback !== '',
});

const maxNamesShown = 20;

function link(field: string, url: string): Template {
  const source = urlTemplate(url);
  // A value in the scheme or the host would let a subscriber's data choose the site.
  const origin = /^[a-z]+:\/\/[^/?#]*/i.exec(source);
  return { field, source, from: origin ? origin[0].length : Infinity };
}

const templatesIn = ({ text = '', entities = [], media = [], poll, buttons = [] }: TelegramContent): Template[] => [
  { field: 'text', source: text, from: 0 },
  ...entities.flatMap(({ url }, index) => (url === undefined ? [] : [link(`entities.${index}.url`, url)])),
  ...media.flatMap((item, index) =>
    'url' in item ? [{ field: `media.${index}.url`, source: item.url, from: Infinity }] : [],
  ),
  ...(poll ? [{ field: 'poll.question', source: poll.question, from: 0 }] : []),
  ...(poll?.options ?? []).map((source, index) => ({ field: `poll.options.${index}`, source, from: 0 })),
  ...buttons.flatMap((row, rowIndex) =>
    row.flatMap((button, index) => [
      { field: `buttons.${rowIndex}.${index}.text`, source: button.text, from: 0 },
      ...(button.set ? [] : [link(`buttons.${rowIndex}.${index}.url`, button.url)]),
    ]),
  ),
];

/** Far above what Telegram takes, so `checkContent` still names the exact fault of all that is cheap to build. */
const maxValueChars = 100_000;
/** A batch of copies shares one content. */
const knownUses = new WeakMap<TelegramContent, FieldUses>();

export function telegramSizeFault(content: TelegramContent, person: Person): Refused | undefined {
  const fieldsIn = ({ source }: Template): string[] =>
    scan(source).flatMap((token) => ('field' in token ? token.field : []));
  const uses = knownUses.get(content) ?? countUses(templatesIn(content).flatMap(fieldsIn));
  knownUses.set(content, uses);
  return copySizeFault(uses, person, maxValueChars);
}

/** For a `{{` at `start` that begins no placeholder. */
export function describeMalformed(source: string, start: number): { placeholder: string; message: string } {
  const placeholder = excerpt(source.slice(start), 30);
  const message = `"${placeholder}" is not a placeholder: write {{name}} or {{name|fallback}}, or \\{{ for plain braces`;
  return { placeholder, message };
}

/** Refuses what can suit no recipient, and gives the custom fields that the content names. */
export function checkTemplate(content: TelegramContent): Result<Mention[]> {
  const mentions: Mention[] = [];
  for (const { field, source, from } of templatesIn(content)) {
    for (const token of scan(source)) {
      if (token.kind === 'malformed') {
        const { placeholder, message } = describeMalformed(source, token.start);
        return refuseContent('placeholder-malformed', field, message, { placeholder });
      }
      if (token.kind === 'escape') continue;
      if (token.start < from) {
        const placeholder = excerpt(source.slice(token.start, token.end));
        const message = `${placeholder} cannot stand in a media URL, nor in a link before the end of https://host/`;
        return refuseContent('placeholder-misplaced', field, message, { placeholder });
      }
      if (foldName(token.field) !== 'name') mentions.push(mentionOf(token, field));
    }
  }
  const fits = checkAtShortest(content);
  return fits.ok ? ok(mentions) : fits;
}

/** Tries one-letter values first, since a text or a label that is only a placeholder is not empty for everyone. */
function checkAtShortest(content: TelegramContent): Result<null> {
  const ranges = checkEntityRanges(content);
  if (!ranges.ok) return ranges;
  const short = checkContent(fillContent(content, () => 'x'));
  if (short.ok || !['text-too-long', 'caption-too-long'].includes(short.refusal.code)) return short;
  const { text } = fillContent({ text: content.text }, ({ fallback }) => (fallback === '' ? '' : 'x'));
  const shortest = checkContent({ text, media: content.media });
  return shortest.ok || shortest.refusal.code === 'content-empty' ? ok(null) : shortest;
}

function isMetBy(data: ExpectedData, { name, hasFallback }: Mention): boolean {
  const dataName = dataNameIn(name);
  return dataName !== undefined && (data === 'any' || hasFallback || valueNamed(data, dataName) !== undefined);
}

/** Without `data`, as in a broadcast, `data.NAME` can only be a custom field of that name. */
export function checkMentions(mentions: Mention[], fieldNames: string[], data?: ExpectedData): Result<null> {
  const folded = new Set(fieldNames.map(foldName));
  const unknown = mentions.find((each) => !folded.has(foldName(each.name)) && !(data && isMetBy(data, each)));
  if (!unknown) return ok(null);
  const name = excerpt(unknown.name);
  if (data && dataNameIn(name) !== undefined) {
    const message = `{{${name}}} has no value in data: give it one, or write a fallback, as in {{${name}|none}}`;
    return refuse('invalid', 'data-missing', message, { field: 'data', details: { name } });
  }
  const known = ['name', ...fieldNames.slice(0, maxNamesShown), ...(fieldNames.length > maxNamesShown ? ['…'] : [])];
  const message = `Unknown placeholder {{${name}}}: no subscriber has that field. Known: ${known.join(', ')}`;
  return refuseContent('placeholder-unknown', unknown.field, message, { name, known: known.join(', ') });
}
