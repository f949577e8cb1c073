import type { ComponentChildren, VNode } from 'preact';
import { path } from '../lib/api.js';
import { label } from '../lib/labels.js';
import type { Answer, Item } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { Problem } from '../ui/states.js';
import { Table } from '../ui/table.js';

type Enrolment = Item<'GET /subscribers/{id}/sequences'>;

const departures: Record<NonNullable<Enrolment['why']>, string> = {
  unsubscribed: say('Выход: отписка', 'Left: unsubscribed'),
  'exit-condition': say('Выход: по условию', 'Left: met the exit'),
  deleted: say('Выход: человек удалён', 'Left: deleted'),
  merged: say('Выход: записи объединены', 'Left: records merged'),
};

function standing({ status, sequenceStatus, why, waitsFor, dueAt, endedAt }: Enrolment): ComponentChildren {
  const dated = (words: string, at: string | null): VNode => (
    <>
      {words} <Time at={at} />
    </>
  );
  if (status !== 'under-way') return dated(`${why ? departures[why] : say('Пройдена', 'Finished')},`, endedAt);
  if (sequenceStatus !== 'active') return label(sequenceStatus);
  if (waitsFor === 'time') return dated(say('Ждёт до', 'Waits until'), dueAt);
  if (waitsFor === 'answer') return dated(say('Ждём согласия до', 'Waits for their consent until'), dueAt);
  return say('В очереди', 'In the queue');
}

const placeOf = ({ stepNumber, stepCount }: Enrolment): string =>
  stepNumber === null ? say('убран', 'removed') : say(`${stepNumber} из ${stepCount}`, `${stepNumber} of ${stepCount}`);

/** The latest ones. Nothing shows for someone who has entered none. */
export function PersonSequences({ id }: { id: string }): VNode {
  const { data, error, reload } = useGet<Answer<'GET /subscribers/{id}/sequences'>>(
    path`/subscribers/${id}/sequences?limit=25`,
    { everyMs: 5000 },
  );
  if (!data?.items.length) return <Problem error={error} retry={reload} />;
  return (
    <Card title={say('Цепочки', 'Sequences')}>
      <Table
        rows={data.items}
        columns={[
          [say('Цепочка', 'Sequence'), (row) => <a href={path`#/sequences/${row.sequenceId}`}>{row.sequenceName}</a>],
          [say('Шаг', 'Step'), (row) => (row.status === 'finished' ? '' : placeOf(row))],
          [say('Сейчас', 'Now'), standing],
          [say('Вход', 'Entered'), ({ enteredAt }) => <Time at={enteredAt} />],
        ]}
      />
    </Card>
  );
}
