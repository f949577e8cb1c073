import { setMaxListeners } from 'node:events';
import { readdir } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { systemClock, systemRandomness } from '../../adapters/outbound/clock/system-clock.js';
import { runProjector } from '../../application/operations/projector.js';
import { type KnownEvents, upcastAmong } from '../../application/operations/upcasters.js';
import type { LogFields, Logger, Metric, Metrics } from '../../application/ports/observability.js';
import { createApp, type Tuning } from '../../application/runtime/app.js';
import type { Projection } from '../../projections/kernel/projection.js';
import { openLog, openStores, type StoreSettings } from './open-stores.js';

// The program of the projector's thread. It opens the stores for itself, and reports through the main thread.

export interface Brief {
  stores: StoreSettings;
  tuning: Tuning;
  knownEvents: KnownEvents;
  /** Of the projections that the modules have bound, in their order. */
  versions: string[];
}

export type Report =
  | { kind: 'advanced' }
  | { kind: 'following'; isHere: boolean }
  | { kind: 'log'; level: keyof Logger; fields: LogFields; message: string }
  | { kind: 'count'; counter: Metric; labels?: Record<string, string>; amount?: number };

const report = (message: Report): void => parentPort?.postMessage(message);

const logAt =
  (level: keyof Logger) =>
  (fields: LogFields, message: string): void =>
    report({ kind: 'log', level, fields, message });

const logger: Logger = { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') };

function notCarried(): never {
  throw new Error("Only counters are carried out of the projector's thread");
}

const metrics: Metrics = {
  add: (counter, labels, amount) => report({ kind: 'count', counter, labels, amount }),
  set: notCarried,
  observe: notCarried,
  render: notCarried,
};

/** Functions cannot be passed to a thread, and loading the modules here would bring every door and its packages. */
async function findProjections(versions: readonly string[]): Promise<Projection[]> {
  const folder = new URL('../../projections/', import.meta.url);
  const files = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith('.js'));
  const loaded = await Promise.all(files.map((file) => import(new URL(file, folder).href) as Promise<object>));
  const exported = loaded.flatMap((each) => Object.values(each).flat() as (Partial<Projection> | undefined)[]);
  return versions.map((version) => {
    const found = exported.find((each) => each?.version === version);
    if (!found) throw new Error(`No file under projections/ exports the projection ${version}`);
    return found as Projection;
  });
}

const brief = workerData as Brief;
const stopping = new AbortController();
setMaxListeners(0);
parentPort?.once('message', () => stopping.abort());

const projections = await findProjections(brief.versions);
const upcast = upcastAmong(brief.knownEvents);
const log = await openLog(brief.stores, logger);
const { close, ...stores } = await openStores(brief.stores);
const system = { clock: systemClock, random: systemRandomness, logger, metrics };
const unneeded = { senders: [], erasers: [], timezone: 'UTC' };
const app = createApp({ log, upcast, projections, ...stores, ...system, ...unneeded }, brief.tuning);
app.readModels.advanced.wake = () => report({ kind: 'advanced' });
app.readModels.news.setProjectedHere = (isHere) => report({ kind: 'following', isHere });
await runProjector(app, stopping.signal);
await close().finally(() => log.close());
process.exit();
