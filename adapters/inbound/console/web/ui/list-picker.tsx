import type { VNode } from 'preact';
import type { List, Page } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { Chip, SelectField } from './fields.js';
import { Problem } from './states.js';

export function ListPicker({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string[];
  onChange: (keys: string[]) => void;
}): VNode {
  const lists = useGet<Page<List>>('/lists?limit=200');
  const all = lists.data?.items ?? [];
  const offered = all
    .filter(({ key }) => !value.includes(key))
    .map(({ key, title, members }): [string, string] => [key, `${title} (${number(members)})`]);
  return (
    <div class="stack tight">
      <SelectField
        key={value.length}
        label={label}
        value=""
        options={[['', say('Выберите список…', 'Choose a list…')], ...offered]}
        onChange={(key) => onChange([...value, key])}
      />
      <Problem error={lists.error} retry={lists.reload} />
      {value.length > 0 && (
        <div class="row">
          {value.map((key) => (
            <Chip
              key={key}
              title={all.find((list) => list.key === key)?.title ?? key}
              onRemove={() => onChange(value.filter((each) => each !== key))}
            />
          ))}
        </div>
      )}
    </div>
  );
}
