import type { VNode } from 'preact';
import { Standing } from '../broadcasts/amendments.js';
import { path, withQuery } from '../lib/api.js';
import { label, titleOf } from '../lib/labels.js';
import { useFilter } from '../lib/route.js';
import type { PostOrSeries } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { useChats } from '../ui/names.js';
import { Paged } from '../ui/paged.js';
import { StatusFilter } from '../ui/status-filter.js';
import { Table } from '../ui/table.js';

export function PostTable({ route }: { route: string }): VNode {
  const { nameOfChat } = useChats();
  return (
    <Paged<PostOrSeries> route={route} everyMs={5000} empty={say('Таких постов пока нет.', 'No such posts yet.')}>
      {(posts) => (
        <Table
          rows={posts}
          columns={[
            [
              say('Пост', 'Post'),
              ({ id, content, kind, chatId }) => (
                <>
                  <a href={path`#/queue/post/${id}`}>{titleOf(content)}</a>
                  <small class="muted block">
                    {label(kind)} · {nameOfChat(chatId)}
                  </small>
                </>
              ),
            ],
            [say('Статус', 'Status'), (row) => <Standing of={row} />],
            [say('Когда', 'When'), ({ repeat, nextTimes, sendAt }) => <Time at={repeat ? nextTimes[0] : sendAt} />],
          ]}
        />
      )}
    </Paged>
  );
}

export function Posts(): VNode {
  const [status, setStatus] = useFilter('status');
  return (
    <Card>
      <div class="filters">
        <StatusFilter
          among={['scheduled', 'paused', 'published', 'unknown', 'failed', 'cancelled']}
          value={status}
          onChange={setStatus}
        />
      </div>
      <PostTable route={withQuery('/publications', { status, order: status === 'scheduled' ? 'asc' : 'desc' })} />
    </Card>
  );
}
