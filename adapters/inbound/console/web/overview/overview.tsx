import type { VNode } from 'preact';
import { BroadcastTable, NewBroadcast } from '../broadcasts/list.js';
import { may } from '../lib/rights.js';
import type { Broadcast, Overview, Page, QueueItem } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Card, Screen } from '../ui/layout.js';
import { Empty, Loaded } from '../ui/states.js';
import { ChannelRow } from './channel-health.js';
import { Decisions } from './decisions.js';
import { NextStep } from './next-step.js';
import { Sending } from './sending.js';

export function OverviewScreen(): VNode {
  const overview = useGet<Overview>('/overview', { everyMs: 3000 });
  const queue = useGet<Page<QueueItem>>('/queue?limit=200', { everyMs: 3000 });
  const sending = useGet<Page<Broadcast>>('/broadcasts?status=sending&limit=10', { everyMs: 1500 });
  const latest = useGet<Page<Broadcast>>('/broadcasts?limit=5', { everyMs: 3000 });
  return (
    <Screen title={say('Обзор', 'Overview')} actions={<NewBroadcast />}>
      <Loaded from={overview}>
        {({ channels, decisions, nextStep }) => (
          <>
            {nextStep && may('import subscribers') && <NextStep step={nextStep} />}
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
                {may('go on with a broadcast') && <Decisions decisions={decisions} />}
              </div>
              <Card title={say('Каналы', 'Channels')}>
                <ul class="items">
                  {channels.map((each) => (
                    <ChannelRow key={`${each.channel} ${each.sender}`} {...each} />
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
