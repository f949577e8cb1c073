import { broadcastProjection } from './broadcasts.js';
import { ledgerProjection } from './ledger.js';
import type { Projection } from './projection.js';

export const projections: readonly Projection[] = [broadcastProjection, ledgerProjection];
