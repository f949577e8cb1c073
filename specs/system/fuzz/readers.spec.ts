import fc from 'fast-check';
import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { parseLine } from '../../../adapters/inbound/postfix/line.js';
import { savedLines } from '../../../adapters/inbound/postfix/saved-lines.js';
import { compileMail } from '../../../application/content/mail/compile.js';
import { parseTelegramHtml } from '../../../application/content/telegram/html.js';
import { readRecord } from '../../../application/deals/crm-event.js';
import { BadBackup, decodeBackup, encodeBackup } from '../../../application/operations/backup-format.js';
import { readTable } from '../../../application/people/csv/table.js';
import { UnreadableFile } from '../../../application/people/csv/unreadable-file.js';
import { headerSigns } from '../../../application/people/import/columns.js';
import { NewerFormat } from '../../../application/runtime/installation.js';
import { linesOf } from '../../../bin/commands/support/backup-file.js';
import { checkTemplate } from '../../../domain/content/template-check.js';
import { personalise } from '../../../domain/content/template.js';
import { crmEventKinds } from '../../../domain/deals/dead-letter.js';
import { describeFault } from '../../../domain/kernel/fault.js';
import type { Result } from '../../../domain/kernel/result.js';
import { tempDir } from '../../support/app.js';

const textOf = (...units: string[]) =>
  fc.string({
    unit: fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...units) }, fc.string({ unit: 'binary' })),
    maxLength: 30,
    size: 'max',
  });

/** A few bytes are replaced, dropped or added, anywhere. */
const damaged = (whole: fc.Arbitrary<Buffer>) =>
  fc
    .tuple(whole, fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.uint8Array({ maxLength: 4 })), { maxLength: 3 }))
    .map(([bytes, cuts]) =>
      cuts.reduce((rest, [seed, dropped, noise]) => {
        const at = seed % (rest.length + 1);
        return Buffer.concat([rest.subarray(0, at), noise, rest.subarray(at + dropped)]);
      }, bytes),
    );

function assertClear(result: Result<unknown>) {
  if (result.ok) return;
  assert.match(result.refusal.code, /^[\w-]+$/);
  assert.match(result.refusal.message, /\w+ \w+/);
}

const holds = <Values>(property: fc.IRawProperty<Values>, numRuns = 1000) => fc.assert(property, { numRuns, seed: 1 });

async function readCsv(bytes: Buffer, chunkBytes: number) {
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, place) =>
    bytes.subarray(place * chunkBytes, (place + 1) * chunkBytes),
  );
  try {
    const { header, rows } = await readTable(Readable.from(chunks), headerSigns());
    const titled = header.findLastIndex(({ text }) => text.trim() !== '') + 1;
    const read = [];
    for await (const row of rows) {
      assert.ok(
        row.fault
          ? describeFault(row.fault).length > 10
          : row.cells.length >= titled && row.cells.length <= header.length,
      );
      assert.ok(row.line > (read.at(-1)?.line ?? 0), 'line numbers rise');
      read.push(row);
    }
    return read;
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    return error.message;
  }
}

const person = { name: 'Анна {{name}}', fields: { city: '<b>' } };
const templateUnits = ['{{', '}}', '{', '}', '\\', '|', ' ', 'name', 'city', '\n', '😀'];
const htmlUnits = [
  '<a href="',
  'https://example.org/',
  '">',
  '</a>',
  '<img src=',
  '<style>',
  '<!--',
  '-->',
  '<p>',
  '<',
  '&',
  "'",
];

function readTemplate(text: string) {
  const content = { text, buttons: [[{ text, url: `https://example.org/${text}` }]] };
  const checked = checkTemplate(content);
  assertClear(checked);
  if (checked.ok) assert.equal(typeof personalise(content, person).text, 'string');
}

const readCrm = (value: Buffer, kind: (typeof crmEventKinds)[number], headers: [string, Buffer | null][] = []) =>
  readRecord(kind, { origin: { kind, topic: 'topic' }, key: null, value, headers }, 1).event;

