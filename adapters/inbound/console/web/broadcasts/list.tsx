import type { VNode } from 'preact';
import { path, withQuery } from '../lib/api.js';
import { nameOrTitle } from '../lib/labels.js';
import { may } from '../lib/rights.js';
import { useFilter } from '../lib/route.js';
import type { Broadcast } from '../lib/types.js';
import { number, say } from '../lib/words.js';
import { Card, Screen } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { AudienceName } from '../ui/names.js';
import { Paged } from '../ui/paged.js';
import { senderLabel } from '../ui/senders.js';
import { StatusFilter } from '../ui/status-filter.js';
import { Table } from '../ui/table.js';
import { showLocalTime } from './waits.js';
import { amendedCount, Standing } from './amendments.js';
import { AuthorFilter } from './author-filter.js';
import { Duplicates } from './duplicates.js';

function Counts({ of }: { of: Broadcast }): VNode {
  const { stats, recall } = of;
  return (
    <>
      {number(stats.sent)} / {number(stats.total)} <Duplicates of={of} />
      {recall && <small class="muted block">{amendedCount('recall', recall)}</small>}
    </>
  );
}

export const BroadcastTable = ({ broadcasts }: { broadcasts: Broadcast[] }): VNode => (
  <Table
    rows={broadcasts}
    columns={[
      [
        say('Сообщение', 'Message'),
        ({ id, name, content, channel, sender, audience }) => (
          <>
            <a href={path`#/broadcasts/${id}`}>{nameOrTitle({ name, content })}</a>
            <small class="muted block">
              {senderLabel(channel, sender)} · <AudienceName of={audience} />
            </small>
          </>
        ),
      ],
      [say('Статус', 'Status'), (broadcast) => <Standing of={broadcast} />],
      [
        say('Когда', 'When'),
        ({ startedAt, sendAt, sendAtLocal, createdAt }) =>
          sendAtLocal && !startedAt ? showLocalTime(sendAtLocal) : <Time at={startedAt ?? sendAt ?? createdAt} />,
      ],
      [say('Отправлено', 'Sent'), (broadcast) => broadcast.startedAt && <Counts of={broadcast} />, 'number'],
    ]}
  />
);

export const NewBroadcast = (): VNode | null =>
  may('write to a structure') ? (
    <a class="button primary" href="#/compose">
      {say('Новая рассылка', 'New broadcast')}
    </a>
  ) : null;

export function BroadcastList(): VNode {
  const [status, setStatus] = useFilter('status');
  const [authorId, setAuthorId] = useFilter('authorId');
  return (
    <Screen title={say('Рассылки', 'Broadcasts')} actions={<NewBroadcast />}>
      <Card>
        <div class="filters">
          <StatusFilter
            among={[
              'draft',
              'awaiting-approval',
              'scheduled',
              'sending',
              'paused',
              'done',
              'cancelled',
              'rejected',
              'failed',
            ]}
            value={status}
            onChange={setStatus}
          />
          <AuthorFilter value={authorId} onChange={setAuthorId} />
        </div>
        <Paged<Broadcast>
          route={withQuery('/broadcasts', { status, authorId })}
          everyMs={3000}
          empty={say('Таких рассылок пока нет.', 'No such broadcasts yet.')}
        >
          {(items) => <BroadcastTable broadcasts={items} />}
        </Paged>
      </Card>
    </Screen>
  );
}
