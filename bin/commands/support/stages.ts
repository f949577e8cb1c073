import type { OnStage } from '../../../application/operations/stages.js';
import { type StatusLine, statusLine } from './status-line.js';

/** Shows a progress line for each stage of a long command in turn. */
export async function withStages<Value>(work: (onStage: OnStage) => Promise<Value>): Promise<Value> {
  const shown: { stage?: string; line?: StatusLine } = {};
  try {
    return await work((stage, count) => {
      if (stage !== shown.stage) {
        shown.line?.done();
        Object.assign(shown, { stage, line: statusLine(stage) });
      }
      shown.line?.update(String(count));
    });
  } finally {
    shown.line?.done();
  }
}
