import type { VNode } from 'preact';
import { path } from '../lib/api.js';
import { label, titleOf } from '../lib/labels.js';
import { duplicateNote, wordReason } from '../lib/reasons.js';
import type { Item } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Status, Time } from '../ui/marks.js';
import { Paged } from '../ui/paged.js';
import { Table } from '../ui/table.js';

type Delivery = Item<'GET /subscribers/{id}/deliveries'>;

function What({ job, kind, channel, summary, sequenceId }: Delivery): VNode {
  const title = titleOf({ text: summary });
  const href = sequenceId ? path`#/sequences/${sequenceId}` : kind === 'broadcast' && path`#/broadcasts/${job}`;
  return (
    <>
      {href ? <a href={href}>{title}</a> : title}
      <small class="muted block">
        {label(kind)} · {label(channel)}
      </small>
    </>
  );
}

export const Deliveries = ({ id }: { id: string }): VNode => (
  <Card title={say('Что отправлялось', 'What was sent')}>
    <Paged<Delivery> route={path`/subscribers/${id}/deliveries`} empty={say('Пока ничего.', 'Nothing yet.')}>
      {(deliveries) => (
        <Table
          rows={deliveries}
          columns={[
            [say('Сообщение', 'Message'), (delivery) => <What {...delivery} />],
            [say('Статус', 'Status'), ({ status, recalled }) => <Status of={recalled ? 'recalled' : status} />],
            [say('Когда', 'When'), ({ sentAt }) => <Time at={sentAt} />],
            [say('Подробности', 'Details'), (row) => (row.possibleDuplicate ? duplicateNote : wordReason(row))],
          ]}
        />
      )}
    </Paged>
  </Card>
);
