import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { publicUrl } from '../features/mail/support.js';
import { startDaemon } from '../support/daemon.js';
import { reservePort } from '../support/ports.js';
import { nobody } from '../support/postfix.js';
import { connections, content, measure, type Sender, vestnik } from './campaign.js';
import { median, repeats, spread, table, target, times } from './harness.js';

const count = Number(process.env.VESTNIK_BENCH_MAILS ?? 50_000);
const program = resolve(process.env.VESTNIK_BENCH_LISTMONK ?? 'no listmonk');

/** A private PostgreSQL as it comes, which refuses to run as root. */
async function startPostgres() {
  const bin = execFileSync('pg_config', ['--bindir'], { encoding: 'utf8' }).trim();
  const dir = mkdtempSync(join(tmpdir(), 'vestnik-postgres-'));
  const port = String(await reservePort());
  const options = { cwd: dir, ...(process.getuid?.() === 0 && { uid: nobody, gid: nobody }) };
  if (options.uid) chownSync(dir, nobody, nobody);
  execFileSync(join(bin, 'initdb'), ['-D', dir, '-U', 'bench', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  const server = await startDaemon({
    command: join(bin, 'postgres'),
    args: ['-D', dir, '-h', '127.0.0.1', '-p', port, '-k', dir],
    dir,
    options,
    isReady: (output) => output.includes('ready to accept connections'),
  });
  const psql = ['-h', '127.0.0.1', '-p', port, '-U', 'bench', '-v', 'ON_ERROR_STOP=1', 'postgres'];
  return { ...server, port, run: (input: string) => execFileSync(join(bin, 'psql'), psql, { input }) };
}

/** Of a process and its children, with the pages that they share counted once. */
function familyMb(pid: number) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  const kb = (member: number | string) => {
    try {
      return Number(/^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${member}/smaps_rollup`, 'utf8'))?.[1] ?? 0);
    } catch (error) {
      if (['ENOENT', 'ESRCH'].includes(error.code)) return 0;
      throw error;
    }
  };
  return [pid, ...children].reduce<number>((sum, member) => sum + kb(member), 0) / 1024;
}

/** The same people, and the same mail: both parts, each with its links tracked for the person and a way to leave. */
function campaignSql(port: number) {
  const translated = (text: string) =>
    text
      .replaceAll('{{name}}', '{{ .Subscriber.Name }}')
      .replaceAll('{{city}}', '{{ .Subscriber.Attribs.city }}')
      .replace(/https:[^"]+/g, '$&@TrackLink');
  const html = translated(content.html);
  const text = html.replace(/<a href="(.*?)">(.*?)<\/a>/g, '$2 ($1 )').replace(/<[^>]*>/g, '');
  const relay = { enabled: true, host: '127.0.0.1', port, auth_protocol: 'none', tls_type: 'none' };
  const settings = {
    'app.check_updates': false,
    smtp: [{ ...relay, max_conns: connections, idle_timeout: '15s', wait_timeout: '5s', max_msg_retries: 2 }],
    'app.root_url': publicUrl,
    'app.concurrency': connections,
    // A worker sleeps for a second after this many mails, so none must get that far.
    'app.message_rate': Math.ceil(count / 4),
    'app.batch_size': 10_000,
    'privacy.individual_tracking': true,
  };
  return `
    UPDATE settings SET value = given.value FROM jsonb_each('${JSON.stringify(settings)}') given
      WHERE settings.key = given.key;
    DELETE FROM subscribers;
    INSERT INTO subscribers (uuid, email, name, attribs)
      SELECT gen_random_uuid(), 'bench-' || n || '@example.org', 'Reader ' || n, '{"city": "Казань"}'
      FROM generate_series(1, ${count}) n;
    INSERT INTO subscriber_lists (subscriber_id, list_id, status) SELECT id, 1, 'confirmed' FROM subscribers;
    UPDATE templates SET body = '{{ template "content" . }}' WHERE type = 'campaign';
    UPDATE campaigns SET status = 'running', content_type = 'html', from_email = 'news@example.org',
      subject = '${translated(content.subject)}',
      body = '${html.replace('</body>', '<p><a href="{{ UnsubscribeURL }}">Unsubscribe</a></p>{{ TrackView }}$&')}',
      altbody = '${text}\n\nUnsubscribe: {{ UnsubscribeURL }}';
    VACUUM ANALYZE;`;
}

const listmonk: Sender = async (port) => {
  const postgres = await startPostgres();
  const db = { host: '127.0.0.1', port: postgres.port, user: 'bench', database: 'postgres', ssl_mode: 'disable' };
  const pool = { max_open: '25', max_idle: '25', max_lifetime: '300s' };
  const env = Object.fromEntries(Object.entries({ ...db, ...pool }).map(([key, to]) => [`LISTMONK_db__${key}`, to]));
  // A build that is not packed reads its queries and pages from its source folder.
  const options = { cwd: dirname(program), env: { ...env, LISTMONK_app__address: `127.0.0.1:${await reservePort()}` } };
  execFileSync(program, ['--config=', '--install', '--yes'], options);
  postgres.run(campaignSql(port));
  const server = await startDaemon({
    command: program,
    args: ['--config='],
    dir: mkdtempSync(join(tmpdir(), 'vestnik-listmonk-')),
    options,
    isReady: (output) => output.includes('http server started'),
  });
  return {
    pid: server.pid,
    isDone: () => /campaign \(.*\) finished/.test(server.output()),
    crash: () => server.stop().then(server.start),
    databaseMb: () => familyMb(postgres.pid()),
    async close() {
      await server.dispose();
      await postgres.stop('SIGINT').then(postgres.dispose);
    },
  };
};

export async function benchmark(): Promise<void> {
  if (!existsSync(program)) {
    return console.warn('\n!!! SKIPPED: set VESTNIK_BENCH_LISTMONK to the path of a built listmonk');
  }
  const both = async (crashAt?: number) => [
    await measure(listmonk, count, crashAt),
    await measure(vestnik, count, crashAt),
  ];
  const runs = await times(repeats, () => both());
  const killed = await both(Math.ceil(count / 2));
  const ratios = runs.map(([theirs, ours]) => ours.pace / theirs.pace);
  const figure = (key: keyof (typeof killed)[0]) =>
    [0, 1].map((side) =>
      spread(
        runs.map((run) => run[side][key]!),
        0,
      ),
    );
  table(
    [`${count} people, ${connections} connections`, 'listmonk', 'Vestnik on SQLite', 'Target'],
    [
      ['Mails a second', ...figure('pace'), ''],
      ["Of listmonk's pace", '', spread(ratios, 2), target('1.0', median(ratios) >= 1)],
      ['Bytes in a mail', ...figure('bytes'), ''],
      ["The program's CPU for a mail, µs", ...figure('cpuUs'), ''],
      ["The program's peak memory, MB", ...figure('peakMb'), ''],
      ["PostgreSQL's peak memory, MB", figure('databaseMb')[0], '', ''],
      ['Killed halfway: people skipped', ...killed.map(({ skipped }) => skipped), target('0', killed[1].skipped === 0)],
      ['People who got it twice', ...killed.map(({ repeated }) => repeated), ''],
      ['People flagged as possible repeats', '', killed[1].flagged!, ''],
    ],
  );
}
