import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { parseLine } from '../../adapters/inbound/postfix/line.js';
import { parseTelegramHtml } from '../../application/content/telegram-html.js';
import { UnreadableFile } from '../../application/csv/decode.js';
import { readTable } from '../../application/csv/table.js';
import { readRecord } from '../../application/deals/crm-event.js';
import { NewerFormat } from '../../application/installation.js';
import { compileMail } from '../../application/mail/compile.js';
import { BadBackup, decodeBackup, encodeBackup } from '../../application/operations/backup-format.js';
import { subscriberHeader } from '../../application/subscribers/csv-columns.js';
import { crmEventKinds } from '../../domain/dead-letter.js';
import type { Result } from '../../domain/result.js';
import { checkTemplate } from '../../domain/template-check.js';
import { personalise } from '../../domain/template.js';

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
    const { header, rows } = await readTable(Readable.from(chunks), subscriberHeader);
    const read = [];
    for await (const row of rows) {
      assert.ok('fault' in row ? row.fault.length > 10 : row.cells.length === header.length);
      assert.ok(row.line > (read.at(-1)?.line ?? 1), 'line numbers rise');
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
  readRecord({ origin: { kind, topic: 'topic' }, key: null, value, headers }, 1).event;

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
        for (const part of ['subject', 'html', 'text'])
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
      ['"', '",', ',', '\n', '"\n', ' '],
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
