import type { VNode } from 'preact';
import { path } from '../lib/api.js';
import type { Answer, Condition } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { SelectField, TextField } from '../ui/fields.js';

interface Props {
  name: string;
  condition: Condition;
  onChange: (condition: Condition) => void;
  onRemove: () => void;
}

const blanks = { is: '', range: {}, filled: { present: true }, empty: { present: false } } satisfies Record<
  string,
  Condition
>;

function kindOf(condition: Condition): keyof typeof blanks {
  if (typeof condition !== 'object' || 'in' in condition) return 'is';
  return 'present' in condition ? (condition.present ? 'filled' : 'empty') : 'range';
}

function Values({ name, values, onChange }: { name: string; values: string[] } & Pick<Props, 'onChange'>): VNode {
  const offered = useGet<Answer<'GET /fields/{name}/values'>>(path`/fields/${name}/values`).data?.values ?? [];
  const set = (next: string[]): void => onChange(next.length > 1 ? { in: next } : (next[0] ?? ''));
  return (
    <>
      {values.map((value, place) => (
        <TextField
          key={place}
          label={place === 0 ? say('Значение', 'Value') : say('или', 'or')}
          suggestions={offered}
          value={value}
          // A further value goes away when it is cleared.
          onChange={(typed) => set(typed === '' && place > 0 ? values.toSpliced(place, 1) : values.with(place, typed))}
        />
      ))}
      <button type="button" disabled={values.includes('')} onClick={() => set([...values, ''])}>
        {say('или…', 'or…')}
      </button>
    </>
  );
}

function Inputs({ name, condition, onChange }: Props): VNode | null {
  if (typeof condition !== 'object' || 'in' in condition) {
    const values = typeof condition === 'object' ? condition.in : [condition];
    return <Values name={name} values={values.map(String)} onChange={onChange} />;
  }
  if ('present' in condition) return null;
  const bound = (side: 'min' | 'max', label: string): VNode => (
    <TextField
      label={label}
      placeholder={say('Число или дата', 'A number or a date')}
      value={String(condition[side] ?? '')}
      onChange={(typed) => onChange({ ...condition, [side]: typed || undefined })}
    />
  );
  return (
    <>
      {bound('min', say('От', 'From'))}
      {bound('max', say('До', 'To'))}
    </>
  );
}

/** One condition on a custom field. */
export const ConditionFields = (props: Props): VNode => (
  <div class="inputs" role="group" aria-label={props.name}>
    <SelectField
      label={props.name}
      value={kindOf(props.condition)}
      options={[
        ['is', say('равно', 'is')],
        ['range', say('в пределах', 'is between')],
        ['filled', say('заполнено', 'is filled in')],
        ['empty', say('пусто', 'is empty')],
      ]}
      onChange={(kind) => props.onChange(blanks[kind])}
    />
    <Inputs {...props} />
    <button type="button" onClick={props.onRemove}>
      {say('Убрать', 'Remove')}
    </button>
  </div>
);
