import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { withQuery } from '../lib/api.js';
import type { Answer } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, people, percent, say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Share } from '../ui/marks.js';
import { PersonPicker } from '../ui/person-picker.js';
import { Empty, Loaded } from '../ui/states.js';

export type Funnel = Answer<'GET /funnel'>;

const Stages = ({ total, stages }: Funnel): VNode =>
  total === 0 ? (
    <Empty>{say('Здесь пока никого нет.', 'Nobody is here yet.')}</Empty>
  ) : (
    <div class="funnel">
      {stages.map(({ stage, count }) => (
        <div key={stage}>
          <span>{stage === null ? say('Без этапа', 'No stage') : `${say('Этап', 'Stage')} ${stage}`}</span>
          <Share part={count} whole={Math.max(...stages.map((each) => each.count))} />
          <span class="number">
            {number(count)} <small class="muted">· {percent(count, total)}</small>
          </span>
        </div>
      ))}
    </div>
  );

export function FunnelCard(): VNode {
  const [leaderId, setLeaderId] = useState('');
  const funnel = useGet<Funnel>(withQuery('/funnel', { leaderId }));
  return (
    <div class="columns">
      <Card
        title={say('Воронка', 'Funnel')}
        actions={funnel.data && <span class="muted">{people(funnel.data.total)}</span>}
      >
        <PersonPicker
          label={say('Только структура лидера', 'Only one leader’s structure')}
          role="leader"
          value={leaderId}
          onChange={setLeaderId}
        />
        <Loaded from={funnel}>{(found) => <Stages {...found} />}</Loaded>
      </Card>
    </div>
  );
}
