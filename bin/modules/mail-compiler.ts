import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { MailCompiler } from '../../application/ports/mail-compiler.js';
import { runsFromSource } from './build.js';

type Compiled = ReturnType<MailCompiler>;

/** One request compiles its mail several times, and so does each single message that shares it. */
const maxRemembered = 4;

/**
 * Compiles each mail on a thread that ends with it, one at a time. Only open requests and running jobs can wait here,
 * so the line needs no limit of its own.
 */
export function threadedMailCompiler(): MailCompiler | undefined {
  if (runsFromSource) return undefined;
  const remembered = new Map<string, Compiled>();
  let line: Promise<unknown> = Promise.resolve();

  return (...request) => {
    const key = JSON.stringify(request);
    const known = remembered.get(key);
    if (known) return known;
    const compiled = line.then(() => onThread(request));
    // Its caller hears of a failure. The next one tries afresh.
    line = compiled.catch(() => remembered.delete(key));
    remembered.set(key, compiled);
    if (remembered.size > maxRemembered) remembered.delete(remembered.keys().next().value ?? '');
    return compiled;
  };
}

async function onThread(workerData: Parameters<MailCompiler>): Compiled {
  const thread = new Worker(new URL('mail-compiler-worker.js', import.meta.url), { workerData });
  const [compiled] = (await once(thread, 'message')) as [Awaited<Compiled>];
  return compiled;
}
