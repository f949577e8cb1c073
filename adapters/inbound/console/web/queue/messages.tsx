import type { VNode } from 'preact';
import { Resolve } from '../broadcasts/resolve.js';
import { path, post, withQuery } from '../lib/api.js';
import { label, optionsOf, titleOf } from '../lib/labels.js';
import { duplicateNote, wordReason } from '../lib/reasons.js';
import { may } from '../lib/rights.js';
import { useFilter } from '../lib/route.js';
import type { Item } from '../lib/types.js';
import { say } from '../lib/words.js';
import { ActionButton, ConfirmButton } from '../ui/buttons.js';
import { Choice } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Status, Time } from '../ui/marks.js';
import { NamedPerson } from '../ui/names.js';
import { Paged } from '../ui/paged.js';
import { Table } from '../ui/table.js';

type Message = Item<'GET /messages'>;

const What = ({ content, channel, data, attachments }: Message): VNode => (
  <>
    {titleOf(content)}
    <small class="muted block">
      {[
        label(channel),
        ...Object.entries(data).map(([name, value]) => titleOf({ text: `${name}: ${String(value ?? '')}` })),
        ...attachments.map(({ fileName }) => `📎 ${fileName}`),
      ].join(' · ')}
    </small>
  </>
);

const Fate = (message: Message): VNode => (
  <>
    <Status of={message.status} />
    <small class="muted block">{message.possibleDuplicate ? duplicateNote : wordReason(message)}</small>
  </>
);

function Actions({ id, status, reasonCode }: Message): VNode | null {
  const route = path`/messages/${id}`;
  if (!may('handle single messages') || reasonCode === 'erased') return null;
  if (status === 'unknown') return <Resolve route={route} arrived="sent" />;
  if (status === 'failed')
    return <ActionButton label={say('Повторить', 'Retry')} work={() => post(`${route}/retry`)} />;
  return status === 'pending' ? (
    <ConfirmButton
      label={say('Отменить', 'Cancel')}
      title={say('Отменить сообщение?', 'Cancel this message?')}
      verb={say('Отменить сообщение', 'Cancel the message')}
      danger
      work={() => post(`${route}/cancel`)}
    />
  ) : null;
}

export function Messages(): VNode {
  const [status, setStatus] = useFilter('status');
  return (
    <Card>
      <Choice
        label={say('Статус', 'Status')}
        value={status}
        onChange={setStatus}
        options={[
          ['', say('Все', 'All')],
          ...optionsOf(['pending', 'sent', 'failed', 'skipped', 'unknown', 'cancelled']),
        ]}
      />
      <Paged<Message>
        route={withQuery('/messages', { status })}
        everyMs={5000}
        empty={
          status
            ? say('Таких сообщений нет.', 'No such messages.')
            : say(
                'Здесь будут сообщения одному человеку, например о заказе. Ваша программа отправляет их через POST /messages.',
                'Messages to one person, such as news of an order, show here. Your program sends them with POST /messages.',
              )
        }
      >
        {(messages) => (
          <Table
            rows={messages}
            keyOf={({ id }) => id}
            columns={[
              [say('Сообщение', 'Message'), (message) => <What {...message} />],
              [say('Кому', 'To'), ({ subscriberId }) => <NamedPerson id={subscriberId} />],
              [say('Когда', 'When'), ({ sentAt, sendAt, createdAt }) => <Time at={sentAt ?? sendAt ?? createdAt} />],
              [say('Статус', 'Status'), (message) => <Fate {...message} />],
              [say('Действия', 'Actions'), (message) => <Actions {...message} />, 'actions'],
            ]}
          />
        )}
      </Paged>
    </Card>
  );
}
