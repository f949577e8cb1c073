import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, existsSync, mkdtempSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ImapFlow } from 'imapflow';
import { freePort, nobody } from './postfix.js';
import { until } from './until.js';

export const howToGetDovecot = 'run .ci/mail.sh, and the specs as root';

const binary = '/usr/sbin/dovecot';
const auth = { user: 'bounces@vestnik.test', pass: 'p@ss/word' };

/** A private Dovecot 2.3 on loopback with one user, or undefined when none is installed or we are not root. */
export async function startDovecot() {
  if (!existsSync(binary) || process.getuid?.() !== 0) return undefined;
  const dir = mkdtempSync(join(tmpdir(), 'vestnik-dovecot-'));
  const port = await freePort();
  chmodSync(dir, 0o755);
  mkdirSync(join(dir, 'home'));
  chownSync(join(dir, 'home'), nobody, nobody);
  writeFileSync(
    join(dir, 'dovecot.conf'),
    `base_dir = ${dir}/run
state_dir = ${dir}/state
log_path = ${dir}/log
protocols = imap
listen = 127.0.0.1
ssl = no
auth_failure_delay = 0
mail_location = maildir:~/Maildir
passdb {
  driver = static
  args = password=${auth.pass}
}
userdb {
  driver = static
  args = uid=${nobody} gid=${nobody} home=${dir}/home
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
}
`,
  );
  let server: ChildProcess | undefined;
  const running = () => server?.pid !== undefined && server.exitCode === null && server.signalCode === null;
  // The whole group, or its sessions would go on being served.
  const kill = () => running() && process.kill(-server!.pid!, 'SIGKILL');

  async function start() {
    let output = '';
    rmSync(join(dir, 'run'), { recursive: true, force: true });
    server = spawn(binary, ['-F', '-c', join(dir, 'dovecot.conf')], {
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    server.stderr?.on('data', (text) => (output += text));
    await until(async () => {
      if (!running()) throw new Error(`Dovecot did not start: ${output}`);
      const probe = connect(port, '127.0.0.1');
      const greeted = await once(probe, 'data').catch(() => undefined);
      probe.destroy();
      return greeted;
    }, 'Dovecot to listen');
  }

  async function crash() {
    if (running()) await Promise.all([once(server!, 'exit'), kill()]);
  }

  async function stop() {
    await crash();
    process.off('exit', kill);
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }

  /** As the mailbox's owner would, in a mail program. */
  async function asOwner<T>(use: (client: ImapFlow) => Promise<T>) {
    const client = new ImapFlow({ host: '127.0.0.1', port, secure: false, auth, logger: false });
    await client.connect();
    return use(client).finally(() => client.logout());
  }

  process.on('exit', kill);
  await start();
  const url = (folder = 'INBOX', password = auth.pass) =>
    `imap://${encodeURIComponent(auth.user)}:${encodeURIComponent(password)}@127.0.0.1:${port}/${folder}`;
  return { url, asOwner, crash, start, stop };
}
