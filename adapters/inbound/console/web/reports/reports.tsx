import type { VNode } from 'preact';
import { useZone } from '../lib/time.js';
import { say } from '../lib/words.js';
import { Screen } from '../ui/layout.js';
import { Growth } from './growth.js';
import { PeriodFields, periodOf, useDays } from './period.js';
import { Ranking } from './ranking.js';
import { Breakdown, Totals } from './sending.js';

export function Reports(): VNode {
  const zone = useZone();
  const [days, setDays] = useDays();
  const period = periodOf(days, zone);
  return (
    <Screen title={say('Отчёты', 'Reports')} note={`${say('Часовой пояс', 'Time zone')}: ${zone}`}>
      <PeriodFields days={days} onChange={setDays} />
      {period ? (
        // The key keeps one period's figures from standing under another's dates.
        <div key={period.from + period.to} class="stack report">
          <Totals period={period} days={days} />
          <Breakdown period={period} />
          <Ranking period={period} />
          <Growth period={period} last={days.last} />
        </div>
      ) : (
        <p class="notice warn" role="status">
          {say('Укажите первый и последний день, по порядку.', 'Give a first and a last day, in that order.')}
        </p>
      )}
    </Screen>
  );
}
