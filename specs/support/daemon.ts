import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { until } from './until.js';

interface DaemonOptions {
  command: string;
  args: string[];
  /** Its data, which `dispose` removes. */
  dir: string;
  /** Given the end of what it has printed since it started. */
  isReady: (output: string) => unknown;
  /** Signals go to its children too. */
  group?: boolean;
  startMs?: number;
  options?: Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'>;
}

/** A server program that a spec starts, stops and starts again, and that never outlives the spec's process. */
export async function startDaemon({ command, args, dir, isReady, group = false, startMs, options }: DaemonOptions) {
  let server: ChildProcess | undefined;
  let output = '';
  const running = () => server?.pid !== undefined && server.exitCode === null && server.signalCode === null;
  const signal = (name: NodeJS.Signals) => void (running() && process.kill(group ? -server!.pid! : server!.pid!, name));
  const kill = () => signal('SIGKILL');

  async function start() {
    if (running()) return;
    output = '';
    server = spawn(command, args, { ...options, detached: group, stdio: ['ignore', 'pipe', 'pipe'] });
    server.on('error', (error) => (output += error.message));
    for (const pipe of [server.stdout, server.stderr]) {
      pipe?.on('data', (text) => (output = output.slice(-200_000) + text));
    }
    function ready() {
      if (!running()) throw new Error(`${command} did not start: ${output.slice(-5000)}`);
      return isReady(output);
    }
    await until(ready, `${command} to start`, startMs);
  }

  async function stop(name: NodeJS.Signals = 'SIGKILL') {
    if (running()) await Promise.all([once(server!, 'exit'), signal(name)]);
  }

  async function dispose() {
    await stop();
    process.off('exit', kill);
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }

  process.on('exit', kill);
  await start().catch(async (error) => {
    await dispose();
    throw error;
  });
  return { start, stop, signal, dispose, pid: () => server!.pid!, output: () => output };
}
