import { execFile } from 'node:child_process';
import { chmodSync, chownSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { reservePort } from './ports.js';
import { until } from './until.js';

export const howToGetPostfix = 'run .ci/mail.sh, and the specs as root';

const binary = '/usr/sbin/postfix';
const run = promisify(execFile);
export const nobody = 65534;

export interface PostfixOptions {
  /** By address, such as `5.1.1 user unknown`. A text that starts with 4 defers the mail instead. */
  bounces?: Record<string, string>;
  /** More lines for main.cf. */
  settings?: Record<string, string>;
  /** Passes every mail through a second smtpd, as a content filter does, which gives it a second queue id. */
  contentFilter?: boolean;
}

/**
 * A private Postfix on loopback, or undefined when none is installed or we are not root. It discards what it does not
 * bounce, and delivers its notices, whoever the sender was, into `maildir`.
 */
export async function startPostfix({ bounces = {}, settings = {}, contentFilter = false }: PostfixOptions = {}) {
  if (!existsSync(binary) || process.getuid?.() !== 0) return undefined;
  const dir = mkdtempSync(join(tmpdir(), 'vestnik-postfix-'));
  const [logFile, maildir, config] = [join(dir, 'mail.log'), join(dir, 'mail/Maildir'), join(dir, 'etc')];
  const [port, filterPort] = [await reservePort(), await reservePort()];
  chmodSync(dir, 0o755);
  for (const folder of ['etc', 'queue']) mkdirSync(join(dir, folder));
  for (const folder of [join(dir, 'mail'), maildir, ...['cur', 'new', 'tmp'].map((name) => join(maildir, name))]) {
    mkdirSync(folder);
    chownSync(folder, nobody, nobody);
  }

  const main = {
    compatibility_level: '3.6',
    queue_directory: join(dir, 'queue'),
    data_directory: join(dir, 'data'),
    maillog_file: logFile,
    maillog_file_prefixes: dir,
    myhostname: 'relay.vestnik.test',
    mydestination: '',
    mynetworks: '127.0.0.0/8',
    inet_interfaces: '127.0.0.1',
    inet_protocols: 'ipv4',
    alias_maps: '',
    alias_database: '',
    in_flow_delay: '0',
    smtp_dns_support_level: 'disabled',
    smtpd_peername_lookup: 'no',
    smtpd_reject_unlisted_recipient: 'no',
    default_transport: 'discard:ok',
    relay_transport: 'discard:ok',
    transport_maps: `texthash:${join(config, 'transport')}`,
    // Only notices have the null sender.
    sender_dependent_default_transport_maps: 'inline:{ <>=virtual: }',
    virtual_mailbox_domains: '',
    virtual_mailbox_base: join(dir, 'mail'),
    virtual_mailbox_maps: 'static:Maildir/',
    virtual_uid_maps: `static:${nobody}`,
    virtual_gid_maps: `static:${nobody}`,
    ...settings,
  };
  const master = [
    `127.0.0.1:${port} inet n - n - - smtpd${contentFilter ? ` -o content_filter=filter:[127.0.0.1]:${filterPort}` : ''}`,
    // The only SMTP client there is, and only the line above leads to it.
    ...(contentFilter ? [`127.0.0.1:${filterPort} inet n - n - - smtpd`] : []),
    ...(contentFilter ? ['filter unix - - n - - smtp -o myhostname=filter.vestnik.test'] : []),
    'pickup unix n - n 60 1 pickup',
    'cleanup unix n - n - 0 cleanup',
    'qmgr unix n - n 300 1 qmgr',
    'rewrite unix - - n - - trivial-rewrite',
    ...['bounce', 'defer', 'trace'].map((name) => `${name} unix - - n - 0 bounce`),
    ...['error', 'retry'].map((name) => `${name} unix - - n - - error`),
    ...['discard', 'proxymap'].map((name) => `${name} unix - - n - - ${name}`),
    ...['anvil', 'scache'].map((name) => `${name} unix - - n - 1 ${name}`),
    'flush unix n - n 1000? 0 flush',
    'showq unix n - n - - showq',
    'virtual unix - n n - - virtual',
    'postlog unix-dgram n - n - 1 postlogd',
  ];
  const write = (name: string, lines: string[]) => writeFileSync(join(config, name), `${lines.join('\n')}\n`);
  write(
    'main.cf',
    Object.entries(main).map(([name, value]) => `${name} = ${value}`),
  );
  write('master.cf', master);
  write(
    'transport',
    Object.entries(bounces).map(([address, text]) => `${address} ${text.startsWith('4') ? 'retry' : 'error'}:${text}`),
  );
  // Postfix waits for files that changed within the last seconds to settle.
  await run('touch', [
    '-d',
    '1 minute ago',
    ...['main.cf', 'master.cf', 'transport'].map((name) => join(config, name)),
  ]);

  const log = () => (existsSync(logFile) ? readFileSync(logFile, 'utf8') : '');
  /** Runs one of Postfix's own commands, such as `postsuper`, on this instance. */
  const command = (name: string, ...args: string[]) => run(`/usr/sbin/${name}`, ['-c', config, ...args]);
  try {
    await command('postfix', 'start');
  } catch (cause) {
    const logged = log();
    rmSync(dir, { recursive: true, force: true });
    throw new Error(`Postfix did not start: ${logged}`, { cause });
  }
  const pid = Number(readFileSync(join(dir, 'queue/pid/master.pid'), 'utf8'));
  const kill = () => isRunning(pid) && process.kill(pid, 'SIGTERM');
  process.on('exit', kill);

  async function stop() {
    process.off('exit', kill);
    kill();
    await until(() => !isRunning(pid), 'Postfix to stop');
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
  return { smtpUrl: `smtp://127.0.0.1:${port}`, logFile, maildir, log, command, stop };
}

/** A daemon that has ended stays a zombie in a container whose first process reaps nobody. */
function isRunning(pid: number) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
