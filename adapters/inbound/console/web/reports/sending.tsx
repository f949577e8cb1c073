import type { VNode } from 'preact';
import { authorName } from '../audit/words.js';
import { withQuery } from '../lib/api.js';
import { label, optionsOf } from '../lib/labels.js';
import { useFilter } from '../lib/route.js';
import type { Item, Page } from '../lib/types.js';
import { type Loading, useGet } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { Choice } from '../ui/fields.js';
import { Card, Figures } from '../ui/layout.js';
import { defaultSender } from '../ui/senders.js';
import { Empty, Loaded } from '../ui/states.js';
import { type Column, Table } from '../ui/table.js';
import { Bars } from './bars.js';
import { Download, MoreInFile } from './download.js';
import { addDays, type Days, daysBetween, type Period, showDay } from './period.js';

type Line = Item<'GET /reports'>;

const figures = ['sent', 'failed', 'opened', 'clicked', 'replied', 'unsubscribed'] as const;
type Figure = (typeof figures)[number];

const maxBars = 62;

const nothing = say('За эти дни ничего не отправляли.', 'Nothing was sent in these days.');

const sumOf = (lines: Line[], figure: Figure): number => lines.reduce((sum, line) => sum + line[figure], 0);

const useReport = (period: Period, by: string): Loading<Page<Line>> => useGet(withQuery('/reports', { ...period, by }));

function Timeline({ lines, days: { first, last } }: { lines: Line[]; days: Days }): VNode {
  const [chosen, choose] = useFilter('show', 'sent');
  const figure = figures.find((each) => each === chosen) ?? 'sent';
  const length = daysBetween(first, last) + 1;
  const step = length <= maxBars ? 1 : 7 * Math.ceil(length / 7 / maxBars);
  const starts = Array.from({ length: Math.ceil(length / step) }, (_, place) => addDays(first, place * step));
  const values = starts.map((start) => {
    const end = addDays(start, step);
    return sumOf(
      lines.filter(({ key }) => key >= start && key < end),
      figure,
    );
  });
  return (
    <>
      <Choice label={say('На графике', 'In the chart')} options={optionsOf(figures)} value={figure} onChange={choose} />
      <Bars days={starts} last={last} stepDays={step} series={[{ name: label(figure), values }]} />
    </>
  );
}

export const Totals = ({ period, days }: { period: Period; days: Days }): VNode => (
  <Card title={say('Отправка и отклик', 'Sending and response')}>
    <Loaded from={useReport(period, 'day')}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty>{nothing}</Empty>
        ) : (
          <>
            <Figures
              figures={figures.map((figure) => ({ name: label(figure), value: number(sumOf(items, figure)) }))}
            />
            <Timeline lines={items} days={days} />
          </>
        )
      }
    </Loaded>
  </Card>
);

const groupings = {
  channel: { title: say('Канал', 'Channel'), nameOf: ({ key }: Line) => label(key) },
  sender: {
    title: say('Отправитель', 'Sender'),
    nameOf: ({ key }: Line) => (key === defaultSender ? say('основной', 'default') : key),
  },
  author: { title: say('Автор', 'Author'), nameOf: ({ key, author }: Line) => (author ? authorName(author) : key) },
  day: { title: say('День', 'Day'), nameOf: ({ key }: Line) => showDay(key) },
};

const groupingNames = Object.keys(groupings) as (keyof typeof groupings)[];

/** The rest are only in the CSV file. */
const maxRows = 100;

function Lines({ period, by }: { period: Period; by: keyof typeof groupings }): VNode {
  const { title, nameOf } = groupings[by];
  const columns = figures.map((figure): Column<Line> => [label(figure), (line) => number(line[figure]), 'number']);
  return (
    <Loaded from={useReport(period, by)}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty>{nothing}</Empty>
        ) : (
          <>
            <Table
              rows={(by === 'day' ? items.toReversed() : items).slice(0, maxRows)}
              columns={[[title, (line) => <strong>{nameOf(line)}</strong>], ...columns]}
            />
            <MoreInFile count={items.length - maxRows} />
          </>
        )
      }
    </Loaded>
  );
}

export function Breakdown({ period }: { period: Period }): VNode {
  const [chosen, choose] = useFilter('by', 'channel');
  const by = groupingNames.find((each) => each === chosen) ?? 'channel';
  return (
    <Card
      title={say('В разрезе', 'Broken down')}
      actions={<Download name={`report-by-${by}`} route={withQuery('/reports/export', { ...period, by })} />}
    >
      <Choice
        label={say('Разбить по', 'Group by')}
        options={groupingNames.map((name) => [name, groupings[name].title])}
        value={by}
        onChange={choose}
      />
      <Lines key={by} period={period} by={by} />
    </Card>
  );
}
