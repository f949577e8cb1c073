import type { RowStore } from '../../ports/document-store.js';
import type { OnStage } from '../stages.js';

export interface VerifyOptions {
  scratch: RowStore;
  /** Other applications may write to this store too. */
  shared: boolean;
  onStage: OnStage;
  /** Each problem begins with the stream or row that has it, and quotes no personal data. */
  report: (problem: string) => void;
}
