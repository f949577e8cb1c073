import type { ComponentChildren, VNode } from 'preact';
import { showTime, useZone } from '../lib/time.js';
import { number } from '../lib/words.js';

export interface Series {
  name: string;
  values: number[];
}

const totalOf = ({ values }: Series): number => values.reduce((sum, value) => sum + value, 0);

/** A round number for the top of a scale, whose half is whole too. */
export function topOf(most: number): number {
  const unit = Math.max(2, 10 ** Math.floor(Math.log10(most / 2)));
  return Math.max(1, Math.ceil(most / unit)) * unit;
}

/** The scales and the legend, around shapes that are drawn in a box of 100 by 100. */
export function ChartFrame({
  top,
  series,
  ticks,
  children,
}: {
  top: number;
  series: Series[];
  ticks: string[];
  children: ComponentChildren;
}): VNode {
  const legend = series.map((each) => `${each.name}: ${number(totalOf(each))}`);
  return (
    <div class="chart">
      <div class="y" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{number(value)}</span>
        ))}
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={legend.join(', ')}>
        <path class="grid" d="M0 0H100M0 50H100M0 100H100" />
        {children}
      </svg>
      <div class="row spread" aria-hidden="true">
        {ticks.map((tick, place) => (
          <span key={place}>{tick}</span>
        ))}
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

/** Running totals over time. `values` holds what happened at each of `times`. */
export function Chart({ times, series, stepMs }: { times: string[]; series: Series[]; stepMs?: number }): VNode {
  const zone = useZone();
  const instants = times.map((time) => Date.parse(time));
  const gaps = instants.slice(1).map((at, place) => at - (instants[place] ?? at));
  const step = stepMs ?? (gaps.length > 0 ? Math.min(...gaps) : 1000);
  const [from = 0, to] = [instants[0], (instants.at(-1) ?? 0) + step];
  const x = (at: number): number => (100 * (at - from)) / (to - from);
  const top = topOf(Math.max(...series.map(totalOf)));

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
  return (
    <ChartFrame top={top} series={series} ticks={[tick(from), tick(to)]}>
      {series.map(({ name, values }, place) => (
        <g key={name} class={`series-${place}`}>
          <polygon points={`${line(values)} 100,100`} />
          <polyline points={line(values)} />
        </g>
      ))}
    </ChartFrame>
  );
}
