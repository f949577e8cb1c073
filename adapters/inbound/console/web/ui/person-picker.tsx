import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { withQuery } from '../lib/api.js';
import { nameOf } from '../lib/labels.js';
import type { Page, Subscriber } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Chip, TextField } from './fields.js';
import { usePersonName } from './names.js';
import { Problem } from './states.js';

interface Props {
  label: string;
  value: string;
  onChange: (id: string) => void;
  role?: 'leader';
}

export const searchHint = say('Имя, адрес или id', 'Name, address or id');

export function PersonPicker({ label, value, onChange, role }: Props): VNode {
  const [typed, setTyped] = useState('');
  const q = typed.trim();
  const chosenName = usePersonName(value);
  const found = useGet<Page<Subscriber>>(
    q || (role && !value) ? withQuery('/subscribers', { q, role, limit: 6 }) : null,
    { delayMs: 200 },
  );
  return (
    <div class="stack tight">
      <TextField label={label} type="search" placeholder={searchHint} value={typed} onChange={setTyped} />
      <Problem error={found.error} />
      <div class="row" aria-live="polite">
        {value && !found.data && <Chip title={chosenName} onRemove={() => onChange('')} />}
        {q && found.data?.items.length === 0 && <small class="muted">{say('Никого не нашлось', 'Nobody found')}</small>}
        {found.data?.items.map((person) => (
          <button
            key={person.id}
            type="button"
            onClick={() => {
              onChange(person.id);
              setTyped('');
            }}
          >
            {nameOf(person)} <small class="muted">{person.email ?? person.telegramId}</small>
          </button>
        ))}
      </div>
    </div>
  );
}
