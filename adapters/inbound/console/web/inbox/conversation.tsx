import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { path, post, withQuery } from '../lib/api.js';
import { nameOf } from '../lib/labels.js';
import type { Answer, Subscriber } from '../lib/types.js';
import { useAction } from '../lib/use-action.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Deliveries } from '../people/deliveries.js';
import { Profile } from '../people/person.js';
import { ActionButton } from '../ui/buttons.js';
import { Card } from '../ui/layout.js';
import { PersonLink, Status } from '../ui/marks.js';
import { Empty, Loaded, Problem } from '../ui/states.js';
import { inboxAddress } from './address.js';
import { AnswerBox } from './answer-box.js';
import { EntryBubble } from './entry.js';

type Thread = Answer<'GET /conversations/{subscriberId}'>;

const pageSize = 50;

function Entries({ subscriberId, newestFirst }: { subscriberId: string; newestFirst: Thread['items'] }): VNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [newestFirst[0]?.id]);
  const entries = newestFirst.toReversed();
  return (
    <div ref={box} class="thread" role="log" tabIndex={0} aria-label={say('Переписка', 'Conversation')}>
      {entries.length === 0 && <Empty>{say('Сообщений пока нет.', 'There are no messages yet.')}</Empty>}
      {entries.map((entry, place) => (
        <EntryBubble
          key={entry.id}
          subscriberId={subscriberId}
          entry={entry}
          namesBroadcast={
            entry.broadcastId !== entries.slice(0, place).findLast(({ direction }) => direction === 'in')?.broadcastId
          }
        />
      ))}
    </div>
  );
}

function Talk({ person }: { person: Subscriber }): VNode {
  const route = path`/conversations/${person.id}`;
  /** One cursor for each press of Earlier. The last is that of the page on the screen. */
  const [cursors, setCursors] = useState<string[]>([]);
  const thread = useGet<Thread>(withQuery(route, { order: 'newest', limit: pageSize, cursor: cursors.at(-1) }), {
    everyMs: 3000,
  });
  const { conversation, nextCursor } = (!thread.stale && thread.data) || {};
  // Only what has been on the screen is marked: a reply that comes meanwhile stays unread.
  const [replies, setReplies] = useState(0);
  const mark = (how: string, seen = replies): Promise<unknown> => post(`${route}/${how}`, { replies: seen });
  const reading = useAction();
  useEffect(() => {
    if (!conversation || cursors.length > 0) return;
    setReplies(conversation.replies);
    if (conversation.unread > 0) reading.run(() => mark('read', conversation.replies));
  }, [conversation?.replies, cursors.length]);

  return (
    <Card>
      <div class="row spread">
        <div class="row">
          <a class="button back" href={inboxAddress()}>
            ← {say('Все', 'All')}
          </a>
          <h2>
            <PersonLink id={person.id} name={nameOf(person)} />
          </h2>
          {conversation && <Status of={conversation.status} />}
        </div>
        {conversation && (
          <div class="row">
            {conversation.status === 'open' ? (
              <ActionButton
                key="close"
                label={say('Закрыть переписку', 'Close the conversation')}
                work={() => mark('close')}
              />
            ) : (
              <ActionButton key="reopen" label={say('Открыть снова', 'Reopen')} work={() => mark('reopen')} />
            )}
          </div>
        )}
      </div>
      <Problem error={reading.error} />
      <div class="row">
        {nextCursor && (
          <button type="button" onClick={() => setCursors([...cursors, nextCursor])}>
            {say('Раньше', 'Earlier')}
          </button>
        )}
        {cursors.length > 0 && (
          <button type="button" onClick={() => setCursors(cursors.slice(0, -1))}>
            {say('Позже', 'Later')}
          </button>
        )}
      </div>
      <Loaded from={thread}>{({ items }) => <Entries subscriberId={person.id} newestFirst={items} />}</Loaded>
      <AnswerBox subscriberId={person.id} onSent={() => setCursors([])} />
    </Card>
  );
}

export const Conversation = ({ subscriberId }: { subscriberId: string }): VNode => (
  <div class="stack">
    <Loaded from={useGet<Subscriber>(path`/subscribers/${subscriberId}`)}>
      {(person) =>
        person.status === 'erased' ? (
          <Card>
            <Empty>
              {say('Этот человек стёрт, и переписка тоже.', 'This person is erased, and so is the conversation.')}
            </Empty>
          </Card>
        ) : (
          <>
            <Talk person={person} />
            <Profile person={person} />
            <Deliveries id={person.id} />
          </>
        )
      }
    </Loaded>
  </div>
);
