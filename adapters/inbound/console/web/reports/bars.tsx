import type { VNode } from 'preact';
import { number, say } from '../lib/words.js';
import { ChartFrame, type Series, topOf } from '../ui/chart.js';
import { showDay } from './period.js';

/** The share of its step's width that a bar fills. */
const filled = 0.76;

/** A bar for each step that begins on one of `days`, with the series on top of each other. */
export function Bars({
  days,
  stepDays,
  last,
  series,
}: {
  days: string[];
  stepDays: number;
  last: string;
  series: Series[];
}): VNode {
  const heightOf = (some: Series[], place: number): number =>
    some.reduce((sum, { values }) => sum + (values[place] ?? 0), 0);
  const top = topOf(Math.max(...days.map((_, place) => heightOf(series, place))));
  const width = 100 / days.length;
  const step = stepDays > 1 ? [say(`по ${stepDays} дн.`, `${stepDays} days a bar`)] : [];
  return (
    <ChartFrame top={top} series={series} ticks={[showDay(days[0] ?? last), ...step, showDay(last)]}>
      {series.map(({ name, values }, layer) => (
        <g key={name} class={`series-${layer}`}>
          {days.map((day, place) => (
            <rect
              key={day}
              x={(place + (1 - filled) / 2) * width}
              y={100 - (100 * heightOf(series.slice(0, layer + 1), place)) / top}
              width={width * filled}
              height={(100 * (values[place] ?? 0)) / top}
            >
              <title>{`${showDay(day)} · ${name}: ${number(values[place] ?? 0)}`}</title>
            </rect>
          ))}
        </g>
      ))}
    </ChartFrame>
  );
}
