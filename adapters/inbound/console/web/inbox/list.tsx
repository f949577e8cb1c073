import type { VNode } from 'preact';
import { withQuery } from '../lib/api.js';
import { titleOf } from '../lib/labels.js';
import { useFilter, useSearch } from '../lib/route.js';
import type { Item } from '../lib/types.js';
import { number, say } from '../lib/words.js';
import { Choice, TextField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { Paged } from '../ui/paged.js';
import { inboxAddress } from './address.js';

type Listed = Item<'GET /conversations'>;

const Line = ({
  item: { subscriberId, name, unread, at, last },
  isCurrent,
}: {
  item: Listed;
  isCurrent: boolean;
}): VNode => (
  <a
    href={inboxAddress(subscriberId)}
    class={unread > 0 ? 'unread' : undefined}
    aria-current={isCurrent ? 'true' : undefined}
  >
    <strong>{name ?? subscriberId}</strong>
    <small class="muted">
      <Time at={at} />
    </small>
    <span>
      {last?.direction === 'out' && '↩ '}
      {last && titleOf(last.content)}
    </span>
    {unread > 0 && (
      <span class="badge live">
        <span class="unseen">{say('Не прочитано: ', 'Unread: ')}</span>
        {number(unread)}
      </span>
    )}
  </a>
);

export function ConversationList({ current }: { current: string | undefined }): VNode {
  const { typed, setTyped, q } = useSearch();
  const [status, setStatus] = useFilter('status', 'open');
  const empty =
    status === 'closed'
      ? say('Закрытых переписок нет.', 'No conversation is closed.')
      : say(
          'Открытых переписок нет. Сюда приходит то, что люди пишут боту.',
          'No conversation is open. What people write to the bot comes here.',
        );
  return (
    <Card>
      <TextField
        label={say('Найти переписку', 'Find a conversation')}
        type="search"
        placeholder={say('Имя или слова из сообщения', 'A name, or words of a message')}
        hint={q && say('Поиск идёт и по закрытым.', 'The search covers closed ones too.')}
        value={typed}
        onChange={setTyped}
      />
      {!q && (
        <Choice
          label={say('Статус', 'Status')}
          value={status}
          onChange={setStatus}
          options={[
            ['open', say('Открытые', 'Open')],
            ['closed', say('Закрытые', 'Closed')],
          ]}
        />
      )}
      <Paged<Listed>
        route={withQuery('/conversations', q ? { q } : { status })}
        everyMs={q ? undefined : 5000}
        empty={q ? say('Ничего не нашлось.', 'Nothing found.') : empty}
      >
        {(items) => (
          <nav class="conversations" aria-label={say('Переписки', 'Conversations')}>
            {items.map((item) => (
              <Line key={item.subscriberId} item={item} isCurrent={item.subscriberId === current} />
            ))}
          </nav>
        )}
      </Paged>
    </Card>
  );
}
