import type { VNode } from 'preact';
import type { Answer } from '../lib/types.js';
import { say } from '../lib/words.js';
import { SelectField } from '../ui/fields.js';
import { meaningTitle, meaningTitles } from './import-words.js';

export type Preview = Answer<'POST /subscribers/import/preview'>;

/** The meanings that the user chose, by the name that the API knows a column by. */
export type ColumnMap = ReadonlyMap<string, string[]>;

export const entriesOf = (map: ColumnMap): string[] =>
  [...map].flatMap(([column, meanings]) => meanings.map((meaning) => `${column}=${meaning}`));

/** The entries take the place of what was chosen for their columns. */
export function withEntries(map: ColumnMap, entries: readonly string[]): ColumnMap {
  const given = new Map<string, string[]>();
  for (const entry of entries) {
    const [, column = '', meaning = ''] = /^(.*)=(.*)$/s.exec(entry) ?? [];
    given.set(column, [...(given.get(column) ?? []), meaning]);
  }
  return new Map([...map, ...given]);
}

const maxExampleChars = 28;

export function ImportColumns({
  preview: { columns, rows },
  map,
  onChange,
}: {
  preview: Preview;
  map: ColumnMap;
  onChange: (map: ColumnMap) => void;
}): VNode {
  return (
    <div class="filters" role="group" aria-label={say('Что значат столбцы', 'What the columns mean')}>
      {columns.map(({ header, meanings }, place) => {
        const isFirstSoTitled = header !== '' && columns.findIndex((column) => column.header === header) === place;
        const name = isFirstSoTitled ? header : `column ${place + 1}`;
        const chosen = map.get(name)?.join('+') ?? '';
        const field = `field:${name.replace(/\s+/g, ' ')}`;
        const understood = meanings.filter((meaning) => !meaning.startsWith('field:'));
        const found = (understood.length > 0 ? understood : meanings).map(meaningTitle).join(', ');
        const unchosen = chosen || !found ? say('Автоматически', 'Automatic') : `→ ${found}`;
        function choose(value: string): void {
          const others = [...map].filter(([column]) => column !== name);
          onChange(new Map(value ? [...others, [name, value === field ? [field] : value.split('+')]] : others));
        }
        return (
          <SelectField
            key={place}
            label={
              header.replace(/^column (\d+)$/, say('Столбец $1', 'Column $1')) ||
              `${say('Столбец', 'Column')} ${place + 1}`
            }
            hint={rows.find((row) => row[place])?.[place]?.slice(0, maxExampleChars)}
            value={chosen}
            onChange={choose}
            options={[['', unchosen], [field, meaningTitle(field)], ...Object.entries(meaningTitles)]}
          />
        );
      })}
    </div>
  );
}
