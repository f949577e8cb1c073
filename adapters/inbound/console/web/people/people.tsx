import type { VNode } from 'preact';
import { apiUrl } from '../lib/api.js';
import { may } from '../lib/rights.js';
import type { Route } from '../lib/route.js';
import { say } from '../lib/words.js';
import { SavedSegments } from '../segments/saved.js';
import { NotForYou, Screen, Tabs } from '../ui/layout.js';
import { Fields } from './fields.js';
import { FunnelCard } from './funnel.js';
import { Import } from './import.js';
import { Lists } from './lists.js';
import { PersonScreen } from './person.js';
import { Search } from './search.js';
import { Sources } from './sources.js';

export function People({ parts: [, tab, id], query }: Route): VNode {
  if (tab === 'id' && id) return <PersonScreen id={id} />;
  if (tab === 'import') return may('import subscribers') ? <Import /> : <NotForYou />;
  const title = say('Люди', 'People');
  return (
    <Screen
      title={title}
      actions={
        <>
          {may('export subscribers') && (
            <a class="button" download="subscribers.csv" href={apiUrl('/subscribers/export')}>
              {say('Скачать всех', 'Export everyone')}
            </a>
          )}
          {may('import subscribers') && (
            <a class="button primary" href="#/people/import">
              {say('Импорт', 'Import')}
            </a>
          )}
        </>
      }
    >
      <Tabs
        name={title}
        current={tab ? `#/people/${tab}` : '#/people'}
        tabs={[
          ['#/people', say('Поиск', 'Search')],
          ['#/people/lists', say('Списки', 'Lists')],
          ['#/people/segments', say('Сегменты', 'Segments')],
          ['#/people/fields', say('Поля', 'Fields')],
          ['#/people/sources', say('Источники', 'Sources')],
          ['#/people/structures', say('Воронка', 'Funnel')],
        ]}
      />
      {tab === 'lists' ? (
        <Lists />
      ) : tab === 'segments' ? (
        <SavedSegments />
      ) : tab === 'fields' ? (
        <Fields />
      ) : tab === 'sources' ? (
        <Sources />
      ) : tab === 'structures' ? (
        <FunnelCard />
      ) : (
        <Search list={query.list} leaderId={query.leaderId} />
      )}
    </Screen>
  );
}
