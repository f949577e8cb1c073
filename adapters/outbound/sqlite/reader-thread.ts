import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import type { Sql } from './conditions.js';
import { translate } from './faults.js';

/** Runs queries one at a time, away from the event loop. The thread exists only while it is in use. */
export interface ReaderThread {
  /** The rows of `query`, or none unless `guard` has one in the same transaction. */
  read: (file: string, guard: Sql, query: Sql) => Promise<unknown[][]>;
  /** Lets the queries that were asked finish. */
  close: () => Promise<void>;
}

type Answer = { rows: unknown[][] } | { error: { message: string; code?: string } };

const idleMs = 30_000;
const maxWaiting = 200;

// Text, because a thread cannot load TypeScript under the specs. No connection outlives its query, so none can keep
// the file from being scrubbed. A long query meets most pages once, so a larger cache would only cost memory.
const program = `
  const { parentPort, workerData } = require('node:worker_threads');
  const Sqlite = require(workerData);
  parentPort.on('message', ({ file, guard, query }) => {
    let native, answer;
    try {
      native = new Sqlite(file, { readonly: true });
      native.exec('PRAGMA cache_size = -2000; BEGIN');
      const allowed = native.prepare(guard.text).get(guard.values);
      answer = { rows: allowed ? native.prepare(query.text).raw().all(query.values) : [] };
    } catch ({ message, code }) {
      answer = { error: { message, code } };
    }
    native?.close();
    parentPort.postMessage(answer);
  })`;

export function readerThread(store: string): ReaderThread {
  let worker: Worker | undefined;
  let idle: NodeJS.Timeout | undefined;
  let last: Promise<unknown> = Promise.resolve();
  let waiting = 0;

  async function stop(): Promise<void> {
    clearTimeout(idle);
    const stopping = worker?.terminate();
    worker = undefined;
    await stopping;
  }

  async function ask(file: string, guard: Sql, query: Sql): Promise<unknown[][]> {
    clearTimeout(idle);
    const workerData = createRequire(import.meta.url).resolve('better-sqlite3');
    // Answers are garbage at once, and the default young generation would keep tens of megabytes of them.
    worker ??= new Worker(program, {
      eval: true,
      execArgv: [],
      workerData,
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
    worker.ref();
    worker.postMessage({ file, guard, query });
    const [answer] = (await once(worker, 'message').catch(async (error: unknown) => {
      await stop();
      throw new StoreUnavailable(store, 'its reading thread failed', { cause: error });
    })) as [Answer];
    worker.unref();
    idle = setTimeout(() => void stop(), idleMs).unref();
    if ('rows' in answer) return answer.rows;
    throw translate(Object.assign(new Error(), answer.error), store, file);
  }

  return {
    async read(file, guard, query) {
      if (waiting >= maxWaiting) throw new StoreUnavailable(store, 'too many long queries are waiting');
      waiting++;
      const asked = last.then(() => ask(file, guard, query)).finally(() => waiting--);
      last = Promise.allSettled([asked]);
      return await asked;
    },
    close: () => last.then(stop),
  };
}
