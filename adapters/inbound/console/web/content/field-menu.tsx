import type { VNode } from 'preact';
import { useFields } from '../lib/use-fields.js';
import { say } from '../lib/words.js';

/** Offers `own` and the custom fields, and gives the chosen one's placeholder. */
export function FieldMenu({
  own = ['name'],
  onPick,
}: {
  own?: string[];
  onPick: (placeholder: string) => void;
}): VNode {
  const { shown } = useFields();
  return (
    <select
      aria-label={say('Вставить поле', 'Insert a field')}
      onChange={({ currentTarget: menu }) => {
        onPick(`{{${menu.value}}}`);
        menu.value = '';
      }}
    >
      <option value="">{say('Поле…', 'Field…')}</option>
      {[...new Set([...own, ...shown])].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
