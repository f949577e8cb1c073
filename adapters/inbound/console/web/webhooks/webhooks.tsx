import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path } from '../lib/api.js';
import { wordReason } from '../lib/reasons.js';
import type { Route } from '../lib/route.js';
import type { Page } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { Card, Screen } from '../ui/layout.js';
import { Status } from '../ui/marks.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { NewEndpoint, Secret, type WithSecret } from './dialogs.js';
import { EndpointScreen } from './endpoint.js';
import { type Endpoint, eventTypes } from './words.js';

const Where = ({ id, url, events }: Endpoint): VNode => (
  <>
    <a href={path`#/webhooks/${id}`}>{url}</a>
    <small class="muted block">
      {events.length === eventTypes.length ? say('Все события', 'Every event') : events.join(', ')}
    </small>
  </>
);

const State = (endpoint: Endpoint): VNode => (
  <>
    <Status of={endpoint.state} />
    <small class="muted block">{wordReason(endpoint)}</small>
  </>
);

function EndpointList(): VNode {
  const [added, setAdded] = useState<WithSecret>();
  const endpoints = useGet<Page<Endpoint>>('/webhooks', { everyMs: 5000 });
  return (
    <Screen
      title={say('Вебхуки', 'Webhooks')}
      actions={
        <Opener label={say('Новый вебхук', 'New webhook')}>
          {(close) => <NewEndpoint onSecret={setAdded} onClose={close} />}
        </Opener>
      }
    >
      {added && <Secret of={added} onDone={() => setAdded(undefined)} />}
      <Card>
        <Loaded from={endpoints}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty>
                {say(
                  'Вебхуков пока нет. Добавьте адрес, и ваша CRM будет сама узнавать о подписках, отписках и ответах.',
                  'No webhooks yet. Add an address, and your CRM will hear of sign-ups, unsubscribes and replies.',
                )}
              </Empty>
            ) : (
              <Table
                rows={items}
                keyOf={({ id }) => id}
                columns={[
                  [say('Адрес', 'Address'), (endpoint) => <Where {...endpoint} />],
                  [say('Состояние', 'State'), (endpoint) => <State {...endpoint} />],
                  [say('Доставлено', 'Delivered'), ({ counts }) => number(counts.delivered), 'number'],
                  [say('Ждёт', 'Waiting'), ({ counts }) => number(counts.pending), 'number'],
                  [say('Не доставлено', 'Failed'), ({ counts }) => number(counts.failed), 'number'],
                ]}
              />
            )
          }
        </Loaded>
      </Card>
    </Screen>
  );
}

export function Webhooks({ parts: [, id] }: Route): VNode {
  return id ? <EndpointScreen key={id} id={id} /> : <EndpointList />;
}
