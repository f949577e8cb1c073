import type { VNode } from 'preact';
import { path, withQuery } from '../lib/api.js';
import { label, optionsOf } from '../lib/labels.js';
import { useFilter } from '../lib/route.js';
import type { Answer } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, percent, say } from '../lib/words.js';
import { Choice } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { TitleOf } from '../ui/names.js';
import { Empty, Loaded } from '../ui/states.js';
import type { Period } from './period.js';

type Answered = Answer<'GET /reports/broadcasts'>;

const measures = ['clicked', 'opened', 'replied', 'unsubscribed', 'failed'] as const;
type Measure = (typeof measures)[number];

const Places = ({ title, of, by }: { title: string; of: Answered['best']; by: Measure }): VNode => (
  <div class="stack">
    <h3>{title}</h3>
    <ol class="items">
      {of.map(({ id, name, channel, startedAt, ...figures }) => {
        const whole = figures.sent + (by === 'failed' ? figures.failed : 0);
        return (
          <li key={id}>
            <div class="place">
              <a href={path`#/broadcasts/${id}`}>{name ?? <TitleOf route={path`/broadcasts/${id}`} />}</a>
              <strong class="number">{percent(figures[by], whole)}</strong>
              <small class="muted">
                {label(channel)} · {startedAt && <Time at={startedAt} />}
              </small>
              <small class="muted number">{`${number(figures[by])} ${say('из', 'of')} ${number(whole)}`}</small>
            </div>
          </li>
        );
      })}
    </ol>
  </div>
);

const BestAndWorst = ({ period, by }: { period: Period; by: Measure }): VNode => (
  <Loaded from={useGet<Answered>(withQuery('/reports/broadcasts', { ...period, by }))}>
    {({ best, worst }) =>
      best.length === 0 ? (
        <Empty>{say('За эти дни нет рассылок, где это считали.', 'No broadcast of these days counted that.')}</Empty>
      ) : (
        <div class="halves">
          <Places title={say('Лучшие', 'Best')} of={best} by={by} />
          {worst.length > 0 && <Places title={say('Худшие', 'Worst')} of={worst} by={by} />}
        </div>
      )
    }
  </Loaded>
);

export function Ranking({ period }: { period: Period }): VNode {
  const [chosen, choose] = useFilter('rank', 'clicked');
  const by = measures.find((each) => each === chosen) ?? 'clicked';
  return (
    <Card title={say('Лучшие и худшие рассылки', 'Best and worst broadcasts')}>
      <Choice label={say('Сравнить по', 'Rank by')} options={optionsOf(measures)} value={by} onChange={choose} />
      <BestAndWorst key={by} period={period} by={by} />
    </Card>
  );
}
