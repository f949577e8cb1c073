import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { reasonCodes } from '../../../../../domain/kernel/reason.js';
import { apiUrl, path, post, withQuery } from '../lib/api.js';
import { label, nameOf, optionsOf } from '../lib/labels.js';
import { duplicateNote, wordCode, wordReason } from '../lib/reasons.js';
import { may } from '../lib/rights.js';
import { useFilter } from '../lib/route.js';
import type { Broadcast, Item, Page, Subscriber } from '../lib/types.js';
import { useGet, useLoad } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { SelectField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { PersonLink, Status, Time } from '../ui/marks.js';
import { Paged } from '../ui/paged.js';
import { PersonPicker } from '../ui/person-picker.js';
import { Empty, Loaded, Problem } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { Resolve } from './resolve.js';

type Recipient = Item<'GET /broadcasts/{id}/recipients'>;

const notesOf = (row: Recipient): string =>
  [
    wordReason(row),
    row.possibleDuplicate && duplicateNote,
    row.openedAt && say('Открыто', 'Opened'),
    row.clicks > 0 && `${say('Переходов', 'Clicks')}: ${number(row.clicks)}`,
    row.bounce && `${label('bounced')} ${row.bounceStatus ?? ''}`,
    row.unsubscribedAt && label('unsubscribed'),
  ]
    .filter(Boolean)
    .join(' · ');

/** What can be known of a broadcast's copies after they were sent. */
export function responsesTo({
  channel,
  tracking,
  stats,
}: Broadcast): ('opened' | 'clicked' | 'bounced' | 'unsubscribed')[] {
  if (channel === 'email') return ['opened', 'clicked', 'bounced', 'unsubscribed'];
  return [...(tracking.clicks ? ['clicked' as const] : []), ...(stats.unsubscribed ? ['unsubscribed' as const] : [])];
}

/**
 * With a `route`, an unknown recipient can be resolved there. A sequence's step has none, and may list a person more
 * than once.
 */
export function RecipientRows({ route, rows }: { route?: string; rows: Recipient[] }): VNode {
  const ids = rows.map(({ subscriberId }) => subscriberId);
  const found = useLoad(JSON.stringify(ids), () => post<Page<Subscriber>>('/subscribers/lookup', { ids }));
  const names = new Map(found.data?.items.map((person) => [person.id, nameOf(person)]));
  return (
    <>
      <Problem error={found.error} retry={found.reload} />
      <Table
        rows={rows}
        keyOf={route ? (row) => row.subscriberId : undefined}
        columns={[
          [
            say('Получатель', 'Recipient'),
            ({ subscriberId }) => <PersonLink id={subscriberId} name={names.get(subscriberId)} />,
          ],
          [say('Статус', 'Status'), ({ status }) => <Status of={status} />],
          [say('Когда', 'When'), ({ sentAt }) => <Time at={sentAt} />],
          [say('Подробности', 'Details'), notesOf],
          [say('Попыток', 'Attempts'), ({ attempts }) => attempts, 'number'],
          [
            say('Действия', 'Actions'),
            ({ status, subscriberId }) =>
              route && status === 'unknown' && <Resolve route={route + path`/${subscriberId}`} arrived="sent" />,
            'actions',
          ],
        ]}
      />
    </>
  );
}

/** `now` is why the person would not get it today, or `eligible`. */
function whyAbsent({ status }: Broadcast, now: unknown): string {
  const absent = say('Этого человека нет среди получателей.', 'This person is not among the recipients.');
  if (now === 'left-audience') return `${absent} ${say('Он не входит в аудиторию.', 'They are not in the audience.')}`;
  if (now !== 'eligible') {
    const code = reasonCodes.find((each) => each === now);
    return code ? `${absent} ${say('Сейчас', 'At present')}: ${wordCode(code)}.` : absent;
  }
  return status === 'done' || status === 'cancelled'
    ? say('Этому человеку рассылка не отправлялась.', 'It was not sent to this person.')
    : say(
        'Этот человек входит в аудиторию и ждёт своей очереди.',
        'This person is in the audience, waiting for their turn.',
      );
}

function OneRow({
  broadcast,
  route,
  subscriberId,
  everyMs,
}: {
  broadcast: Broadcast;
  route: string;
  subscriberId: string;
  everyMs: number;
}): VNode {
  const row = useGet<Recipient>(route + path`/${subscriberId}`, { everyMs });
  if (row.error?.status === 404) return <Empty>{whyAbsent(broadcast, row.error.particulars.details?.now)}</Empty>;
  return <Loaded from={row}>{(found) => <RecipientRows route={route} rows={[found]} />}</Loaded>;
}

function unlistedNote({ status, unlisted }: Broadcast): string {
  const count = number(unlisted);
  return status === 'sending'
    ? say(
        `В списке и в CSV пока нет ещё ${count}: люди появляются незадолго до своей очереди. На паузе видны все.`,
        `${count} more are not in this list or its CSV yet: people appear shortly before their turn. A pause lists everyone.`,
      )
    : say(
        `Ещё ${count} не получили её и не названы в списке и в CSV.`,
        `${count} more were not reached, and are not named in this list or its CSV.`,
      );
}

const statuses = ['sent', 'pending', 'failed', 'skipped', 'unknown'];

export function Ledger({ broadcast, everyMs }: { broadcast: Broadcast; everyMs: number }): VNode {
  const [filter, setFilter] = useFilter('show');
  const [subscriberId, setSubscriberId] = useState('');
  const route = path`/broadcasts/${broadcast.id}/recipients`;
  const responses: string[] = responsesTo(broadcast);
  const query = [...responses, 'possibleDuplicate'].includes(filter) ? { [filter]: true } : { status: filter };
  return (
    <Card
      title={say('Получатели', 'Recipients')}
      actions={
        may('export a ledger') && (
          <a class="button" download="recipients.csv" href={apiUrl(withQuery(`${route}/export`, query))}>
            {say('Скачать CSV', 'Export CSV')}
          </a>
        )
      }
    >
      <div class="filters">
        <PersonPicker
          label={say('Найти получателя', 'Find a recipient')}
          value={subscriberId}
          onChange={setSubscriberId}
        />
        {!subscriberId && (
          <SelectField
            label={say('Показать', 'Show')}
            value={filter}
            onChange={setFilter}
            options={[
              ['', say('Всех', 'All')],
              ...optionsOf([...statuses, ...responses]),
              ['possibleDuplicate', duplicateNote],
            ]}
          />
        )}
      </div>
      {broadcast.unlisted > 0 && <p class="muted">{unlistedNote(broadcast)}</p>}
      {subscriberId ? (
        <OneRow key={subscriberId} broadcast={broadcast} route={route} subscriberId={subscriberId} everyMs={everyMs} />
      ) : (
        <Paged<Recipient>
          route={withQuery(route, query)}
          limit={15}
          everyMs={everyMs}
          empty={say('Таких получателей нет.', 'No such recipients.')}
        >
          {(rows) => <RecipientRows route={route} rows={rows} />}
        </Paged>
      )}
    </Card>
  );
}
