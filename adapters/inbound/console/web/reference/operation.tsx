import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { say } from '../lib/words.js';
import { Keys, type Schema } from './schema.js';

export interface Body {
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  method: string;
  path: string;
  summary?: string;
  tags?: string[];
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema?: Schema }[];
  requestBody?: Body;
  responses?: Record<string, Body>;
}

export const Part = ({ title, body }: { title: string; body: Body }): VNode => (
  <div>
    <h3>
      {title} <small class="muted">{Object.keys(body.content ?? {}).join(', ')}</small>
    </h3>
    {Object.entries(body.content ?? {}).map(([type, { schema = {} }]) => (
      <Keys key={type} of={schema} />
    ))}
  </div>
);

function Details({ parameters = [], requestBody, responses = {} }: Operation): VNode {
  const properties = Object.fromEntries(
    parameters.map(({ name, schema, description, in: place }) => [
      name,
      { ...schema, description: `(${place}) ${description ?? schema?.description ?? ''}` },
    ]),
  );
  const required = parameters.filter((each) => each.required).map(({ name }) => name);
  return (
    <div class="stack">
      {parameters.length > 0 && (
        <div>
          <h3>{say('Параметры', 'Parameters')}</h3>
          <Keys of={{ properties, required }} />
        </div>
      )}
      {requestBody && <Part title={say('Тело запроса', 'Request body')} body={requestBody} />}
      {Object.entries(responses)
        .filter(([status]) => status !== 'default')
        .map(([status, body]) => (
          <Part key={status} title={`${say('Ответ', 'Answer')} ${status}`} body={body} />
        ))}
    </div>
  );
}

const tones: Partial<Record<string, string>> = { get: 'live', post: 'good', delete: 'bad' };

export function OperationItem(operation: Operation): VNode {
  const { method, path, summary } = operation;
  const [open, setOpen] = useState(false);
  return (
    <li>
      <details class="operation" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <span class={`badge ${tones[method] ?? 'warn'}`}>{method.toUpperCase()}</span> <code>{path}</code>{' '}
          <span class="muted" lang="en">
            {summary}
          </span>
        </summary>
        {open && <Details {...operation} />}
      </details>
    </li>
  );
}
