import { type Batch, runBatch } from './batch.js';

process.on('message', (batch: Batch) => void runBatch(batch).then((tally) => process.send?.(tally)));
process.on('disconnect', () => process.exit());
