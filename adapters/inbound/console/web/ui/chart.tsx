import type { VNode } from 'preact';
import { showTime, useZone } from '../lib/time.js';
import { number } from '../lib/words.js';

interface Series {
  name: string;
  values: number[];
}

/** Running totals over time. `values` holds what happened at each of `times`. */
export function Chart({ times, series, stepMs }: { times: string[]; series: Series[]; stepMs?: number }): VNode {
  const zone = useZone();
  const instants = times.map((time) => Date.parse(time));
  const gaps = instants.slice(1).map((at, place) => at - (instants[place] ?? at));
  const step = stepMs ?? (gaps.length > 0 ? Math.min(...gaps) : 1000);
  const [from = 0, to] = [instants[0], (instants.at(-1) ?? 0) + step];
  const x = (at: number): number => (100 * (at - from)) / (to - from);
  const totals = series.map(({ values }) => values.reduce((sum, value) => sum + value, 0));
  const most = Math.max(1, ...totals);
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(most / 2)));
  const top = Math.ceil(most / unit) * unit;

  function line(values: number[]): string {
    let sum = 0;
    const y = (): number => 100 - (100 * sum) / top;
    return instants
      .map((at, place) => {
        const start = `${x(at)},${y()}`;
        sum += values[place] ?? 0;
        return `${start} ${x(at + step)},${y()}`;
      })
      .join(' ');
  }
  const tick = (at: number): string => showTime(at, zone, to - from < 3_600_000 ? { timeStyle: 'medium' } : undefined);
  const legend = series.map(({ name }, place) => `${name}: ${number(totals[place] ?? 0)}`);
  return (
    <div class="chart">
      <div class="y" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{number(value)}</span>
        ))}
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={legend.join(', ')}>
        <path class="grid" d="M0 0H100M0 50H100M0 100H100" />
        {series.map(({ name, values }, place) => (
          <g key={name} class={`series-${place}`}>
            <polygon points={`${line(values)} 100,100`} />
            <polyline points={line(values)} />
          </g>
        ))}
      </svg>
      <div class="row spread" aria-hidden="true">
        <span>{tick(from)}</span>
        <span>{tick(to)}</span>
      </div>
      {series.length > 1 && (
        <div class="row">
          {legend.map((text, place) => (
            <span key={text} class={`key series-${place}`}>
              {text}
            </span>
          ))}
        </div>
      )}
    </div>
  );
}
