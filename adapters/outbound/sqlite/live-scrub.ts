import { once } from 'node:events';
import { readdir, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { asError } from '../../../application/ports/observability.js';
import type { App } from '../../../application/runtime/app.js';
import { whileLeased } from '../../../application/runtime/lease.js';
import { scrubSignOf } from './scrub.js';

/** Half of the promised hour, which leaves time for the rewriting itself and for another try. */
const everyMs = 30 * 60_000;
/** Start-up has enough to do. This is also the pause after a failure. */
const firstAfterMs = 60_000;
/** The operator may keep other databases in the folder, copies of ours among them. */
const ourFile = /^(events|working-state|read-models(\.\w+\.[0-9a-f]{12})?)\.sqlite$/;

// Text, because a thread cannot load TypeScript under the specs. The mark is moved aside before the rewriting, so that
// one which is set meanwhile stays due. It goes only when the WAL, which holds old pages too, has been emptied.
const program = `
  const { file, sign, driver } = require('node:worker_threads').workerData;
  const { statfsSync, statSync, writeFileSync } = require('node:fs');
  const native = new (require(driver))(file, { timeout: 30000, fileMustExist: true });
  try {
    if (native.prepare('SELECT 1 FROM scrub_due').get()) {
      const { bavail, bsize } = statfsSync(file);
      if (bavail * bsize < 2 * statSync(file).size) throw new Error('it needs free disk of twice its size');
      native.pragma('synchronous = FULL');
      native.pragma('secure_delete = ON');
      writeFileSync(sign, '');
      native.pragma('auto_vacuum = INCREMENTAL');
      native.exec('UPDATE OR REPLACE scrub_due SET due = 2; VACUUM');
      if (native.pragma('wal_checkpoint(TRUNCATE)')[0].busy) throw new Error('a long read kept it in use');
      native.exec('DELETE FROM scrub_due WHERE due = 2');
    }
  } catch ({ message }) {
    // The driver's own errors lose their message on the way out of a thread.
    throw new Error(message);
  } finally {
    native.close();
  }`;

/** Rewrites each file in which something was deleted, on a thread. Reads of that file go on, and its writers wait. */
export async function scrubWhileOpen(dir: string): Promise<void> {
  const driver = createRequire(import.meta.url).resolve('better-sqlite3');
  const faults: string[] = [];
  for (const name of (await readdir(dir)).filter((each) => ourFile.test(each))) {
    const file = join(dir, name);
    const sign = scrubSignOf(file);
    const thread = new Worker(program, { eval: true, execArgv: [], workerData: { file, sign, driver } });
    await once(thread, 'exit').catch((error: unknown) => faults.push(`${name}: ${asError(error).message}`));
    await rm(sign, { force: true });
  }
  if (faults.length > 0) throw new Error(`Erased bytes could not be removed from ${faults.join('; ')}`);
}

export const scrubWorker =
  (dir: string) =>
  (app: App, signal: AbortSignal): Promise<void> =>
    whileLeased(app, 'scrub', signal, async (lease) => {
      await app.clock.sleep(firstAfterMs, lease.signal);
      while (!lease.signal.aborted) {
        await scrubWhileOpen(dir);
        await app.clock.sleep(everyMs, lease.signal);
      }
    });
