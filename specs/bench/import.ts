import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, percentile, spread, type Stack, table, target, timed, times, withBench } from './harness.js';

export const wideHeader = 'id,name,telegram_id,leader_id,funnel_stage,last_active_at,optin_marketing,city\n';

export const wideRow = (n: number) =>
  `u-${n},Person ${n},${10_000 + n},lead,${(n % 9) + 1},2026-${String((n % 11) + 1).padStart(2, '0')}-15T09:00:00Z,yes,City ${n % 50}\n`;

const people = 100_000;

export async function importAndCount(stack: Stack) {
  await withBench(stack, {}, {}, async (bench) => {
    const file = join(bench.env.VESTNIK_DATA_DIR, 'people.csv');
    writeFileSync(file, wideHeader + Array.from({ length: people }, (_, n) => wideRow(n + 1)).join(''));
    const imported = await timed(() => bench.run(['import', file, '--json']));
    if (JSON.parse(imported.value.stdout).created !== people) throw new Error(imported.value.stdout);
    const rebuilt = await timed(() => bench.run(['rebuild']));

    const service = await bench.serve();
    const audiences = [
      { leaderId: 'lead' },
      { everyone: true },
      { leaderId: 'lead', segment: { funnelStageMin: 3, funnelStageMax: 5, inactiveDays: 7 } },
    ];
    const counts = await times(
      30,
      async (run) => (await timed(() => service.ok('POST', '/audiences/count', { audience: audiences[run % 3] }))).ms,
    );
    table(
      [`100,000 subscribers, ${stack}`, 'Result', 'Target'],
      [
        ['Import', `${(imported.ms / 1000).toFixed(1)} s`, target('60 s', imported.ms < 60_000)],
        [
          'Audience count',
          `${spread(counts, 0)} ms`,
          target('200 ms', median(counts) < 200 && percentile(counts, 0.9) < 200),
        ],
        ['Rebuild', rebuilt.value.stdout.trim(), ''],
      ],
    );
  });
}
