import { systemClock } from '../../adapters/outbound/clock/system-clock.js';
import { documentContract } from '../stores/document-contract.js';
import { draftContract } from '../stores/draft-contract.js';
import { eventLogContract } from '../stores/event-log-contract.js';
import { leaseContract } from '../stores/lease-contract.js';
import { memoryDocuments, memoryDrafts, memoryLeases, memoryLog } from './stores.js';

const name = 'The simulated stores';
const dispose = async () => {};

eventLogContract(name, async () => {
  const log = memoryLog(systemClock);
  return { log, another: async () => log, dispose };
});

for (const contract of [documentContract, leaseContract, draftContract]) {
  contract(name, async () => {
    const shared = {
      documents: memoryDocuments(),
      leases: memoryLeases(systemClock),
      drafts: memoryDrafts(systemClock),
    };
    return { ours: shared, theirs: shared, dispose };
  });
}
