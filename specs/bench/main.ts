import { cpus, totalmem } from 'node:os';
import { queuedMessages, waitingJobs } from './backlog.js';
import { leaders, replies } from './bot.js';
import { importAndCount } from './import.js';
import { paceUnderLimits, sleepingAudience } from './limits.js';
import { freeLimit, halfLimit, noLimit, paidLimit } from './pace.js';
import { dueTogether, firstMessage, waitingPeople } from './sequences.js';

const from = (file: string) => async () => (await import(file)).benchmark();

const benchmarks: Record<string, () => Promise<void>> = {
  free: freeLimit,
  import: () => importAndCount('SQLite'),
  'import-servers': () => importAndCount('MongoDB, EventStoreDB double'),
  paid: paidLimit,
  unlimited: noLimit,
  half: halfLimit,
  replies,
  leaders,
  senders: from('./senders.js'),
  idle: from('./idle.js'),
  waiting: waitingJobs,
  queued: queuedMessages,
  single: from('./single.js'),
  'limits-pace': paceUnderLimits,
  'limits-asleep': sleepingAudience,
  'sequence-waiting': waitingPeople,
  'sequence-pace': dueTogether,
  'sequence-trigger': firstMessage,
  scale: from('./scale.js'),
  'counts-mongo': from('./counts-mongo.js'),
  reports: from('./reports.js'),
  retention: from('./retention.js'),
  posts: from('./posts.js'),
  webhooks: from('./webhooks.js'),
  cards: from('./cards.js'),
  mail: from('./mail.js'),
  listmonk: from('./listmonk.js'),
  pipelining: from('./pipelining.js'),
  'postfix-log': from('./postfix-log.js'),
  readers: from('./readers.js'),
  'large-input': from('./large-input.js'),
};

const asked = process.argv.slice(2);
const names = asked.includes('all')
  ? Object.keys(benchmarks)
  : asked.length > 0
    ? asked
    : ['free', 'import', 'import-servers'];
if (names.some((name) => !benchmarks[name])) {
  console.error(`Usage: npm run bench -- [all | ${Object.keys(benchmarks).join(' | ')}]...`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`);
for (const name of names) {
  console.log(`\n## ${name}`);
  await benchmarks[name]();
}
