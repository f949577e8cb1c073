import type { VNode } from 'preact';
import type { Route } from '../lib/route.js';
import { say } from '../lib/words.js';
import { Screen, Tabs } from '../ui/layout.js';
import { Calendar } from './calendar.js';
import { NewPost } from './new-post.js';
import { PostScreen } from './post.js';
import { Posts } from './posts.js';
import { Waiting } from './waiting.js';

export function QueueSection({ parts: [, tab, id] }: Route): VNode {
  if (tab === 'post') return id ? <PostScreen id={id} /> : <NewPost />;
  const title = say('Очередь и календарь', 'Queue and calendar');
  return (
    <Screen
      title={title}
      actions={
        <a class="button primary" href="#/queue/post">
          {say('Новый пост в канал', 'New channel post')}
        </a>
      }
    >
      <Tabs
        name={title}
        current={tab ? `#/queue/${tab}` : '#/queue'}
        tabs={[
          ['#/queue', say('Очередь', 'Queue')],
          ['#/queue/calendar', say('Календарь', 'Calendar')],
          ['#/queue/posts', say('Посты и серии', 'Posts and series')],
        ]}
      />
      {tab === 'calendar' ? (
        <Calendar />
      ) : tab === 'posts' ? (
        <Posts />
      ) : (
        <>
          <Waiting channel="telegram" />
          <Waiting channel="email" />
        </>
      )}
    </Screen>
  );
}
