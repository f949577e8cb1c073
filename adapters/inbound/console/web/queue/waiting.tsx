import type { VNode } from 'preact';
import { wordWaiting } from '../broadcasts/waits.js';
import { get, path, request } from '../lib/api.js';
import { label } from '../lib/labels.js';
import { may } from '../lib/rights.js';
import type { Channel, Page, QueueItem } from '../lib/types.js';
import { number, say } from '../lib/words.js';
import { ActionButton } from '../ui/buttons.js';
import { Card } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { TitleOf } from '../ui/names.js';
import { Paged } from '../ui/paged.js';
import { defaultSender, senderLabel, useSenders } from '../ui/senders.js';
import { Table } from '../ui/table.js';

function Job({ id, kind, sourceId }: QueueItem): VNode {
  if (kind === 'sequence-step') return <a href={path`#/sequences/${sourceId}`}>{label(kind)}</a>;
  const postId = kind === 'publication' ? sourceId : undefined;
  if (kind !== 'broadcast' && !postId) return <>{label(kind)}</>;
  return (
    <>
      <a href={postId ? path`#/queue/post/${postId}` : path`#/broadcasts/${id}`}>
        <TitleOf route={postId ? path`/publications/${postId}` : path`/broadcasts/${id}`} />
      </a>
      <small class="muted block">{label(kind)}</small>
    </>
  );
}

/**
 * Gives it a priority above, or below, that of every other broadcast in its sender's queue, not only those on this
 * page.
 */
async function reorder({ id, channel, sender }: QueueItem, place: 'first' | 'last'): Promise<void> {
  const { items } = await get<Page<QueueItem>>(`/queue?channel=${channel}&sender=${sender}&limit=1000`);
  const others = items.filter((item) => item.kind === 'broadcast' && item.id !== id).map(({ priority }) => priority);
  await request('PATCH', path`/broadcasts/${id}`, {
    priority: place === 'first' ? Math.max(0, ...others) + 1 : Math.min(0, ...others) - 1,
  });
}

/** One queue for each of the channel's senders. */
export function Waiting({ channel }: { channel: Channel }): VNode {
  const senders = new Set([defaultSender, ...(useSenders(channel) ?? [])]);
  return (
    <>
      {[...senders].map((sender) => (
        <Lane key={sender} channel={channel} sender={sender} />
      ))}
    </>
  );
}

const Lane = ({ channel, sender }: { channel: Channel; sender: string }): VNode => (
  <Card title={senderLabel(channel, sender)}>
    <Paged<QueueItem>
      route={`/queue?channel=${channel}&sender=${sender}`}
      limit={15}
      everyMs={2000}
      empty={say('Очередь пуста.', 'Nothing is waiting.')}
    >
      {(items) => (
        <>
          <Table
            rows={items}
            keyOf={({ id }) => id}
            columns={[
              [say('Что', 'What'), (item) => <Job {...item} />],
              [
                say('Начало', 'Starts'),
                ({ dueAt }) => (Date.parse(dueAt) > Date.now() ? <Time at={dueAt} /> : say('Сейчас', 'Now')),
              ],
              [
                say('Закончится', 'Should end'),
                ({ estimatedFinishAt, waiting }) => (
                  <>
                    <Time at={estimatedFinishAt} />
                    {waiting && <small class="muted block">{wordWaiting(waiting)}</small>}
                  </>
                ),
              ],
              [say('Осталось', 'Left'), ({ pending }) => number(pending), 'number'],
              [say('Приоритет', 'Priority'), ({ kind, priority }) => kind === 'broadcast' && priority, 'number'],
              [
                say('Порядок', 'Order'),
                (item) =>
                  item.kind === 'broadcast' &&
                  may('go on with a broadcast') && (
                    <>
                      <ActionButton label={say('В начало', 'Put first')} work={() => reorder(item, 'first')} />
                      <ActionButton label={say('В конец', 'Put last')} work={() => reorder(item, 'last')} />
                    </>
                  ),
                'actions',
              ],
            ]}
          />
          <small class="muted">
            {say(
              'Посты и одиночные сообщения идут раньше рассылок. Рассылки с равным приоритетом идут по очереди; запланированная ждёт своего времени.',
              'Posts and single messages go before broadcasts. Broadcasts of equal priority take turns, and a scheduled one waits for its time.',
            )}
          </small>
        </>
      )}
    </Paged>
  </Card>
);
