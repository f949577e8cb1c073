import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';

export interface Awkward {
  /** The most that can reach the reader; for one that streams, well over what it may hold. */
  bytes: number;
  /** Makes an input of about that size, and reads it. Throws unless that gives a result or a refusal. */
  read: (bytes: number) => unknown;
}

/** A piece that is repeated, after a start and before an end. */
type Shape = [start: string, piece: string, end?: string];

const [kb, mb] = [1000, 1_000_000];

const repeated = (piece: string, bytes: number) => piece.repeat(Math.ceil(bytes / piece.length));
const textOf = ([start, piece, end = '']: Shape, bytes: number) => start + repeated(piece, bytes) + end;

/** Each character is a byte. The same block comes again and again, so the input itself takes no memory. */
function blocksOf([start, piece, end = '']: Shape, bytes: number, pack = (block: Buffer) => block) {
  const size = Math.min(bytes, 64 * kb);
  const [first, block, last] = [start, repeated(piece, size), end].map((text) => pack(Buffer.from(text, 'latin1')));
  return [first, ...Array<Buffer>(Math.round(bytes / size)).fill(block), last];
}

const gzipOf = (shape: Shape, bytes: number) => Buffer.concat(blocksOf(shape, bytes, gzipSync));

const each = (bytes: number, read: (shape: Shape, bytes: number) => unknown, shapes: Record<string, Shape>) =>
  Object.fromEntries(
    Object.entries(shapes).map(([name, shape]) => [name, { bytes, read: (size: number) => read(shape, size) }]),
  );

const eachText = (bytes: number, read: (text: string) => unknown, shapes: Record<string, Shape>) =>
  each(bytes, (shape, size) => read(textOf(shape, size)), shapes);

async function drain<Item>(items: AsyncIterable<Item>, use: (item: Item) => unknown = () => {}) {
  for await (const item of items) use(item);
}

async function csv() {
  const { UnreadableFile } = await import('../../../application/people/csv/unreadable-file.js');
  const { readTable } = await import('../../../application/people/csv/table.js');
  const { headerSigns } = await import('../../../application/people/import/columns.js');
  async function read(shape: Shape, bytes: number) {
    try {
      await drain((await readTable(Readable.from(blocksOf(shape, bytes)), headerSigns())).rows);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
    }
  }
  const header = 'id,name\n';
  return {
    ...each(100 * mb, read, { 'one endless line': [header, 'a'], 'no header': ['', 'a'] }),
    ...each(4 * mb, read, {
      'an unclosed quote': [`${header}1,"`, `2,${'a'.repeat(50)}\n`],
      'one line of Windows-1251': [header, '\xe0a'],
    }),
    ...each(600 * kb, read, {
      'a stray quote on each line': [header, '1,"a\n'],
      'only quotes': [header, '"'],
      'only delimiters': ['', ',;\t'],
      'only line feeds': [header, '\n'],
      'only carriage returns': [header, '\r'],
      'carriage returns before the header': ['', '\r'],
      'carriage returns in a cell': [header, `1,"${'\r'.repeat(50 * kb)}"\n`],
      'wide rows': [header, `${'"a",'.repeat(10 * kb)}\n`],
    }),
    'a wide header over short rows': {
      bytes: 400 * kb,
      read: (bytes: number) => read([`id${repeated(',', bytes / 2)}\n`, '1\n'], bytes / 2),
    },
  };
}

