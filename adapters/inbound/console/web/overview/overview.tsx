import type { VNode } from 'preact';
import { label } from '../lib/labels.js';
import { showWait } from '../lib/time.js';
import type { Broadcast, ChannelHealth, Overview, Page, QueueItem } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { perSecond, say } from '../lib/words.js';
import { BroadcastTable } from '../broadcasts/list.js';
import { Card, Screen } from '../ui/layout.js';
import { Status, Time } from '../ui/marks.js';
import { Empty, Loaded } from '../ui/states.js';
import { Decisions } from './decisions.js';
import { NextStep } from './next-step.js';
import { Sending } from './sending.js';

const ChannelRow = ({ channel, state, detail, waitUntil, rate }: ChannelHealth): VNode => (
  <li>
    <div class="row spread">
      <strong>{label(channel)}</strong>
      <Status of={state} />
    </div>
    {waitUntil ? (
      <p>
        {say('Провайдер просит подождать до', 'The provider asks to wait until')} <Time at={waitUntil} /> (
        {showWait(waitUntil)})
      </p>
    ) : (
      <p class="muted">{detail ?? (rate ? `${say('До', 'Up to')} ${perSecond(rate)}` : '')}</p>
    )}
  </li>
);

export function OverviewScreen(): VNode {
  const overview = useGet<Overview>('/overview', { everyMs: 3000 });
  const queue = useGet<Page<QueueItem>>('/queue?limit=200', { everyMs: 3000 });
  const sending = useGet<Page<Broadcast>>('/broadcasts?status=sending&limit=10', { everyMs: 1500 });
  const latest = useGet<Page<Broadcast>>('/broadcasts?limit=5', { everyMs: 3000 });
  return (
    <Screen
      title={say('Обзор', 'Overview')}
      actions={
        <a class="button primary" href="#/compose">
          {say('Новая рассылка', 'New broadcast')}
        </a>
      }
    >
      <Loaded from={overview}>
        {({ channels, decisions, nextStep }) => (
          <>
            {nextStep && <NextStep step={nextStep} />}
            <div class="columns">
              <div class="stack">
                <Card title={say('Сейчас отправляется', 'Sending now')}>
                  <Loaded from={sending}>
                    {({ items }) =>
                      items.length === 0 ? (
                        <Empty>{say('Сейчас ничего не отправляется.', 'Nothing is being sent right now.')}</Empty>
                      ) : (
                        <ul class="items">
                          {items.map((each) => (
                            <Sending key={each.id} broadcast={each} queue={queue.data?.items} />
                          ))}
                        </ul>
                      )
                    }
                  </Loaded>
                </Card>
                <Decisions decisions={decisions} />
              </div>
              <Card title={say('Каналы', 'Channels')}>
                <ul class="items">
                  {channels.map((each) => (
                    <ChannelRow key={each.channel} {...each} />
                  ))}
                </ul>
              </Card>
            </div>
            {latest.data?.items[0] && (
              <Card title={say('Последние рассылки', 'Latest broadcasts')}>
                <BroadcastTable broadcasts={latest.data.items} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Screen>
  );
}
