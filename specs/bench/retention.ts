import Sqlite from 'better-sqlite3';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { openSqliteStores } from '../../adapters/outbound/sqlite/stores.js';
import { createBroadcast } from '../../application/broadcasts/commands.js';
import { getBroadcast } from '../../application/broadcasts/queries.js';
import { copyOf } from '../../application/content/links/copy.js';
import { openJobKinds } from '../../application/delivery/jobs/job-definition.js';
import { runSender } from '../../application/delivery/jobs/sender.js';
import { noAddressLimits } from '../../application/delivery/pacing/chat-limits.js';
import { createLane } from '../../application/delivery/pacing/lane.js';
import { engage } from '../../application/engagement/copies.js';
import { rebuild } from '../../application/operations/rebuild.js';
import { saveSubscriber } from '../../application/people/commands.js';
import { type App, createApp } from '../../application/runtime/app.js';
import { operator } from '../../domain/access/actor.js';
import { open } from '../../domain/engagement/engagement.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { ledger } from '../../projections/delivery/ledger.js';
import { expireOld } from '../features/retention/support.js';
import { value } from '../simulation/world.js';
import { startApp, tempDir } from '../support/app.js';
import { jobKinds } from '../support/modules.js';
import { until } from '../support/until.js';
import { median, repeats, table, target, times } from './harness.js';

// Weekly broadcasts under 30 days of retention, on the real engine and SQLite files. The provider answers at once, and
// the clock is put forward between them.

const [weeks, shownAt] = [50, [1, 4, 10, 20, 30, 40, 50]];

/** The files as they are on the disk, once their write-ahead logs, which are bounded, have been emptied into them. */
function diskMb(dir: string) {
  const files = readdirSync(dir).filter((name) => name.endsWith('.sqlite'));
  const sizes = files.map((name) => {
    new Sqlite(join(dir, name)).exec('PRAGMA wal_checkpoint(TRUNCATE)').close();
    return statSync(join(dir, name)).size;
  });
  return sizes.reduce((sum, size) => sum + size) / 1e6;
}

/** Into a folder of its own, since new files in place of the live ones would hide whether those shrink. */
async function rebuildOf(app: App) {
  const dir = tempDir();
  const { close, ...stores } = openSqliteStores(dir);
  const before = process.cpuUsage();
  const events = await rebuild(createApp({ ...app, log: app.storedLog, ...stores }));
  const { user, system } = process.cpuUsage(before);
  await close();
  rmSync(dir, { recursive: true });
  return { events, ms: (user + system) / 1000 };
}

async function broadcastTo(app: App, people: number) {
  const channel = {
    perform: async () => ({ kind: 'delivered' as const, messageIds: [1] }),
    probe: async () => ({ up: true as const }),
  };
  const lane = createLane(app, {
    id: 'telegram',
    rate: 1e6,
    paidRate: 1e6,
    reservedShare: 0,
    addressLimits: noAddressLimits,
    channel,
  });
  const stopping = new AbortController();
  const sending = runSender(app, lane, openJobKinds(app, jobKinds), stopping.signal);
  const request = { audience: { everyone: true as const }, content: { text: 'Hello, {{name}}!' } };
  const { id } = value(await createBroadcast(app, operator, app.random.uuid(), request));
  await until(async () => value(await getBroadcast(app, operator, id)).status === 'done', 'the broadcast', 3_600_000);
  stopping.abort();
  await sending;

  const { sign } = await app.installation();
  const openers = await app.documents.find(ledger, {
    where: [{ field: 'job', eq: id }],
    orderBy: 'order',
    limit: people / 5,
  });
  while (openers.length > 0) {
    const copies = openers.splice(0, 200).map(({ order, target }) => copyOf(sign, id, order, target.id));
    await Promise.all(copies.map((copy) => engage(app, copy, (state, happening) => open(state, happening, false))));
  }
  return id;
}

/** VESTNIK_BENCH_PEOPLE changes the 2,000. */
export async function benchmark() {
  const people = Number(process.env.VESTNIK_BENCH_PEOPLE ?? 2000);
  let aheadMs = 0;
  const { app, dir, stop } = await startApp({
    wrap: (ports) => ({ ...ports, clock: { ...ports.clock, now: () => ports.clock.now() + aheadMs } }),
  });
  try {
    for (let from = 0; from < people; from += 200) {
      const numbers = Array.from({ length: Math.min(200, people - from) }, (_, place) => from + place + 1);
      const personOf = (number: number) => ({
        id: `u-${number}`,
        name: 'Anna',
        telegramId: number,
        optinMarketing: true,
      });
      await Promise.all(numbers.map(async (number) => value(await saveSubscriber(app, operator, personOf(number)))));
    }
    const ids: string[] = [];
    const at: Record<number, { mb: number; events: number; ms: number }> = {};
    for (let week = 1; week <= weeks; week++) {
      await app.readModels.catchUpPatiently();
      ids.push(await broadcastTo(app, people));
      aheadMs += 7 * dayMs;
      await expireOld(app, 0);
      await app.readModels.catchUpPatiently();
      if (!shownAt.includes(week)) continue;
      const rebuilds = await times(repeats, () => rebuildOf(app));
      at[week] = { mb: diskMb(dir), events: rebuilds[0].events, ms: median(rebuilds.map(({ ms }) => ms)) };
    }
    for (const id of ids) {
      const { stats, tally } = value(await getBroadcast(app, operator, id));
      if (stats.sent !== people || tally?.opened !== people / 5) throw new Error(`The counts of ${id} have changed`);
    }

    console.log(`${people.toLocaleString('en')} people, of whom a fifth open each broadcast`);
    const rows = shownAt.map((week) => [week, at[week].mb.toFixed(1), at[week].events, Math.round(at[week].ms)]);
    table(['Broadcasts', 'Disk, MB', 'Events in the log', 'Rebuild, ms of CPU'], rows);
    // Nothing has expired by the fourth, so the first four show the growth without retention.
    const share = (at[50].mb - at[10].mb) / 40 / ((at[4].mb - at[1].mb) / 3);
    console.log(
      target(`From the 10th on, the disk grows at ${(share * 100).toFixed(1)}% of its first pace; 5%`, share < 0.05),
    );
    const slower = at[50].ms / at[10].ms;
    console.log(target(`The rebuild at 50 takes ${slower.toFixed(2)} times that at 10; 1.5`, slower < 1.5));
  } finally {
    await stop();
  }
}