// The specs of Telegram HTML and of Postfix lines have generated inputs of their own.
describe('any input gives a result or a clear refusal', () => {
  it('a CSV file in any encoding, however it is cut into pieces', () => {
    const body = textOf('1', 'Анна', 'a@example.org', ',', ';', '\t', '"', '""', '\n', '\r\n', '\r', 'id,name\n');
    const start = fc.constantFrom(
      '',
      'id,name\n',
      '\ufeffid;Имя\r\n',
      'sep=;\nemail;name\n',
      'A title\n\nemail\tname\n',
    );
    const file = fc
      .tuple(start, body, fc.constantFrom('utf8', 'utf16le', 'latin1'))
      .map(([header, rest, encoding]) => Buffer.from(header + rest, encoding));
    return holds(
      fc.asyncProperty(damaged(file), fc.integer({ min: 1, max: 40 }), async (bytes, chunkBytes) => {
        assert.deepEqual(await readCsv(bytes, chunkBytes), await readCsv(bytes, 50_000));
      }),
    );
  });

  it("a Telegram message's template", () => holds(fc.property(textOf(...templateUnits), readTemplate), 3000));

  it("a mail's template", () =>
    holds(
      fc.asyncProperty(textOf(...templateUnits, ...htmlUnits), async (source) => {
        for (const part of ['subject', 'preheader', 'markdown', 'html', 'text'])
          assertClear(
            await compileMail({ subject: 'Hello', text: part === 'html' ? undefined : 'Hello', [part]: source }),
          );
      }),
      400,
    ));

  it("a CRM record's bytes and headers", () => {
    const id = 'abcdef01-2345-6789-abcd-ef0123456789';
    const valid = { MessageId: id, DealId: id, DocumentId: id, Title: 'Паспорт', Participants: [{ UserId: id }] };
    const body = fc.oneof(fc.constant(valid), fc.jsonValue()).map((value) => Buffer.from(JSON.stringify(value)));
    const name = fc.constantFrom('MessageId', 'messageid', 'OccurredAt', 'ContractVersion', 'traceparent', '__proto__');
    const bytes = fc
      .oneof(fc.uint8Array({ minLength: 16, maxLength: 16 }), fc.uint8Array())
      .map((each) => Buffer.from(each));
    const headers = fc.array(fc.tuple(name, fc.option(bytes)));
    return holds(
      fc.property(damaged(body), fc.constantFrom(...crmEventKinds), headers, (...record) =>
        assertClear(readCrm(...record)),
      ),
      3000,
    );
  });

  it('a backup, which is either refused or the one that was written', async () => {
    const entries = [0, 1, 2].map((revision) => ({
      stream: 'subscriber-1',
      revision,
      id: `00000000-0000-4000-8000-00000000000${revision}`,
      event: { type: 'Noted', name: 'Анна' },
    }));
    const written = await Readable.from(encodeBackup('2027-01-11T09:00:00.000Z', Readable.from([entries]))).toArray();
    let refused = 0;
    await holds(
      fc.asyncProperty(damaged(fc.constant(Buffer.from(written.join('')))), async (bytes) => {
        const lines = () => Readable.from(bytes.toString().replace(/\n$/, '').split('\n'));
        try {
          assert.deepEqual((await Readable.from(decodeBackup(lines)).toArray()).flat(), entries);
        } catch (error) {
          if (!(error instanceof BadBackup || error instanceof NewerFormat)) throw error;
          refused++;
        }
      }),
    );
    assert.ok(refused > 0 && refused < 1000, 'both ends are reached');
  });
});

