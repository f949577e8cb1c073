import { MongoClient } from 'mongodb';
import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startDaemon } from './daemon.js';
import { reservePort } from './ports.js';
import { until } from './until.js';

export interface Mongod {
  url(db?: string): string;
  /** Kills the server, as a crash would. */
  stop(): Promise<void>;
  /** On the same port and data. */
  start(): Promise<void>;
  /** Leaves its connections open and unanswered, until the returned function is called. */
  freeze(): () => void;
  dispose(): Promise<void>;
}

export const howToGetMongod = 'run .ci/mongodb.sh, or set MONGOD_BIN';

/** A private server on loopback, or undefined when no mongod is installed. */
export async function startMongod({ replicaSet = false, cacheGb = 0.25 } = {}): Promise<Mongod | undefined> {
  const binary = findBinary();
  if (!binary) return undefined;
  const dir = mkdtempSync(join(tmpdir(), 'vestnik-mongod-'));
  const port = await reservePort();
  const host = `127.0.0.1:${port}`;
  const options = [
    ...['--dbpath', dir, '--bind_ip', '127.0.0.1', '--port', String(port), '--nounixsocket'],
    ...['--wiredTigerCacheSizeGB', String(cacheGb), '--setParameter', 'diagnosticDataCollectionEnabled=false'],
    ...(replicaSet ? ['--replSet', 'specs', '--oplogSize', '64'] : []),
  ];
  const isReady = (output: string) => output.includes('Waiting for connections');
  // A send takes dozens of round trips, and beside other specs each would wait for a core. Only root may do this.
  const [command, ...args] = [...(process.getuid?.() === 0 ? ['nice', '-n', '-10'] : []), binary, ...options];
  const server = await startDaemon({ command, args, dir, isReady });
  let initiated = !replicaSet;

  async function start() {
    await server.start();
    const client = new MongoClient(`mongodb://${host}/?directConnection=true`);
    try {
      const admin = client.db('admin');
      if (!initiated) await admin.command({ replSetInitiate: { _id: 'specs', members: [{ _id: 0, host }] } });
      initiated = true;
      await until(async () => (await admin.command({ hello: 1 })).isWritablePrimary, 'mongod to take writes');
    } finally {
      await client.close();
    }
  }

  try {
    await start();
  } catch (error) {
    await server.dispose();
    throw error;
  }
  return {
    url: (db = 'vestnik') => `mongodb://${host}/${db}${replicaSet ? '?replicaSet=specs' : ''}`,
    start,
    stop: () => server.stop(),
    freeze: () => (server.signal('SIGSTOP'), () => server.signal('SIGCONT')),
    dispose: server.dispose,
  };
}

function findBinary() {
  const installed = fileURLToPath(new URL('../../.cache/mongodb/bin/mongod', import.meta.url));
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'mongod'));
  return process.env.MONGOD_BIN || [installed, ...onPath].find((file) => existsSync(file));
}
