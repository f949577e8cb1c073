import { join } from 'node:path';
import { openSqliteEventLog } from '../../adapters/outbound/sqlite/event-log.js';
import { eventLogContract } from './event-log-contract.js';
import { scratch } from './sqlite-files.js';

eventLogContract('SQLite', async () => {
  const { dir, keep, dispose } = scratch();
  const another = async () => keep(openSqliteEventLog(join(dir, 'events.sqlite')));
  return { log: await another(), another, dispose };
});
