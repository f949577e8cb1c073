import type { VNode } from 'preact';
import { path, post, withQuery } from '../lib/api.js';
import { optionsOf } from '../lib/labels.js';
import { wordReason } from '../lib/reasons.js';
import { useFilter } from '../lib/route.js';
import { showWait } from '../lib/time.js';
import type { Item } from '../lib/types.js';
import { number, say } from '../lib/words.js';
import { ActionButton } from '../ui/buttons.js';
import { Choice } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Status, Time } from '../ui/marks.js';
import { Paged } from '../ui/paged.js';
import { Table } from '../ui/table.js';
import type { Endpoint } from './words.js';

type Delivery = Item<'GET /webhooks/{id}/deliveries'>;

export function wordAttempt(attempt: NonNullable<Delivery['lastAttempt']>): string {
  const [status, ms] = [attempt.httpStatus ?? '', number(attempt.milliseconds)];
  return attempt.delivered ? say(`Ответ ${status} за ${ms} мс`, `Answered ${status} in ${ms} ms`) : wordReason(attempt);
}

const Event = ({ id, type, timestamp, data }: Delivery): VNode => (
  <details>
    <summary>{type}</summary>
    <pre>{`webhook-id: ${id}\n\n${JSON.stringify({ type, timestamp, data }, null, 2)}`}</pre>
  </details>
);

const Fate = ({ lastAttempt, attempts, retryAt, active }: Delivery & { active: boolean }): VNode => (
  <>
    {lastAttempt && wordAttempt(lastAttempt)}
    <small class="muted block">
      {[
        attempts > 1 && `${say('Попыток', 'Attempts')}: ${attempts}`,
        active && retryAt && `${say('Повтор', 'Next try')} ${showWait(retryAt)}`,
      ]
        .filter(Boolean)
        .join(' · ')}
    </small>
  </>
);

export function Deliveries({ endpoint: { id, state, active, counts } }: { endpoint: Endpoint }): VNode {
  const [status, setStatus] = useFilter('status');
  const route = path`/webhooks/${id}`;
  const replay = (delivery: Delivery): VNode => (
    <ActionButton
      label={say('Повторить', 'Replay')}
      work={() => post(route + path`/deliveries/${delivery.id}/replay`)}
    />
  );
  return (
    <Card
      title={say('Последние доставки', 'Recent deliveries')}
      actions={
        (counts.failed > 0 || (counts.pending > 0 && state === 'failing')) && (
          <ActionButton
            label={say('Повторить все недоставленные', 'Replay all undelivered')}
            work={() => post(`${route}/replay`)}
          />
        )
      }
    >
      <Choice
        label={say('Статус', 'Status')}
        value={status}
        onChange={setStatus}
        options={[['', say('Все', 'All')], ...optionsOf(['pending', 'delivered', 'failed'])]}
      />
      <Paged<Delivery>
        route={withQuery(`${route}/deliveries`, { status })}
        everyMs={3000}
        empty={status ? say('Таких нет.', 'There are none.') : say('Событий ещё не было.', 'No events yet.')}
      >
        {(deliveries) => (
          <Table
            rows={deliveries}
            keyOf={(delivery) => delivery.id}
            columns={[
              [say('Событие', 'Event'), (delivery) => <Event {...delivery} />],
              [say('Когда', 'When'), ({ timestamp }) => <Time at={timestamp} />],
              [say('Статус', 'Status'), (delivery) => <Status of={delivery.status} />],
              [say('Подробности', 'Details'), (delivery) => <Fate {...delivery} active={active} />],
              [say('Действия', 'Actions'), replay, 'actions'],
            ]}
          />
        )}
      </Paged>
    </Card>
  );
}
