import { z } from 'zod';
import {
  fingerprintOf,
  type ImportReport,
  importSubscribers,
} from '../../../../../application/people/import/import.js';
import { previewImport, previewRows, rehearsedRows } from '../../../../../application/people/import/preview.js';
import { maxRejectionsListed } from '../../../../../application/people/import/tally.js';
import { notUnicode, warningCodes } from '../../../../../application/people/import/warnings.js';
import { once } from '../../../../../application/runtime/idempotency.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { problemDocument } from '../../frame/problem.js';
import { type Route, route } from '../../frame/route.js';
import { flag, identifier } from '../../frame/schemas.js';
import { count, senderInput } from '../kernel/schemas.js';
import { showSubscriber, subscriberAnswer } from './schemas.js';

const upload = {
  type: 'text/csv',
  otherTypes: ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet'],
  maxBytes: 256 * 1024 * 1024,
};
/** A report that is kept for an Idempotency-Key has to fit in one event. */
const maxRejectionsKept = 1000;
const maxRejectedChars = 4 * 1024 * 1024;

const fileQuery = z.strictObject({
  consent: flag.optional().describe('Marketing consent for the rows that do not say'),
  list: identifier.optional(),
  source: identifier.optional(),
  sender: senderInput.optional().describe('The bot that these people have started; `default` if not given'),
  map: z
    .union([z.string(), z.array(z.string())])
    .transform((entries) => [entries].flat())
    .optional()
    .describe('COLUMN=MEANING, and may be repeated'),
  encoding: identifier.optional().describe('For a file that is not Unicode, such as windows-1252'),
  trigger: flag.optional().describe('Lets the lists and stages in the file enrol people in sequences'),
});

const { details } = problemDocument.shape;
const line = z.int().describe("The file's physical line, from 1");

const report = z.object({
  format: z.string().nullable().describe('The tool whose export was recognised'),
  created: count,
  updated: count,
  unchanged: count,
  rejected: z
    .array(
      z.object({
        line,
        reason: z.string(),
        reasonCode: z.string().describe('row-unreadable, or the code of a refusal'),
        details: details.describe('The `fault` as a stable code, its values, and the `column` that has it'),
      }),
    )
    .describe(`The first ${maxRejectionsListed} at most`),
  rejectedCount: count,
  reachable: count.describe('People who agreed to marketing and have an address that it can go to'),
  withoutAddress: count.describe('People with neither an email nor a Telegram id'),
  withoutConsent: count.describe('Rows that went in, and whose person may not be sent marketing'),
  keptWithdrawn: count.describe('Rows with a yes that was ignored, because the person had withdrawn that consent'),
  customFields: z.array(z.string()).describe('The columns that were taken as custom fields'),
  warnings: z.array(
    z.object({
      code: z.enum(warningCodes),
      message: z.string(),
      column: z.string().optional(),
      count: count.optional(),
      encoding: z.string().optional(),
      examples: z.array(z.string()).optional(),
      map: z.array(z.string()).optional().describe('The map entries that would settle it'),
    }),
  ),
});

const importAnswer = report.extend({
  rejectedFile: z
    .object({ csv: z.string(), rows: count })
    .optional()
    .describe('The first rejected rows with their reasons, to correct and import again. A repeated request has none'),
});

/** What is kept for an Idempotency-Key cannot be erased, so it shows nobody's name. */
const asKept = (whole: ImportReport): ImportReport => ({
  ...whole,
  rejected: whole.rejected.slice(0, maxRejectionsKept),
  warnings: whole.warnings.map((warning) => (warning.encoding === undefined ? warning : notUnicode(warning.encoding))),
});

export const importRoutes = ({ timezone }: { timezone: string }): Route[] => [
  route({
    method: 'POST',
    path: '/subscribers/import',
    summary: 'Import a CSV file or a workbook; bad rows are reported by line, and the others go in',
    right: 'import subscribers',
    query: fileQuery.extend({
      dryRun: flag.optional(),
      rejectedFile: flag.optional().describe('Also answer with the rejected rows as CSV'),
    }),
    upload,
    idempotent: true,
    answer: importAnswer,
    async handle({ app, actor, query, upload: bytes, idempotency }) {
      const kept = query.dryRun ? undefined : idempotency;
      const file = { csv: '', rows: 0 };
      function onRejected(csv: string): void {
        if (!query.rejectedFile || file.csv.length >= maxRejectedChars) return;
        file.csv += csv;
        file.rows++;
      }
      const unkept: Partial<ImportReport> = {};
      const first = await once(app, kept, async () => {
        const fingerprint = await fingerprintOf(bytes);
        const imported = await importSubscribers(app, actor, bytes, { ...query, timezone, fingerprint, onRejected });
        if (!imported.ok || !kept) return imported;
        unkept.warnings = imported.value.warnings;
        return ok(asKept(imported.value));
      });
      return first.ok ? ok({ ...first.value, ...unkept, ...(file.rows > 0 && { rejectedFile: file }) }) : first;
    },
  }),
  route({
    method: 'POST',
    path: '/subscribers/import/preview',
    summary: "Show what an import would make of a file. A CSV file's first 64 KB are enough, cut anywhere",
    right: 'import subscribers',
    query: fileQuery.extend({
      whole: flag.optional().describe('The body is the whole file, so its last row counts'),
      forMapping: flag.optional().describe('Where a map could help, answer with the columns and the problem, not 422'),
    }),
    upload,
    answer: z.object({
      columns: z.array(
        z.object({
          header: z.string(),
          becomes: z.string().nullable().describe('A column such as telegram_id, or fields.NAME; null if ignored'),
          meanings: z.array(z.string()).describe('All that it is read as, in the words of a map'),
        }),
      ),
      rows: z.array(z.array(z.string())).describe(`The first ${previewRows} that can be read`),
      people: z
        .array(z.object({ line, reachable: z.boolean(), subscriber: subscriberAnswer }))
        .describe(`The first ${previewRows}, as they would be stored`),
      report: report.nullable().describe(`Of a dry run over the first ${rehearsedRows} rows at most`),
      complete: z.boolean().describe('Whether the report covers the whole file'),
      problem: z.string().nullable(),
      problemDetails: details.describe('The `fault` as a stable code, and its values'),
    }),
    async handle({ app, actor, query, upload: bytes }) {
      const preview = await previewImport(app, actor, bytes, { ...query, timezone });
      if (!preview.ok) return preview;
      const people = preview.value.people.map((each) => ({ ...each, subscriber: showSubscriber(each.subscriber) }));
      return ok({ ...preview.value, people });
    },
  }),
];
