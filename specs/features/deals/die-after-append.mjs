// Loaded into the service: kills it as it logs its first card, which is after the append and before the commit.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import process from 'node:process';

const { writeSync } = fs;
fs.writeSync = (descriptor, data, ...rest) => {
  if (descriptor === 2 && String(data).includes('"card-posted"')) process.kill(process.pid, 'SIGKILL');
  return writeSync(descriptor, data, ...rest);
};
syncBuiltinESMExports();
