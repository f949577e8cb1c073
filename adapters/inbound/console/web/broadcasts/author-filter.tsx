import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { withQuery } from '../lib/api.js';
import type { Answer } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Chip, TextField } from '../ui/fields.js';
import { usePersonName } from '../ui/names.js';

/** A search box and not a menu, since there may be hundreds of leaders. */
export function AuthorFilter({ value, onChange }: { value: string; onChange: (id: string) => void }): VNode {
  const [typed, setTyped] = useState('');
  const q = typed.trim();
  const found = useGet<Answer<'GET /leaders'>>(q ? withQuery('/leaders', { q, limit: 5 }) : null, {
    delayMs: 200,
  }).data;
  const name = usePersonName(value);
  function choose(id: string): void {
    setTyped('');
    onChange(id);
  }
  return (
    <>
      <TextField
        label={say('Автор', 'Author')}
        type="search"
        placeholder={say('Имя лидера', 'A leader’s name')}
        value={typed}
        onChange={setTyped}
      />
      <div class="row" aria-live="polite">
        {value && !found && <Chip title={name} onRemove={() => onChange('')} />}
        {found?.items.length === 0 && <small class="muted">{say('Такого лидера нет', 'No such leader')}</small>}
        {found?.items.map(({ id, name }) => (
          <button key={id} type="button" onClick={() => choose(id)}>
            {name ?? id}
          </button>
        ))}
      </div>
    </>
  );
}
