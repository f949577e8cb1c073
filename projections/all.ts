import { broadcastProjection } from './broadcasts.js';
import { ledgerProjection } from './ledger.js';
import { progressProjections } from './progress.js';
import type { Projection } from './projection.js';
import { subscriberProjection } from './subscriber-projection.js';

export const projections: readonly Projection[] = [
  subscriberProjection,
  broadcastProjection,
  ledgerProjection,
  ...progressProjections,
];
