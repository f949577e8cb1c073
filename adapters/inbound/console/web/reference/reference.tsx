import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { TextField } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { Preferences } from '../ui/preferences.js';
import { Empty, Loaded } from '../ui/states.js';
import { type Body, type Operation, OperationItem, Part } from './operation.js';
import { Keys, type Schema } from './schema.js';

interface OpenApi {
  components: { responses: { Problem: Body }; schemas: Record<string, Schema> };
  paths: Record<string, Record<string, Omit<Operation, 'method' | 'path'>>>;
}

function Groups({ paths, components, typed }: OpenApi & { typed: string }): VNode {
  const operations = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
    )
    .filter(({ method, path, summary = '' }) =>
      `${method} ${path} ${summary}`.toLowerCase().includes(typed.trim().toLowerCase()),
    );
  const tagOf = ({ tags }: Operation): string => tags?.[0] ?? 'api';
  if (operations.length === 0) return <Empty>{say('Таких маршрутов нет.', 'No such routes.')}</Empty>;
  return (
    <>
      {[...new Set(operations.map(tagOf))].map((tag) => (
        <Card key={tag} title={tag}>
          <ul class="items">
            {operations
              .filter((each) => tagOf(each) === tag)
              .map((each) => (
                <OperationItem key={each.method + each.path} {...each} />
              ))}
          </ul>
        </Card>
      ))}
      {Object.entries(components.schemas)
        .filter(([, schema]) => schema.properties)
        .map(([name, schema]) => (
          <Card key={name} title={name}>
            <Keys of={schema} />
          </Card>
        ))}
      <Card title={say('Ошибки', 'Errors')}>
        <Part
          title={say('Ответ любого маршрута при отказе', 'What any route answers when it refuses')}
          body={components.responses.Problem}
        />
      </Card>
    </>
  );
}

export function Reference(): VNode {
  const [typed, setTyped] = useState('');
  return (
    <main>
      <Screen
        title={say('Справочник API', 'API reference')}
        actions={
          <>
            <a class="button" href="/">
              {say('Консоль', 'Console')}
            </a>
            <a class="button" href="/openapi.json">
              openapi.json
            </a>
            <Preferences />
          </>
        }
        note={
          <span>
            {say('Маршрутам /api/v1 нужен заголовок', 'Routes under /api/v1 need the header')}{' '}
            <code>Authorization: Bearer TOKEN</code>
          </span>
        }
      >
        <div class="filters">
          <TextField label={say('Найти маршрут', 'Find a route')} type="search" value={typed} onChange={setTyped} />
        </div>
        <Loaded from={useGet<OpenApi>('/openapi.json')}>{(found) => <Groups {...found} typed={typed} />}</Loaded>
      </Screen>
    </main>
  );
}
