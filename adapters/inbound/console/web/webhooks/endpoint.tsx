import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path, post, request } from '../lib/api.js';
import { wordReason } from '../lib/reasons.js';
import { goTo } from '../lib/route.js';
import type { Answer } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { ActionButton, ConfirmButton, Opener } from '../ui/buttons.js';
import { Card, Facts, Figures, Screen } from '../ui/layout.js';
import { Status, Time } from '../ui/marks.js';
import { Loaded } from '../ui/states.js';
import { Deliveries, wordAttempt } from './deliveries.js';
import { EditEndpoint, RotateSecret, Secret, type WithSecret } from './dialogs.js';
import type { Endpoint } from './words.js';

type Attempt = Answer<'POST /webhooks/{id}/test'>;

const eventsWait = say(
  'События копятся и уйдут, когда вы его включите.',
  'Events are kept, and go when you turn it on.',
);

const consequences: Partial<Record<Endpoint['state'], string>> = {
  paused: eventsWait,
  gone: eventsWait,
  failing: say('Каждое событие повторяется три дня.', 'Each event is retried for three days.'),
  held: say('Получатель узнает повторы по webhook-id.', 'A receiver can tell a repeat by its webhook-id.'),
};

function Trouble({ endpoint }: { endpoint: Endpoint }): VNode | null {
  const { state, reason } = endpoint;
  if (state === 'working') return null;
  return (
    <div class={`notice row spread ${state === 'failing' || state === 'gone' ? 'bad' : 'warn'}`}>
      <span>
        {reason && `${wordReason(endpoint)}. `}
        {consequences[state]}
      </span>
      {state === 'held' && (
        <ActionButton
          label={say('Продолжить все вебхуки', 'Resume all webhooks')}
          work={() => post('/reactors/webhooks/resume')}
        />
      )}
    </div>
  );
}

const Remove = ({ id, counts }: Endpoint): VNode => (
  <ConfirmButton
    label={say('Удалить', 'Delete')}
    title={say('Удалить вебхук?', 'Delete this webhook?')}
    danger
    work={() => request('DELETE', path`/webhooks/${id}`).then(() => goTo('#/webhooks'))}
  >
    <p>
      {say('Запросы прекратятся, а история доставок пропадёт.', 'Requests stop, and its list of deliveries goes.')}
      {counts.pending > 0 &&
        ` ${say('Не будет отправлено событий', 'Events that will never be sent')}: ${number(counts.pending)}.`}
    </p>
  </ConfirmButton>
);

const Summary = ({ url, events, counts, oldSecretUntil, createdAt }: Endpoint): VNode => (
  <Card>
    <Figures
      figures={[
        { name: say('Доставлено', 'Delivered'), value: number(counts.delivered), part: 'sent' },
        { name: say('Ждёт', 'Waiting'), value: number(counts.pending), part: 'pending' },
        { name: say('Не доставлено', 'Failed'), value: number(counts.failed), part: 'failed' },
      ]}
    />
    <Facts
      facts={[
        [say('Адрес', 'Address'), url],
        [say('События', 'Events'), events.join(', ')],
        [say('Добавлен', 'Added'), <Time key="added" at={createdAt} />],
        [
          say('Прежний секрет действует до', 'The old secret is good until'),
          oldSecretUntil && Date.parse(oldSecretUntil) > Date.now() && <Time at={oldSecretUntil} />,
        ],
      ]}
    />
  </Card>
);

function Page({ endpoint }: { endpoint: Endpoint }): VNode {
  const { id, url, active, state } = endpoint;
  const route = path`/webhooks/${id}`;
  const [rotated, setRotated] = useState<WithSecret>();
  const [tested, setTested] = useState<Attempt>();

  async function test(): Promise<void> {
    setTested(undefined);
    setTested(await post<Attempt>(`${route}/test`));
  }
  const actions = (
    <>
      <ActionButton label={say('Отправить тест', 'Send a test')} work={test} primary />
      <ActionButton
        label={active ? say('Пауза', 'Pause') : say('Включить', 'Turn on')}
        work={() => request('PATCH', route, { active: !active })}
      />
      <Opener label={say('Изменить', 'Change')}>
        {(close) => <EditEndpoint endpoint={endpoint} onClose={close} />}
      </Opener>
      <Opener label={say('Сменить секрет', 'Rotate the secret')}>
        {(close) => <RotateSecret id={id} onSecret={setRotated} onClose={close} />}
      </Opener>
      <Remove {...endpoint} />
    </>
  );
  return (
    <Screen title={new URL(url).host} note={<Status of={state} />} actions={actions}>
      {rotated && <Secret of={rotated} onDone={() => setRotated(undefined)} />}
      {tested && (
        <p class={`notice ${tested.delivered ? 'good' : 'bad'}`} role="status">
          {tested.delivered
            ? say('Тест доставлен', 'The test was delivered')
            : say('Тест не доставлен', 'The test failed')}
          . {wordAttempt(tested)}
        </p>
      )}
      <Trouble endpoint={endpoint} />
      <Summary {...endpoint} />
      <Deliveries endpoint={endpoint} />
    </Screen>
  );
}

export const EndpointScreen = ({ id }: { id: string }): VNode => (
  <Loaded from={useGet<Endpoint>(path`/webhooks/${id}`, { everyMs: 3000 })}>
    {(endpoint) => <Page endpoint={endpoint} />}
  </Loaded>
);
