import { type Aggregate, emit, streamOf } from '../../domain/kernel/aggregate.js';
import {
  formatVersion,
  install,
  installation,
  type InstallationEvent,
  installationId,
  type InstallationState,
} from '../../domain/kernel/installation.js';
import type { Ports } from '../ports/ports.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import { keyedHash } from './keyed-hash.js';
import { LogLost } from './lost-log.js';
import { execute, load, type StreamPorts } from './streams.js';

export interface Installation {
  /** A keyed hash, as 43 base64url characters or in hex. Each purpose is a separate key. */
  sign: (purpose: string, value: string, encoding?: 'hex') => string;
  /** Differs between any two logs whose positions may differ, such as one and its restored copy. */
  logIdentity: string;
}

export interface RestoreBegun {
  type: 'RestoreBegun';
  checksum: string;
  backupTakenAt: string;
}

export type RestoreEvent = RestoreBegun | { type: 'RestoreFinished'; at: number };

/**
 * A restore opens the installation's own stream. That one append claims an empty store against a service that is
 * starting, and gives the log an identity that no earlier read model has.
 */
export const restorable: Aggregate<
  { created?: InstallationState; restoring?: RestoreBegun },
  InstallationEvent | RestoreEvent
> = {
  prefix: installation.prefix,
  initial: {},
  evolve({ created, restoring }, event) {
    if (event.type === 'RestoreBegun') return { created, restoring: event };
    if (event.type === 'RestoreFinished') return { created };
    return { created: installation.evolve(created, event), restoring };
  },
};

export const installationStream = streamOf(installation, installationId);

export class NewerFormat extends Error {
  override readonly name = 'NewerFormat';

  constructor(found: number, what = 'The stored data') {
    super(`${what} has format ${found}, and this Vestnik reads up to ${formatVersion}. Upgrade Vestnik.`);
  }
}

class UnfinishedRestore extends Error {
  override readonly name = 'UnfinishedRestore';

  constructor({ backupTakenAt }: RestoreBegun) {
    super(
      `The restore of the backup taken at ${backupTakenAt} has not finished. ` +
        'Unless it is still running, run `vestnik restore` again with the same file.',
    );
  }
}

/** Creates nothing, and does not mind an unfinished restore. Throws `NewerFormat`. */
export async function readInstallation(
  ports: Pick<StreamPorts, 'log'>,
): Promise<{ installed?: Installation; restoring?: RestoreBegun }> {
  const { created, restoring } = (await load(ports, restorable, installationId)).state;
  const [first] = await ports.log.read(installationStream, 0, 1);
  if (!created || !first) return { restoring };
  const { secret, format } = created;
  if (format > formatVersion) throw new NewerFormat(format);
  const hash = keyedHash(secret);
  const sign: Installation['sign'] = (purpose, value, encoding) => hash(`${purpose}\n${value}`, encoding);
  return { installed: { sign, logIdentity: `${first.id}@${first.position}` }, restoring };
}

/** The installation if there is one, and never half of one. */
export async function findInstallation(ports: Pick<StreamPorts, 'log'>): Promise<Installation | undefined> {
  const { installed, restoring } = await readInstallation(ports);
  if (restoring) throw new UnfinishedRestore(restoring);
  return installed;
}

/** Throws `LogLost` when any read model holds rows that did not come from this log. It changes nothing. */
export async function refuseLostLog(ports: Pick<Ports, 'log' | 'documents'>): Promise<void> {
  // In this order, so that a copy which starts at the same moment cannot have written rows to a log that looked empty.
  const sources = await ports.documents.sources();
  if (sources.length === 0) return;
  const { installed, restoring } = await readInstallation(ports);
  if (restoring) return;
  if (!installed) throw new LogLost('is empty');
  if (sources.some((source) => !source.startsWith(`${installed.logIdentity} `))) throw new LogLost('is another one');
}

export async function openInstallation(ports: StreamPorts & Pick<Ports, 'documents'>): Promise<Installation> {
  await refuseLostLog(ports).catch(async (error: unknown) => {
    // An installation that exists may do without its read models for now, and the projector asks before it drops any.
    if (!(error instanceof StoreUnavailable) || !(await findInstallation(ports))) throw error;
  });
  await execute(ports, restorable, installationId, ({ created, restoring }) =>
    restoring ? emit() : install(created, ports.random.token(32)),
  );
  const installed = await findInstallation(ports);
  if (!installed) throw new Error('The installation was not recorded');
  return installed;
}
