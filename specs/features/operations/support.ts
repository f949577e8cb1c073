import assert from 'node:assert/strict';
import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { backUp } from '../../../application/operations/backup.js';
import { restore } from '../../../application/operations/restore.js';
import { verify } from '../../../application/operations/verify/verify.js';
import type { App } from '../../../application/runtime/app.js';
import { linesOf, withDraftOf } from '../../../bin/commands/support/backup-file.js';
import { openApp } from '../../../bin/modules/container.js';
import { withScratch } from '../../../bin/commands/support/scratch.js';
import { parseSettings } from '../../../bin/settings/settings.js';
import { startDouble } from '../../contracts/eventstoredb/double/double.js';
import { tempDir } from '../../support/app.js';
import { wholeLog } from '../../support/log.js';
import { jobKinds, projections } from '../../support/modules.js';

export const fixture = fileURLToPath(new URL('../../system/fixtures/format-1.jsonl.gz', import.meta.url));

const onStage = () => {};

/** Call in a `describe`. What is handed to the result is undone after each spec, last first. */
export function cleanUp() {
  const steps: (() => unknown)[] = [];
  afterEach(async () => {
    for (const step of steps.splice(0).reverse()) await step();
  });
  return (step: () => unknown) => void steps.push(step);
}

export type Later = ReturnType<typeof cleanUp>;

export function folder(later: Later) {
  const dir = tempDir();
  later(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Empty stores, open in this process with nothing running. `env` leads a command to the same ones. */
export async function emptySite(later: Later, log: 'SQLite' | 'EventStoreDB' = 'SQLite') {
  const dir = folder(later);
  const double = log === 'EventStoreDB' ? await startDouble() : undefined;
  later(() => double?.close());
  const env = { VESTNIK_DATA_DIR: dir, VESTNIK_PORT: '0', ...(double && { EVENTSTORE_URL: double.url }) };
  const { app, close } = await openApp(parseSettings({ ...env, VESTNIK_LOG_LEVEL: 'silent' }));
  later(close);
  const shared = double !== undefined;
  return {
    app,
    dir,
    env,
    async restore(file = fixture, through: App = app) {
      const held: string[] = [];
      const options = { jobKinds, keepsOrder: !shared, onStage, onHeld: ({ id }) => held.push(id) };
      await withScratch((scratch) => restore(through, linesOf(file), { ...options, scratch }));
      return held;
    },
    async backUp(through: App = app) {
      const file = join(dir, `${randomUUID()}.gz`);
      await withDraftOf(file, (draft) =>
        withScratch((scratch) => backUp(through, draft, { scratch, shared, onStage })),
      );
      return file;
    },
    problems: (through: App = app) => problemsOf(through, shared),
    async append(stream: string, ...events: object[]) {
      const revision = (await app.log.last(stream))?.revision ?? -1;
      const identified = events.map((event) => ({ id: randomUUID(), event }));
      assert.equal((await app.log.append(stream, revision, identified as never)).conflict, false);
    },
  };
}

export async function restoredSite(...args: Parameters<typeof emptySite>) {
  const site = await emptySite(...args);
  await site.restore();
  return site;
}

export async function problemsOf(app: App, shared: boolean) {
  const problems: string[] = [];
  await withScratch((scratch) => verify(app, { scratch, shared, onStage, report: (each) => problems.push(each) }));
  return problems;
}

export const eventsOf = ({ log }: App) => wholeLog(log);

export async function rowsOf({ documents }: App) {
  const rows = {};
  for (const collection of projections.flatMap(({ collections }) => collections)) {
    const found = await documents.find(collection, { where: [], orderBy: 'id', limit: 100_000 });
    // A change key holds a position, and a restore changes those.
    rows[collection.name] = found.map((row) => ({ ...row, changeKey: undefined }));
  }
  return rows;
}

export const textOf = (file: string) => gunzipSync(readFileSync(file)).toString();

/** The header and the events. */
export const linesIn = (file: string) =>
  textOf(file)
    .trimEnd()
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** A file with a correct trailer, whatever the lines say. */
export function sealed(file: string, lines: object[]) {
  const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  const trailer = { events: lines.length - 1, sha256: createHash('sha256').update(text).digest('hex') };
  writeFileSync(file, gzipSync(`${text}${JSON.stringify(trailer)}\n`));
  return file;
}