async function telegramTemplates() {
  const { checkTemplate } = await import('../../../domain/content/template-check.js');
  const { personalise } = await import('../../../domain/content/template.js');
  function read(content: Parameters<typeof checkTemplate>[0]) {
    if (checkTemplate(content).ok) personalise(content, { name: 'Анна', fields: {} });
  }
  const formatted = (text: string) => ({
    text,
    entities: Array.from({ length: text.length / 50 }, (_, at) => ({ type: 'bold', offset: at * 50, length: 5 })),
  });
  return {
    ...eachText(100 * kb, (text) => read({ text }), {
      'many placeholders': ['', '{{a}}'],
      'only braces': ['', '{'],
      'unclosed placeholders': ['', '{{a|'],
      'one endless placeholder': ['{{a', '|', '}}'],
      'only escapes': ['', '\\{{'],
    }),
    ...eachText(100 * kb, (text) => read(formatted(text)), { 'formatted placeholders': ['', '{{a}}'] }),
    ...eachText(mb, (url) => read({ text: 'a', buttons: [[{ text: 'a', url }]] }), {
      'a link of placeholders': ['https://example.org/', '{{a}}'],
      'a link of encoded braces': ['https://example.org/', '%7B'],
      'a link with an unclosed placeholder': ['https://example.org/{{', 'a'],
    }),
  };
}

async function mailTemplates() {
  const { compileMail } = await import('../../../application/content/mail/compile.js');
  await compileMail({ subject: 'Hello', html: 'Loads the HTML libraries' });
  return {
    ...eachText(700 * kb, (text) => compileMail({ subject: 'Hello', text }), {
      'many placeholders': ['', '{{a}}'],
      'many placeholders before a link': ['', '{{a}}', ' http://a.b'],
      'links between placeholders': ['', 'http://a.b {{a}} '],
      'a link of brackets': ['http://a.b/', ')'],
      'a link of braces': ['', 'http://{a'],
    }),
    ...eachText(200 * kb, (markdown) => compileMail({ subject: 'Hello', markdown }), {
      'Markdown of list items': ['', '-\n'],
      'Markdown of deep quotations': ['', `${'>'.repeat(99)}\n\n`],
      'Markdown of emphasis': ['', '*a*_b_'],
      'Markdown of open brackets': ['', '![['],
      'Markdown of line breaks': ['', 'a\n'],
      'Markdown of bare addresses': ['', 'http://a.b '],
      'Markdown of placeholders': ['', '{{a}}'],
      'Markdown of quotation marks': ['', '"'],
    }),
    ...eachText(700 * kb, (html) => compileMail({ subject: 'Hello', html }), {
      'deep nesting': ['', '<b>'],
      'much text, deeply quoted': ['<blockquote>'.repeat(490), 'a<br>'],
      'much text, quoted as deeply as allowed': ['<blockquote>'.repeat(16), 'a<br>'],
      'much text, deep in lists': ['<ul><li>'.repeat(16), 'a<br>'],
      'much text, deep in blocks': ['<div>'.repeat(490), 'a<br>'],
      'end tags that match nothing': ['<b>'.repeat(490), '</i>'],
      'an unclosed quote': ['<a href="', 'a'],
      'unclosed comments': ['', '<!--[if '],
      'many attributes': ['<a', ' a="{{a}}"', '>'],
      'many links': ['', '<a href="http://a.b/{{a}}">a</a>'],
      'many placeholders in HTML': ['', '{{a|&lt;}}'],
      'one endless word': ['', 'a'],
      'line ends in a pre': ['<pre>', '\n', 'a</pre>'],
    }),
  };
}

async function telegramHtml() {
  const { parseTelegramHtml } = await import('../../../application/content/telegram/html.js');
  return eachText(100 * kb, parseTelegramHtml, {
    'deep nesting': ['', '<b>'],
    'only <': ['', '<'],
    'an unclosed quote': ['<a href="', 'a'],
    'many attributes': ['<b', ' a=a', '>'],
    'spaces in a tag': ['<b a', ' '],
    'an endless reference': ['&#', '1'],
    'many entities': ['', '<b>a</b>'],
    'many bare links': ['', '<a>a.b</a>'],
  });
}

