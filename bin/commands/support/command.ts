import type { Container, ContainerModule } from 'inversify';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { dropRowsAheadOfLog } from '../../../application/operations/checkpoints.js';
import { runProjector } from '../../../application/operations/projector.js';
import { actingAs, type App } from '../../../application/runtime/app.js';
import { findInstallation, refuseLostLog } from '../../../application/runtime/installation.js';
import { operator } from '../../../domain/access/actor.js';
import { groups } from '../../../projections/kernel/collection.js';
import { type Projector, projectorFor } from '../../modules/projector-thread.js';
import { withTempFolder } from './scratch.js';
import { parseSettings, readEnvironment, type Settings } from '../../settings/settings.js';

export interface CommandContext {
  app: App;
  container: Container;
  settings: Settings;
}

/** Gives the exit status: 0 done, 1 failed or partly refused. */
type CommandBody = (context: CommandContext) => Promise<number>;

const commandSettings = (): Settings => parseSettings({ VESTNIK_LOG_LEVEL: 'warn', ...readEnvironment() });

async function run(
  body: CommandBody,
  settings: Settings,
  dataDir = settings.dataDir,
  ...more: ContainerModule[]
): Promise<void> {
  const { openApp } = await import('../../modules/container.js');
  const { app, container, close } = await openApp({ ...settings, dataDir }, ...more);
  try {
    process.exitCode = await body({ app: actingAs(app, operator), container, settings });
  } finally {
    await close();
  }
}

/** Opens the stores and nothing else: no installation is created, and no projector runs. */
export const withStores = (body: CommandBody): Promise<void> => run(body, commandSettings());

/** Like `withStores`, but where the log's file is lost it makes a new one in place of refusing. */
export async function withStoresEvenIfLost(body: CommandBody): Promise<void> {
  const { replacingLog } = await import('../../modules/stores.js');
  const settings = commandSettings();
  return run(body, settings, settings.dataDir, replacingLog);
}

/** Opening SQLite creates its files, so empty ones elsewhere stand in for those that do not exist yet. */
export function withExistingStores(body: CommandBody, settings = commandSettings()): Promise<void> {
  const { dataDir } = settings;
  const isUnused =
    !existsSync(dataDir) ||
    (statSync(dataDir).isDirectory() && !readdirSync(dataDir).some((name) => name.endsWith('.sqlite')));
  return isUnused ? withTempFolder((folder) => run(body, settings, folder)) : run(body, settings);
}

/** Empty stores stand in for the installation's, which are not opened at all. */
export const withoutStores = (body: CommandBody, settings: Settings): Promise<void> =>
  withTempFolder((folder) => run(body, { ...settings, eventStoreUrl: undefined, mongoUrl: undefined }, folder));

/** Runs the projector whenever no server does, so a command works with or without one. */
async function whileProjecting(app: App, project: Projector, work: () => Promise<number>): Promise<number> {
  await app.installation();
  await dropRowsAheadOfLog(app);
  const stopping = new AbortController();
  const projector = project(app, stopping.signal);
  try {
    await app.readModels.catchUpPatiently(['sending']);
    const status = await work();
    // The other groups are given a moment to draw level, and are left to the service if they cannot.
    await Promise.allSettled(groups.map((group) => app.readModels.catchUpOn(group, 1000)));
    return status;
  } finally {
    stopping.abort();
    await projector;
  }
}

/** Creates the installation if there is none, and that keeps a backup out of this store. For a command that writes much. */
export const withApp = (body: CommandBody): Promise<void> =>
  withStores((context) =>
    whileProjecting(context.app, projectorFor(context.settings, { alone: false }), () => body(context)),
  );

/** Like `withApp`, but creates nothing: where there is no installation, `ifEmpty` runs instead. */
export const withExistingApp = (body: CommandBody, ifEmpty: CommandBody = refuseEmpty): Promise<void> =>
  withExistingStores(async (context) => {
    if (await findInstallation(context.app)) return whileProjecting(context.app, runProjector, () => body(context));
    await refuseLostLog(context.app);
    return ifEmpty(context);
  });

export function refuseEmpty({ settings: { eventStoreUrl, dataDir } }: CommandContext): never {
  throw new Error(
    `There is no installation ${eventStoreUrl ? 'at EVENTSTORE_URL' : `in ${resolve(dataDir)}`}.\n` +
      "Run this in the service's folder, with its settings. " +
      'On a new machine, first run `vestnik restore` if you have a backup, or else `vestnik serve`.',
  );
}
