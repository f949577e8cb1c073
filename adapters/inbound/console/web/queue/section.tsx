import type { VNode } from 'preact';
import { may } from '../lib/rights.js';
import type { Route } from '../lib/route.js';
import { say } from '../lib/words.js';
import { NotForYou, Screen, Tabs } from '../ui/layout.js';
import { Calendar } from './calendar.js';
import { Messages } from './messages.js';
import { NewPost } from './new-post.js';
import { PostScreen } from './post.js';
import { Posts } from './posts.js';
import { Waiting } from './waiting.js';

export function QueueSection({ parts: [, tab, id] }: Route): VNode {
  if (tab === 'post' && id) return <PostScreen id={id} />;
  if (tab === 'post') return may("post without Telegram's word") ? <NewPost /> : <NotForYou />;
  const messagesTab: [string, string][] = may('read single messages')
    ? [['#/queue/messages', say('Отдельные сообщения', 'Single messages')]]
    : [];
  if (tab === 'messages' && messagesTab.length === 0) return <NotForYou />;
  const title = say('Очередь и календарь', 'Queue and calendar');
  return (
    <Screen
      title={title}
      actions={
        may("post without Telegram's word") && (
          <a class="button primary" href="#/queue/post">
            {say('Новый пост в канал', 'New channel post')}
          </a>
        )
      }
    >
      <Tabs
        name={title}
        current={tab ? `#/queue/${tab}` : '#/queue'}
        tabs={[
          ['#/queue', say('Очередь', 'Queue')],
          ['#/queue/calendar', say('Календарь', 'Calendar')],
          ['#/queue/posts', say('Посты и серии', 'Posts and series')],
          ...messagesTab,
        ]}
      />
      {tab === 'calendar' ? (
        <Calendar />
      ) : tab === 'messages' ? (
        <Messages />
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
