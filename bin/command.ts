import type { App } from '../application/app.js';
import { runProjector } from '../application/projector.js';
import { openApp } from './container.js';
import { parseSettings, readEnvironment, type Settings } from './settings.js';

export interface CommandContext {
  app: App;
  settings: Settings;
}

/** Gives the exit status: 0 done, 1 failed or partly refused. */
export type CommandBody = (context: CommandContext) => Promise<number>;

/** Opens the stores and nothing else: no installation is created, and no projector runs. */
export async function withStores(body: CommandBody): Promise<void> {
  const environment = readEnvironment();
  const settings = parseSettings({ VESTNIK_LOG_LEVEL: 'warn', ...environment });
  const { app, close } = await openApp(settings);
  try {
    process.exitCode = await body({ app, settings });
  } finally {
    await close();
  }
}

/** Runs the projector whenever no server does, so a command works with or without one. */
export async function whileProjecting(app: App, work: () => Promise<number>): Promise<number> {
  await app.installation();
  const stopping = new AbortController();
  const projector = runProjector(app, stopping.signal);
  try {
    await app.readModels.catchUpPatiently();
    return await work();
  } finally {
    stopping.abort();
    await projector;
  }
}

export const withApp = (body: CommandBody): Promise<void> =>
  withStores((context) => whileProjecting(context.app, () => body(context)));
