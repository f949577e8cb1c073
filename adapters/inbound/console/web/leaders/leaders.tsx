import type { VNode } from 'preact';
import { BroadcastTable } from '../broadcasts/list.js';
import { path, withQuery } from '../lib/api.js';
import { may } from '../lib/rights.js';
import { useFilter } from '../lib/route.js';
import type { Broadcast, Page } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { TextField } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { PersonLink, Time } from '../ui/marks.js';
import { Paged } from '../ui/paged.js';
import { Table } from '../ui/table.js';
import { Appoint, type Leader, LeaderActions } from './actions.js';

const awaitingRoute = '/broadcasts?status=awaiting-approval';

function Awaiting(): VNode | null {
  const { data } = useGet<Page<Broadcast>>(`${awaitingRoute}&limit=10`, { everyMs: 3000 });
  if (!data?.items.length) return null;
  return (
    <Card
      title={say('Ждут согласования', 'Awaiting approval')}
      actions={data.nextCursor && <a href={`#${awaitingRoute}`}>{say('Все', 'All')}</a>}
    >
      <BroadcastTable broadcasts={data.items} />
    </Card>
  );
}

const Name = ({ id, name, suspended }: Leader): VNode => (
  <>
    <PersonLink id={id} name={name ?? undefined} />{' '}
    {suspended && <span class="badge bad">{say('Отстранён', 'Suspended')}</span>}
  </>
);

const Team = ({ id, teamSize }: Leader): VNode =>
  may('list subscribers') ? <a href={path`#/people?leaderId=${id}`}>{number(teamSize)}</a> : <>{number(teamSize)}</>;

const Broadcasts = ({ id, broadcasts, waiting }: Leader): VNode => (
  <>
    <a href={path`#/broadcasts?authorId=${id}`}>{number(broadcasts)}</a>
    {waiting > 0 && <small class="muted block">{say(`ждут: ${number(waiting)}`, `${number(waiting)} waiting`)}</small>}
  </>
);

export function Leaders(): VNode {
  const [q, setQ] = useFilter('q');
  return (
    <Screen title={say('Лидеры', 'Leaders')} actions={may('appoint a leader') && <Appoint />}>
      <Awaiting />
      <Card>
        <div class="filters">
          <TextField label={say('Имя', 'Name')} type="search" value={q} onChange={setQ} />
        </div>
        <Paged<Leader>
          route={withQuery('/leaders', { q: q.trim() })}
          empty={
            q
              ? say('Никого не нашлось.', 'Nobody found.')
              : say(
                  'Лидеров пока нет. Лидер пишет своей структуре из бота. Попросите человека нажать /start в боте и назначьте его здесь.',
                  'No leaders yet. A leader writes to their own team from the bot. Ask someone to press /start in the bot, then appoint them here.',
                )
          }
        >
          {(leaders) => (
            <Table
              rows={leaders}
              keyOf={({ id }) => id}
              columns={[
                [say('Лидер', 'Leader'), (leader) => <Name {...leader} />],
                [say('Структура', 'Team'), (leader) => <Team {...leader} />, 'number'],
                [say('Рассылки', 'Broadcasts'), (leader) => <Broadcasts {...leader} />, 'number'],
                [say('Отписки', 'Unsubscribes'), ({ unsubscribed }) => number(unsubscribed), 'number'],
                [say('Последняя', 'Latest'), ({ lastBroadcastAt }) => <Time at={lastBroadcastAt} />],
                [say('Действия', 'Actions'), (leader) => <LeaderActions leader={leader} />, 'actions'],
              ]}
            />
          )}
        </Paged>
      </Card>
    </Screen>
  );
}
