import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { apiAt } from './api.js';
import { until } from './until.js';

/** The build, as users run it: `npm test` makes it first. */
const program = process.env.VESTNIK_BIN ?? fileURLToPath(new URL('../../dist/bin/vestnik.js', import.meta.url));

/** A folder for the CPU profile of each thread, which a process writes as it stops. */
const profiles = process.env.VESTNIK_PROFILES;
const nodeFlags = profiles ? ['--cpu-prof', '--cpu-prof-dir', profiles] : [];

type Env = Record<string, string | undefined>;

/** Nothing of the caller's environment or `.env` reaches the child, so it can never see a real token or store. */
export function spawnVestnik(args: string[], env: Env, input?: string | Buffer) {
  const child = spawn(process.execPath, [...nodeFlags, program, ...args], {
    cwd: env.VESTNIK_DATA_DIR ?? tmpdir(),
    env,
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.end(input);
  const exited = once(child, 'close').then(([code]) => code as number | null);
  return { child, output, exited };
}

export async function runVestnik(args: string[], env: Env, input?: string | Buffer) {
  const { output, exited } = spawnVestnik(args, env, input);
  const code = await exited;
  return { code, ...output };
}

/** `vestnik serve` as a real process, once it has started. */
export async function serveVestnik(env: Env, args: string[] = []) {
  const { child, output, exited } = spawnVestnik(['serve', ...args], env);
  const started = await until(() => {
    if (child.exitCode !== null) throw new Error(`vestnik serve exited with ${child.exitCode}: ${output.stderr}`);
    return /^.*"msg":"started".*\n/m.exec(output.stderr);
  });
  const { url } = JSON.parse(started[0]);
  const signal = (name: NodeJS.Signals) => {
    child.kill(name);
    return exited;
  };
  return { child, output, url, ...apiAt(url), stop: () => signal('SIGTERM'), kill: () => signal('SIGKILL') };
}
