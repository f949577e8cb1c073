import type { VNode } from 'preact';
import { EmailMessage, type Mail } from '../content/email-message.js';
import { mannerFact } from '../content/manner-fields.js';
import { TelegramMessage } from '../content/telegram-message.js';
import { path } from '../lib/api.js';
import { label, nameOrTitle } from '../lib/labels.js';
import { wordReason } from '../lib/reasons.js';
import { may } from '../lib/rights.js';
import type { Broadcast, Page, QueueItem } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, people, percent, say } from '../lib/words.js';
import { ChannelTrouble } from '../overview/channel-health.js';
import { Card, Facts, Figures, Screen } from '../ui/layout.js';
import { ProgressBar, Time } from '../ui/marks.js';
import { AudienceName } from '../ui/names.js';
import { senderLabel } from '../ui/senders.js';
import { Loaded } from '../ui/states.js';
import { BroadcastActions } from './actions.js';
import { Amendments, Standing } from './amendments.js';
import { Approval, fileUrlIn } from './approval.js';
import { DeadRuns } from './dead-runs.js';
import { ExpiredLedger } from './expired-ledger.js';
import { FollowUp } from './follow-up.js';
import { History } from './history.js';
import { Ledger, responsesTo } from './ledger.js';
import { Pace } from './pace.js';
import { DeliveryChart, Engagement, Failures, LeftOut } from './reports.js';
import { Votes } from './votes.js';
import { showLocalTime, WaitingNote } from './waits.js';

function Progress({ broadcast }: { broadcast: Broadcast }): VNode {
  const { stats, status, channel } = broadcast;
  const queue = useGet<Page<QueueItem>>(status === 'sending' ? `/queue?limit=200&channel=${channel}` : null, {
    everyMs: 3000,
  });
  const amongSent = [...responsesTo(broadcast), ...(broadcast.replied > 0 ? (['replied'] as const) : [])];
  const responses = { ...stats, replied: broadcast.replied };
  return (
    <Card>
      <Pace broadcast={broadcast} queue={queue.data?.items} />
      <ProgressBar stats={stats} />
      <Figures
        figures={(['sent', 'pending', 'failed', 'skipped', 'unknown'] as const).map((name) => ({
          name: label(name),
          value: number(stats[name]),
          part: name,
        }))}
      />
      {amongSent.length > 0 && (
        <Figures
          figures={amongSent.map((name) => ({
            name: label(name),
            value: number(responses[name] ?? 0),
            note: percent(responses[name] ?? 0, stats.sent),
          }))}
        />
      )}
    </Card>
  );
}

function Message({ broadcast }: { broadcast: Broadcast }): VNode {
  const { id, channel, content, category, paid, sendAt, sendAtLocal, startedAt, finishedAt, status, stats } = broadcast;
  const mail = useGet<Mail>(channel === 'email' ? path`/broadcasts/${id}/preview` : null);
  return (
    <Card title={say('Сообщение', 'Message')}>
      {channel === 'email' ? (
        <Loaded from={mail}>{(found) => <EmailMessage {...found} />}</Loaded>
      ) : (
        <TelegramMessage content={content} fileUrl={fileUrlIn(broadcast)} />
      )}
      {channel === 'email' && JSON.stringify(content).includes('{{') && (
        <small class="muted">{say('Показано без полей получателя.', 'Shown without a recipient’s own fields.')}</small>
      )}
      <Facts
        facts={[
          [
            say('Получатели', 'Recipients'),
            status === 'scheduled' && `${say('примерно', 'about')} ${people(stats.total)}`,
          ],
          [say('Категория', 'Category'), label(category)],
          mannerFact(broadcast),
          [say('Тариф', 'Tier'), paid && say('Платная рассылка', 'Paid broadcast')],
          [
            say('Назначена на', 'Planned for'),
            sendAtLocal ? showLocalTime(sendAtLocal) : sendAt && <Time at={sendAt} />,
          ],
          [say('Начало', 'Started'), startedAt && <Time at={startedAt} />],
          [say('Конец', 'Ended'), finishedAt && <Time at={finishedAt} />],
        ]}
      />
    </Card>
  );
}

export function BroadcastScreen({ id, filter }: { id: string; filter?: string }): VNode {
  const route = path`/broadcasts/${id}`;
  return (
    <Loaded from={useGet<Broadcast>(route, { everyMs: 1000 })}>
      {(broadcast) => {
        const { status, reason, channel, audience, content, startedAt, tracking, stats, ledgerExpiredAt } = broadcast;
        const everyMs = status === 'sending' ? 2000 : 10_000;
        return (
          <Screen
            title={nameOrTitle(broadcast)}
            note={
              <>
                <Standing of={broadcast} />
                <span>
                  {senderLabel(channel, broadcast.sender)} · <AudienceName of={audience} />
                </span>
              </>
            }
            actions={may('go on with a broadcast') && <BroadcastActions broadcast={broadcast} />}
          >
            {reason && <p class={`notice ${status === 'failed' ? 'bad' : 'warn'}`}>{wordReason(broadcast)}</p>}
            {(status === 'sending' || status === 'scheduled') && (
              <ChannelTrouble channel={channel} sender={broadcast.sender} />
            )}
            <WaitingNote of={broadcast.waiting} />
            <Approval broadcast={broadcast} />
            {startedAt && <Progress broadcast={broadcast} />}
            {channel === 'email' && startedAt && <DeadRuns route={route} everyMs={everyMs} />}
            <Amendments route={route} of={broadcast} withCopies={!ledgerExpiredAt} />
            {startedAt ? (
              <>
                <div class="columns">
                  <div class="stack">
                    {'poll' in content && <Votes route={route} />}
                    <DeliveryChart route={route} everyMs={everyMs} />
                    {(tracking.opens || tracking.clicks) && <Engagement route={route} withOpens={tracking.opens} />}
                    {stats.failed + stats.skipped + stats.unknown > 0 && <Failures route={route} everyMs={everyMs} />}
                    <LeftOut of={broadcast} />
                  </div>
                  <div class="stack">
                    {may('write to a structure') && <FollowUp broadcast={broadcast} />}
                    <Message broadcast={broadcast} />
                  </div>
                </div>
                {ledgerExpiredAt ? (
                  <ExpiredLedger at={ledgerExpiredAt} />
                ) : (
                  may('see who got a broadcast') && <Ledger key={filter} broadcast={broadcast} everyMs={everyMs} />
                )}
              </>
            ) : (
              status !== 'awaiting-approval' && (
                <div class="columns">
                  <Message broadcast={broadcast} />
                </div>
              )
            )}
            <History of={broadcast} />
          </Screen>
        );
      }}
    </Loaded>
  );
}
