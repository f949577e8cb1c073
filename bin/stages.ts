import type { OnProgress } from '../application/operations/read-log.js';
import { type ProgressLine, progressLine } from './progress.js';

/** Shows a progress line for each stage of a long command in turn. */
export async function withStages<Value>(work: (progress: OnProgress) => Promise<Value>): Promise<Value> {
  const shown: { stage?: string; line?: ProgressLine } = {};
  try {
    return await work((stage, count) => {
      if (stage !== shown.stage) {
        shown.line?.done();
        Object.assign(shown, { stage, line: progressLine(stage) });
      }
      shown.line?.update(String(count));
    });
  } finally {
    shown.line?.done();
  }
}