async function crmEnvelopes() {
  const { readRecord } = await import('../../../application/deals/crm-event.js');
  const read = (kind: 'deal-created' | 'document-requested') => (text: string) =>
    readRecord(kind, { origin: { kind, topic: 'topic' }, key: null, value: Buffer.from(text), headers: [] }, 1);
  const keys = (bytes: number) => Array.from({ length: bytes / 10 }, (_, at) => `"K${at}":0`).join();
  return {
    ...eachText(mb, read('deal-created'), {
      'deep nesting, unclosed': ['', '{"a":['],
      'an unclosed quote': ['{"a":"', '\\\\'],
      'participants without ids': ['{"Participants":[', '{},', '{}]}'],
      'participants that are numbers': ['{"Participants":[', '0,', '0]}'],
    }),
    ...eachText(mb, read('document-requested'), {
      'an endless title': ['{"Title":"', '\\ud800', '"}'],
      'an endless id': ['{"MessageId":"', ' a', '"}'],
      'an endless time': ['{"DueAt":"2027-01-11T09:00:00.', '1', 'x"}'],
    }),
    'deep nesting': {
      bytes: mb,
      read: (bytes: number) =>
        read('document-requested')(`{"Title":${repeated('[', bytes / 2)}${repeated(']', bytes / 2)}}`),
    },
    'many keys': { bytes: mb, read: (bytes: number) => read('deal-created')(`{${keys(bytes)}}`) },
  };
}

async function postfixLines() {
  const { logExplainer } = await import('../../../adapters/inbound/postfix/explain.js');
  const { savedLines } = await import('../../../adapters/inbound/postfix/saved-lines.js');
  function read(blocks: Buffer[]) {
    const explain = logExplainer();
    return drain(savedLines(Readable.from(blocks)), (lines) => lines.forEach(explain));
  }
  const line = (start: string, piece: string, end = ''): Shape => [
    '',
    `Jan 11 09:00:00 mx postfix/smtp[1]: 4AB12CD34E: ${textOf([start, piece, end], 8000)}\n`,
  ];
  const bounce = 'to=<a@example.org>, dsn=5.0.0, status=bounced (';
  return {
    ...each(100 * mb, (shape, bytes) => read([gzipOf(shape, bytes)]), { 'a gzip bomb of one line': ['', 'a'] }),
    ...each(4 * mb, (shape, bytes) => read(blocksOf(shape, bytes)), {
      'only carriage returns': ['', '\r'],
      'unclosed quotes': line('to=<', '"\\'),
      'unclosed brackets': line('message-id=', '<'),
      'an endless reply': line(bounce, 'user mailbox no '),
      'a reply of digits': line(bounce, '5.5'),
      'a reply of one word': line(bounce, 'a'),
    }),
  };
}

async function backups() {
  const { BadBackup, decodeBackup } = await import('../../../application/operations/backup-format.js');
  const { linesOf } = await import('../../../bin/commands/support/backup-file.js');
  async function read(shape: Shape, bytes: number) {
    const dir = mkdtempSync(join(tmpdir(), 'vestnik-readers-'));
    try {
      writeFileSync(join(dir, 'backup'), gzipOf(shape, bytes));
      await drain(decodeBackup(linesOf(join(dir, 'backup'))));
    } catch (error) {
      if (!(error instanceof BadBackup)) throw error;
    } finally {
      rmSync(dir, { recursive: true });
    }
  }
  const header = '{"vestnik":"backup","format":1,"takenAt":"2027-01-11T09:00:00Z"}\n';
  const event = '{"stream":"a","revision":0,"id":"00000000-0000-4000-8000-000000000000","event":{"type":"A"';
  return {
    ...each(1000 * mb, read, { 'a gzip bomb of one line': [header, 'a'], 'a gzip bomb of lines': [header, '\n'] }),
    ...each(30 * mb, read, { 'events without end': [header, `${event}}}\n`] }),
    ...each(1.9 * mb, read, {
      'deep nesting': [header, '[', '\n'],
      'one event of countless objects': [`${header}${event},"a":[`, '{},', '{}]}}\n'],
    }),
  };
}

/** Each loads its reader when it is called, so that a process holds no other. */
export const readers: Record<string, () => Promise<Record<string, Awkward>>> = {
  CSV: csv,
  'Telegram templates': telegramTemplates,
  'Mail templates': mailTemplates,
  'Telegram HTML': telegramHtml,
  'CRM envelopes': crmEnvelopes,
  'Postfix lines': postfixLines,
  Backups: backups,
};
