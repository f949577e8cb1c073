import type { VNode } from 'preact';
import { path, withQuery } from '../lib/api.js';
import { titleOf } from '../lib/labels.js';
import { goTo, type Route, useFilter } from '../lib/route.js';
import { fromWallTime, useZone } from '../lib/time.js';
import type { Answer, Item } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Chip, Field, SelectField, TextField } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { PersonLink, Time } from '../ui/marks.js';
import { NamedPerson, TitleOf } from '../ui/names.js';
import { Paged } from '../ui/paged.js';
import { Table } from '../ui/table.js';
import { authorName, subjectTypes, wordAction, wordParticular } from './words.js';

type Entry = Item<'GET /audit'>;

/** Where a thing of each type is read in the API, and shown in the console. */
const places: Partial<Record<string, [route: string, screen: string]>> = {
  broadcast: ['/broadcasts', '#/broadcasts'],
  publication: ['/publications', '#/queue/post'],
  series: ['/publications', '#/queue/post'],
};

/** A single message has no screen of its own, so the link is to its recipient, whose page lists it. */
function SingleMessage({ id }: { id: string }): VNode {
  const { data, error } = useGet<Answer<'GET /messages/{id}'>>(path`/messages/${id}`);
  if (!data) return <>{error?.message ?? '…'}</>;
  return (
    <>
      {titleOf(data.content)} → <NamedPerson id={data.subscriberId} />
    </>
  );
}

/** A deleted webhook is known only by its id. */
function Webhook({ id }: { id: string }): VNode {
  const { data } = useGet<Answer<'GET /webhooks/{id}'>>(path`/webhooks/${id}`);
  return data ? <a href={path`#/webhooks/${id}`}>{new URL(data.url).host}</a> : <>{id}</>;
}

function Subject({ of: { subject, subjectName } }: { of: Entry }): VNode | null {
  const { type, id } = subject;
  if (type === 'subscriber' || type === 'conversation') return <PersonLink id={id} name={subjectName ?? undefined} />;
  if (type === 'message') return <SingleMessage id={id} />;
  if (type === 'webhook') return <Webhook id={id} />;
  if (type === 'sequence') return <a href={path`#/sequences/${id}`}>{subjectName ?? id}</a>;
  const place = places[type];
  if (!place) return type === 'session' || id === 'all' ? null : <>{subjectName ?? id}</>;
  return (
    <a href={place[1] + path`/${id}`}>
      <TitleOf route={place[0] + path`/${id}`} />
    </a>
  );
}

const Deed = ({ of: { action, particulars } }: { of: Entry }): VNode => (
  <>
    {wordAction(action)}{' '}
    {particulars.length > 0 && (
      <small class="muted">{particulars.map((each) => wordParticular(action, each)).join(', ')}</small>
    )}
  </>
);

export function AuditScreen({ query: { actorId, subjectId } }: Route): VNode {
  const [q, setQ] = useFilter('q');
  const [action, setAction] = useFilter('action');
  const [day, setDay] = useFilter('until');
  const zone = useZone();
  const lastMinute =
    /^\d{4}-\d\d-\d\d$/.test(day) && Date.parse(day) > 0 ? fromWallTime(`${day}T23:59`, zone) : undefined;
  const to = lastMinute?.replace(':00.000Z', ':59.999Z');
  return (
    <Screen title={say('Журнал действий', 'Audit trail')}>
      <Card>
        <div class="filters">
          <TextField
            label={say('Поиск', 'Search')}
            type="search"
            placeholder={say('Имя, ключ или идентификатор', 'A name, a key or an id')}
            value={q}
            onChange={setQ}
          />
          <SelectField
            label={say('Раздел', 'About')}
            options={[['', say('Всё', 'Everything')], ...subjectTypes]}
            value={action}
            onChange={setAction}
          />
          <Field label={say('Не позже', 'Up to')}>
            {(wiring) => (
              <input
                {...wiring}
                type="date"
                max="9999-12-30"
                value={day}
                onInput={(event) => setDay(event.currentTarget.value)}
              />
            )}
          </Field>
        </div>
        {(actorId ?? subjectId) !== undefined && (
          <div class="row">
            <Chip
              title={
                actorId ? say('Только один автор', 'One author only') : say('Только один объект', 'One subject only')
              }
              onRemove={() => goTo('#/audit')}
            />
          </div>
        )}
        <Paged<Entry>
          route={withQuery('/audit', { q, action, to, actorId, subjectId })}
          empty={say('Ничего не найдено.', 'Nothing was found.')}
        >
          {(entries) => (
            <Table
              rows={entries}
              keyOf={(entry) => JSON.stringify(entry)}
              columns={[
                [say('Когда', 'When'), ({ at }) => <Time at={at} />],
                [
                  say('Кто', 'Who'),
                  ({ actor }) => <a href={path`#/audit?actorId=${actor.id}`}>{authorName(actor)}</a>,
                  'name',
                ],
                [say('Что', 'What'), (entry) => <Deed of={entry} />],
                [say('Объект', 'Subject'), (entry) => <Subject of={entry} />],
              ]}
            />
          )}
        </Paged>
      </Card>
    </Screen>
  );
}
