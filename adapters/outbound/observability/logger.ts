import { type DestinationStream, pino, stdTimeFunctions } from 'pino';
import type { Logger } from '../../../application/ports/observability.js';
import { lineWriter } from './line-writer.js';

export const logLevels = ['debug', 'info', 'warn', 'error', 'silent'] as const;

/** JSON lines on stderr. `secrets` are cut from every line, whichever library's error let them in. */
export function createLogger(
  level: string,
  secrets: readonly string[],
  sink: DestinationStream = lineWriter(2),
): Logger {
  const scrub = (line: string): string => secrets.reduce((text, secret) => text.replaceAll(secret, '[secret]'), line);
  return pino(
    {
      level,
      base: { pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { error: describeError },
      hooks: { streamWrite: scrub },
    },
    sink,
  );
}

// Only these three: libraries hang whole requests, message text included, on their errors.
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { name, message, stack } = error;
  return name === 'StoreUnavailable' ? { name, message } : { name, message, stack };
}