// Where a reader backtracks or recurses, these sizes take minutes or overflow the stack.
describe('one awkward piece, repeated to a great size, gives a result or a clear refusal', () => {
  const readers: [string, string[], (text: string) => unknown][] = [
    [
      'CSV',
      ['"', '",', ',', '\n', '\r', '"\n', ' '],
      (text) => readCsv(Buffer.from(`id,name\n${text.slice(0, 20_000)}`), 50_000),
    ],
    ['a template', ['{{', '{{ ', '{{a|', '\\', ' '], readTemplate],
    ['Telegram HTML', ['<b>', '<', '<a href="', '&', '&#1', '</b>'], (text) => assertClear(parseTelegramHtml(text))],
    [
      'a mail',
      ['<b>', '<a href="', '<!--', '{{', ' '],
      async (html) => assertClear(await compileMail({ subject: 'Hello', html })),
    ],
    ['a CRM record', ['[', '{"a":', '"', '\\'], (text) => assertClear(readCrm(Buffer.from(text), 'deal-created'))],
    [
      'a Postfix line',
      [' ', '<', 'to=<', ': ', '('],
      (text) => assert.equal(parseLine(`Jan 11 09:00:00 mx postfix/smtp[1]: 4AB12CD34E: ${text}`), undefined),
    ],
  ];
  for (const [name, pieces, read] of readers) {
    it(name, async () => {
      for (const piece of pieces) await read(piece.repeat(50_000));
    });
  }
});

// `npm run bench -- readers` measures the time and memory that these limits keep down.
describe('where a reader draws the line', () => {
  it('a CSV row after a long run of carriage returns is read', async () => {
    const rows = await readCsv(Buffer.from(`id,name\r\r\n1,a${'\r'.repeat(300_000)}2,b`), 50_000);
    assert.deepEqual(
      (rows as { line: number }[]).map(({ line }) => line),
      [2, 300_002],
    );
  });

  it('a mail may have as many placeholders before a link as its size allows', async () => {
    const compiled = await compileMail({ subject: 'Hello', text: `${'{{a}}'.repeat(130_000)} https://example.org` });
    assert.deepEqual(compiled.ok && [compiled.value.mentions.length, compiled.value.links.length], [1, 1]);
  });

  it('a mail whose quotations and lists nest more than 16 deep is refused', async () => {
    const nested = (inner: string) => compileMail({ subject: 'Hello', html: '<blockquote><ul><li>'.repeat(8) + inner });
    assert.ok((await nested('a</li></ul><ol><li>b</li></ol>')).ok);
    const refused = await nested('<ol><li>a');
    assert.match(refused.ok ? 'accepted' : refused.refusal.message, /Quotations and lists nest more than 16 deep/);
  });

  it("a saved log's endless line is cut, and the next is read", async () => {
    const bomb = gzipSync(`${'a'.repeat(5_000_000)}\rnext\r\n`);
    const [cut, ...rest] = (await Readable.from(savedLines(Readable.from([bomb]))).toArray()).flat();
    assert.deepEqual([cut.length < 1_200_000, rest], [true, ['next']]);
  });

  it("a saved log's lines do not depend on how it is cut into pieces", () =>
    holds(
      fc.asyncProperty(fc.array(fc.constantFrom('a', 'bc', '\n', '\r\n', 'a\r', 'a\r\r\n')), async (units) => {
        const read = async (pieces: string[]) =>
          (await Readable.from(savedLines(Readable.from(pieces.map((piece) => Buffer.from(piece))))).toArray()).flat();
        assert.deepEqual(await read([...units.join(''), 'z']), await read([`${units.join('')}z`]));
      }),
      300,
    ));

  it('a backup with a line longer than any event is refused', async () => {
    const dir = tempDir();
    const read = (text: string) => {
      writeFileSync(join(dir, 'backup'), gzipSync(text));
      return Readable.from(linesOf(join(dir, 'backup'))()).toArray();
    };
    try {
      assert.equal((await read(`{}\n${'a'.repeat(2_000_000)}\n`))[1].length, 2_000_000);
      await assert.rejects(read(`{}\n${'a'.repeat(2_000_001)}\n`), /damaged: a line is too long/);
      await assert.rejects(read('a'.repeat(2_000_001)), /not a Vestnik backup/);
    } finally {
      rmSync(dir, { recursive: true });
    }
  });
});
