import { Readable } from 'node:stream';
import { saveSubscriber, type SubscriberInput } from '../../../application/people/commands.js';
import { exportSubscribers } from '../../../application/people/export.js';
import { type ImportOptions, importSubscribers } from '../../../application/people/import/import.js';
import { getSubscriber, listSubscribers } from '../../../application/people/queries.js';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import type { App } from '../../../application/runtime/app.js';
import { type Actor, operator } from '../../../domain/access/actor.js';
import type { Result } from '../../../domain/kernel/result.js';
import { value } from '../../simulation/world.js';
import { startApp } from '../../support/app.js';

export { value };
export { wholeLog } from '../../support/log.js';

export const code = (result: Result<unknown>) => (result.ok ? 'no refusal' : result.refusal.code);
export const person = (id: string, admin = false): Actor => ({ kind: 'person', id, admin });
export const bytes = (file: string | Buffer) => Readable.from([Buffer.from(file)]);

/** The use cases as the operator calls them. */
export function operate(app: App) {
  const tryImport = (file: string | Buffer, options: Partial<ImportOptions> = {}) =>
    importSubscribers(app, operator, bytes(file), { timezone: 'Europe/Moscow', ...options });
  return {
    app,
    tryImport,
    import: async (...args: Parameters<typeof tryImport>) => value(await tryImport(...args)),
    export: async () => (await Readable.from(exportSubscribers(app, operator)).toArray()).join(''),
    trySave: (input: SubscriberInput) => saveSubscriber(app, operator, input),
    save: async (input: SubscriberInput) => value(await saveSubscriber(app, operator, input)),
    get: async (id: string) => value(await getSubscriber(app, operator, id)),
    all: async () => value(await listSubscribers(app, operator, { limit: 10_000 })).items,
  };
}

/** A fresh installation for each test. */
export function eachWithApp() {
  const current = {} as ReturnType<typeof operate> & Awaited<ReturnType<typeof startApp>>;
  beforeEach(async () => {
    const started = await startApp();
    Object.assign(current, started, operate(started.app));
  });
  afterEach(() => current.stop());
  return current;
}

/** The same node, whose log takes that many writes and then fails as if the process had died. */
export function dyingAfter(app: App, writes: number): App {
  const mortal =
    <Args extends unknown[], T>(write: (...args: Args) => Promise<T>) =>
    (...args: Args) =>
      writes-- > 0 ? write(...args) : Promise.reject(new StoreUnavailable('The event log', 'crashed'));
  return { ...app, log: { ...app.log, append: mortal(app.log.append), truncate: mortal(app.log.truncate) } };
}
