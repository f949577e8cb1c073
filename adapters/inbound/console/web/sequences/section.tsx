import type { VNode } from 'preact';
import { path } from '../lib/api.js';
import { may } from '../lib/rights.js';
import type { Route } from '../lib/route.js';
import { useGet } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { Card, Screen } from '../ui/layout.js';
import { useListTitles } from '../ui/names.js';
import { Paged } from '../ui/paged.js';
import { Loaded } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { Builder } from './builder.js';
import { formOf, type Sequence, type Summary } from './form.js';
import { SequenceScreen, SequenceStatus } from './sequence.js';
import { starters } from './starters.js';
import { StepLedger } from './step-ledger.js';
import { describeTrigger } from './words.js';

function SequenceList(): VNode {
  const titleOfList = useListTitles();
  return (
    <Screen
      title={say('Цепочки', 'Sequences')}
      note={say('Сообщения, которые сами идут одно за другим.', 'Messages that go one after another by themselves.')}
    >
      <Card>
        <Paged<Summary>
          route="/sequences"
          empty={say('Цепочек пока нет.', 'There are no sequences yet.')}
          everyMs={5000}
        >
          {(rows) => (
            <Table
              rows={rows}
              keyOf={({ id }) => id}
              columns={[
                [
                  say('Название', 'Name'),
                  ({ id, name, trigger }) => (
                    <>
                      <a href={path`#/sequences/${id}`}>{name}</a>
                      <small class="muted block">{describeTrigger(trigger, titleOfList)}</small>
                    </>
                  ),
                ],
                [say('Статус', 'Status'), (row) => <SequenceStatus {...row} />],
                [say('В пути', 'Under way'), ({ stats }) => number(stats.underWay), 'number'],
                [say('Закончили', 'Finished'), ({ stats }) => number(stats.finished), 'number'],
                [say('Вышли', 'Left'), ({ stats }) => number(stats.left), 'number'],
              ]}
            />
          )}
        </Paged>
      </Card>
      {may('change sequences') && (
        <Card title={say('Новая цепочка', 'New sequence')}>
          <div class="starters">
            {Object.entries(starters).map(([name, { title, about }]) => (
              <a key={name} href={`#/sequences/new/${name}`}>
                <strong>{title}</strong>
                <small class="muted block">{about}</small>
              </a>
            ))}
          </div>
        </Card>
      )}
    </Screen>
  );
}

const Saved = ({ id, view, stepId = '' }: { id: string; view?: string; stepId?: string }): VNode => (
  <Loaded from={useGet<Sequence>(path`/sequences/${id}`, { everyMs: 3000 })}>
    {(sequence) => {
      if (view === 'edit') return <Builder name={id} start={formOf(sequence)} saved={sequence} />;
      return view === 'steps' ? (
        <StepLedger sequence={sequence} stepId={stepId} />
      ) : (
        <SequenceScreen sequence={sequence} />
      );
    }}
  </Loaded>
);

export function Sequences({ parts: [, id, view, stepId] }: Route): VNode {
  if (!id) return <SequenceList />;
  if (id !== 'new') return <Saved key={id} {...{ id, view, stepId }} />;
  const [name, { form }] = Object.entries(starters).find(([each]) => each === view) ?? ['blank', starters.blank];
  return <Builder key={name} name={`new:${name}`} start={form} />;
}
