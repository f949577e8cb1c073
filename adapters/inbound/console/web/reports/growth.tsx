import type { VNode } from 'preact';
import { withQuery } from '../lib/api.js';
import type { Answer } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, percent, say } from '../lib/words.js';
import type { Series } from '../ui/chart.js';
import { Card } from '../ui/layout.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { Bars } from './bars.js';
import { Download, MoreInFile } from './download.js';
import type { Period } from './period.js';

type Answered = Answer<'GET /reports/growth'>;
type Source = Answered['items'][number];

/** As many as the chart has colours. */
const maxSeries = 5;
const maxRows = 20;

const nameOf = ({ source }: Source): string => source ?? say('Без источника', 'No source');

function seriesOf({ items, days }: Answered): Series[] {
  const together = (name: string, sources: Source[]): Series => ({
    name,
    values: days.map((day) => sources.reduce((sum, { steps }) => sum + (steps[day] ?? 0), 0)),
  });
  const named = items.length > maxSeries ? items.slice(0, maxSeries - 1) : items;
  const rest = items.slice(named.length);
  return [
    ...named.map((source) => together(nameOf(source), [source])),
    ...(rest.length > 0 ? [together(say('Остальные', 'The rest'), rest)] : []),
  ];
}

function Sources({ items }: Answered): VNode {
  const everyone = items.reduce((sum, { joined }) => sum + joined, 0);
  return (
    <>
      <Table
        rows={items.slice(0, maxRows)}
        columns={[
          [say('Источник', 'Source'), (source) => <strong>{nameOf(source)}</strong>],
          [say('Пришли', 'Joined'), ({ joined }) => number(joined), 'number'],
          [say('Доля', 'Share'), ({ joined }) => percent(joined, everyone), 'number'],
          [say('Из них ушли', 'Lost since'), ({ lost }) => number(lost), 'number'],
          [say('Остались', 'Stayed'), ({ joined, lost }) => number(joined - lost), 'number'],
        ]}
      />
      <MoreInFile count={items.length - maxRows} />
    </>
  );
}

export const Growth = ({ period, last }: { period: Period; last: string }): VNode => (
  <Card
    title={say('Рост аудитории', 'Audience growth')}
    actions={<Download name="growth" route={withQuery('/reports/growth/export', period)} />}
  >
    <Loaded from={useGet<Answered>(withQuery('/reports/growth', period))}>
      {(growth) =>
        growth.items.length === 0 ? (
          <Empty>{say('За эти дни никто не пришёл.', 'Nobody joined in these days.')}</Empty>
        ) : (
          <>
            <Bars days={growth.days} stepDays={growth.stepDays} last={last} series={seriesOf(growth)} />
            <Sources {...growth} />
          </>
        )
      }
    </Loaded>
  </Card>
);
