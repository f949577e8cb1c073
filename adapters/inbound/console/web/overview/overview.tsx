import type { VNode } from 'preact';
import { label } from '../lib/labels.js';
import { wordReason } from '../lib/refusals.js';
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

const settingsOf = { telegram: 'TELEGRAM_BOT_TOKEN', email: say('SMTP_URL и MAIL_FROM', 'SMTP_URL and MAIL_FROM') };

function describeHealth({ channel, state, detail, rate }: ChannelHealth): string {
  if (state === 'off')
    return say(`Чтобы включить, задайте ${settingsOf[channel]}`, `Set ${settingsOf[channel]} to turn it on`);
  return detail ? wordReason(detail) : rate ? `${say('До', 'Up to')} ${perSecond(rate)}` : '';
}

const ChannelRow = (health: ChannelHealth): VNode => (
  <li>
    <div class="row spread">
      <strong>{label(health.channel)}</strong>
      <Status of={health.state} />
    </div>
    {health.waitUntil ? (
      <p>
        {say('Провайдер просит подождать до', 'The provider asks to wait until')} <Time at={health.waitUntil} /> (
        {showWait(health.waitUntil)})
      </p>
    ) : (
      <p class="muted">{describeHealth(health)}</p>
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
