import { spawn, type ChildProcess } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MongoClient } from 'mongodb';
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
export async function startMongod({ replicaSet = false } = {}): Promise<Mongod | undefined> {
  const binary = findBinary();
  if (!binary) return undefined;
  const dir = mkdtempSync(join(tmpdir(), 'vestnik-mongod-'));
  const port = await freePort();
  const host = `127.0.0.1:${port}`;
  const options = [
    ...['--dbpath', dir, '--bind_ip', '127.0.0.1', '--port', String(port), '--nounixsocket'],
    ...['--wiredTigerCacheSizeGB', '0.25', '--setParameter', 'diagnosticDataCollectionEnabled=false'],
    ...(replicaSet ? ['--replSet', 'specs', '--oplogSize', '64'] : []),
  ];
  let server: ChildProcess | undefined;
  let initiated = !replicaSet;
  const kill = () => server?.kill('SIGKILL');
  const running = () => server?.pid !== undefined && server.exitCode === null && server.signalCode === null;

  const start = async () => {
    if (running()) return;
    let output = '';
    server = spawn(binary, options, { stdio: ['ignore', 'pipe', 'pipe'] });
    server.on('error', (error) => (output += error.message));
    for (const pipe of [server.stdout, server.stderr])
      pipe?.on('data', (text) => (output = (output + text).slice(-20_000)));
    await until(() => {
      if (!running()) throw new Error(`${binary} did not start: ${output}`);
      return output.includes('Waiting for connections');
    }, 'mongod to listen');

    const client = new MongoClient(`mongodb://${host}/?directConnection=true`);
    try {
      const admin = client.db('admin');
      if (!initiated) await admin.command({ replSetInitiate: { _id: 'specs', members: [{ _id: 0, host }] } });
      initiated = true;
      await until(async () => (await admin.command({ hello: 1 })).isWritablePrimary, 'mongod to take writes');
    } finally {
      await client.close();
    }
  };

  async function stop() {
    if (server && running()) await Promise.all([once(server, 'exit'), kill()]);
  }

  async function dispose() {
    await stop();
    process.off('exit', kill);
    rmSync(dir, { recursive: true, force: true });
  }

  process.on('exit', kill);
  try {
    await start();
  } catch (error) {
    await dispose();
    throw error;
  }
  return {
    url: (db = 'vestnik') => `mongodb://${host}/${db}${replicaSet ? '?replicaSet=specs' : ''}`,
    start,
    stop,
    freeze: () => (server?.kill('SIGSTOP'), () => server?.kill('SIGCONT')),
    dispose,
  };
}

function findBinary() {
  const installed = fileURLToPath(new URL('../../.cache/mongodb/bin/mongod', import.meta.url));
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'mongod'));
  return process.env.MONGOD_BIN || [installed, ...onPath].find((file) => existsSync(file));
}

/** Below the range that the system hands out, or another spec's socket could take it before mongod binds it. */
async function freePort() {
  for (let tries = 1; ; tries++) {
    const port = randomInt(20_000, 32_000);
    const probe = createServer().listen(port, '127.0.0.1');
    try {
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      if (error.code !== 'EADDRINUSE' || tries === 20) throw error;
    }
  }
}
