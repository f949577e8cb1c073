import { emit, parseStream } from '../../domain/kernel/aggregate.js';
import { installationId, upgrade } from '../../domain/kernel/installation.js';
import { reactor } from '../../domain/kernel/reactor.js';
import type { JobDefinition } from '../delivery/jobs/job-definition.js';
import type { RowStore } from '../ports/document-store.js';
import { logStart, type NewEvent, noStream } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { installationStream, readInstallation, restorable, type RestoreBegun } from '../runtime/installation.js';
import { readLog } from '../runtime/read-log.js';
import { watchReadModels } from '../runtime/read-models.js';
import { execute } from '../runtime/streams.js';
import { type BackupSummary, BadBackup, checkBackup, decodeBackup, type Lines } from './backup-format.js';
import { isOurs } from './catalogue.js';
import { resetReadModels } from './checkpoints.js';
import { type HeldJob, holdUnfinishedJobs } from './held-jobs.js';
import { projectUpTo } from './rebuild.js';
import type { OnStage } from './stages.js';
import type { Entry } from './stream-order.js';

interface RestoreOptions {
  scratch: RowStore;
  /** The log stores appends that are made together in the order of the calls. */
  keepsOrder: boolean;
  jobKinds: readonly JobDefinition[];
  onStage: OnStage;
  onHeld: (job: HeldJob) => void;
}

export class StoreNotEmpty extends Error {
  override readonly name = 'StoreNotEmpty';
}

/** Every step is safe to repeat, and nothing else opens the log until the last one is done. */
export async function restore(app: App, lines: Lines, options: RestoreOptions): Promise<BackupSummary> {
  const backup = await checkBackup(lines, options.scratch, options.onStage);
  // Fails while the log is still untouched, if the other store is down.
  await app.documents.checkpoint();
  await claim(app, backup);
  await resetReadModels(app);
  await copyEvents(app, lines, backup, options);

  await execute(app, restorable, installationId, ({ created }) => upgrade(created));
  const { installed } = await readInstallation(app);
  if (!installed) throw new Error('The installation was not restored');
  const installation: App['installation'] = () => Promise.resolve(installed);
  const restored = { ...app, installation, readModels: watchReadModels(app, installation) };
  await projectUpTo(restored, await app.log.head(), options.onStage);
  await holdUnfinishedJobs(restored, options.jobKinds, options.onHeld);
  await execute(app, restorable, installationId, ({ restoring }) =>
    restoring ? emit({ type: 'RestoreFinished' as const, at: app.clock.now() }) : emit(),
  );
  return backup;
}

async function claim(app: App, { checksum, takenAt }: BackupSummary): Promise<void> {
  const { restoring } = await readInstallation(app);
  if (restoring?.checksum === checksum) return;
  if (restoring) {
    throw new StoreNotEmpty(
      `The event log holds part of another backup, taken at ${restoring.backupTakenAt}. Restore that file to finish it.`,
    );
  }
  const event: RestoreBegun = { type: 'RestoreBegun', checksum, backupTakenAt: takenAt };
  const refusal = 'The event log is not empty, and a restore never overwrites.';
  if (await holdsData(app)) throw new StoreNotEmpty(`${refusal} It holds data that the backup may lack, so keep it.`);
  // A log with only a secret is refused too: a copy that is still running would go on signing with that secret.
  if ((await app.log.append(installationStream, noStream, [{ id: app.random.uuid(), event }])).conflict) {
    throw new StoreNotEmpty(`${refusal} It holds no data, only the secret that Vestnik made when it first started.`);
  }
}

const isMadeByStarting = (stream: string): boolean =>
  stream === installationStream || parseStream(stream).prefix === reactor.prefix;

async function holdsData({ log }: App): Promise<boolean> {
  for await (const batch of readLog(log, logStart, await log.head())) {
    if (batch.some(({ stream }) => isOurs(stream) && !isMadeByStarting(stream))) return true;
  }
  return false;
}

interface Append {
  stream: string;
  expectedRevision: number;
  events: NewEvent[];
}

/** A second run makes the same appends with the same ids, and the log takes those that it has as done. */
async function copyEvents(app: App, lines: Lines, backup: BackupSummary, options: RestoreOptions): Promise<void> {
  async function write({ stream, expectedRevision, events }: Append): Promise<void> {
    if ((await app.storedLog.append(stream, expectedRevision, events)).conflict) {
      throw new StoreNotEmpty(`Something else has written to ${stream} during the restore.`);
    }
  }
  const unchanged = ({ checksum }: BackupSummary): void => {
    if (checksum !== backup.checksum) throw new BadBackup('The file was replaced during the restore.');
  };
  let events = 0;
  for await (const batch of decodeBackup(lines, unchanged)) {
    // Projections join streams, so the order of the whole log has to be kept.
    if (options.keepsOrder) await Promise.all(appendsOf(batch).map(write));
    else for (const append of appendsOf(batch)) await write(append);
    options.onStage('Restoring', (events += batch.length));
  }
}

/** Neighbours in one stream share an append. */
function appendsOf(batch: readonly Entry[]): Append[] {
  const appends: Append[] = [];
  for (const { stream, revision, id, event, envelope } of batch) {
    const last = appends.at(-1);
    // `RestoreBegun` has moved the installation's events up by one.
    const expectedRevision = stream === installationStream ? revision : revision - 1;
    if (last?.stream === stream) last.events.push({ id, event, envelope });
    else appends.push({ stream, expectedRevision, events: [{ id, event, envelope }] });
  }
  return appends;
}
