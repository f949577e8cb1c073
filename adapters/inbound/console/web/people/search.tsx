import type { VNode } from 'preact';
import { withQuery } from '../lib/api.js';
import { label, nameOf } from '../lib/labels.js';
import { goTo, useFilter, useSearch } from '../lib/route.js';
import type { Subscriber } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Chip, TextField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { PersonLink, Status } from '../ui/marks.js';
import { useListTitles, usePersonName } from '../ui/names.js';
import { Paged } from '../ui/paged.js';
import { searchHint } from '../ui/person-picker.js';
import { StatusFilter } from '../ui/status-filter.js';
import { Table } from '../ui/table.js';

export function Search({ list, leaderId }: { list?: string; leaderId?: string }): VNode {
  const { typed, setTyped, q } = useSearch();
  const [status, setStatus] = useFilter('status');
  const titleOfList = useListTitles();
  const route = withQuery('/subscribers', { q, status, list, leaderId });
  const leaderName = usePersonName(leaderId);
  const scope = list
    ? `${say('Список', 'List')}: ${titleOfList(list)}`
    : leaderId && `${say('Структура', 'Structure')}: ${leaderName}`;
  return (
    <Card>
      <div class="filters">
        <TextField
          label={say('Найти человека', 'Find a person')}
          type="search"
          placeholder={searchHint}
          value={typed}
          onChange={setTyped}
        />
        <StatusFilter
          among={['active', 'unconfirmed', 'unsubscribed', 'bounced', 'deleted']}
          value={status}
          onChange={setStatus}
        />
      </div>
      {scope && (
        <div>
          <Chip title={scope} onRemove={() => goTo('#/people')} />
        </div>
      )}
      <Paged<Subscriber>
        route={route}
        empty={
          route === '/subscribers'
            ? say(
                'Пока никого нет. Загрузите файл или пригласите людей в бота.',
                'Nobody is here yet. Import a file, or invite people to the bot.',
              )
            : say('Никого не нашлось.', 'Nobody found.')
        }
      >
        {(found) => (
          <Table
            rows={found}
            columns={[
              [
                say('Имя', 'Name'),
                (person) => (
                  <>
                    <PersonLink id={person.id} name={nameOf(person)} />{' '}
                    {person.role === 'leader' && <span class="badge">{label('leader')}</span>}
                  </>
                ),
              ],
              [label('email'), ({ email }) => email],
              ['Telegram', ({ telegramId, username }) => (username ? `@${username}` : telegramId)],
              [say('Статус', 'Status'), (person) => <Status of={person.status} />],
              [say('Списки', 'Lists'), ({ lists }) => lists.map(titleOfList).join(', ') || null],
              [say('Этап', 'Stage'), ({ funnelStage }) => funnelStage, 'number'],
            ]}
          />
        )}
      </Paged>
    </Card>
  );
}
