import type { VNode } from 'preact';
import type { Button } from '../lib/types.js';
import { useFields } from '../lib/use-fields.js';
import { say } from '../lib/words.js';
import { TextField } from '../ui/fields.js';

type Fields = NonNullable<Button['set']>;

/** It edits the first field. Any others, which only the API can give, stay as they are. */
function AnswerFields({
  set,
  names,
  onChange,
}: {
  set: Fields;
  names: RegExp;
  onChange: (set: Fields) => void;
}): VNode {
  const [[name, value] = ['', ''], ...others] = Object.entries(set);
  const put = (field: string, to: Fields[string]): void => onChange(Object.fromEntries([[field, to], ...others]));
  const known = useFields().shown;
  return (
    <>
      <TextField
        label={say('Записать в поле', 'Set the field')}
        hint={say('У того, кто нажмёт. Можно новое.', 'Of whoever taps it. It may be new.')}
        names={names}
        suggestions={known}
        value={name}
        onChange={(typed) => put(typed, value)}
      />
      <TextField
        label={say('Значение', 'To the value')}
        value={String(value ?? '')}
        onChange={(typed) => put(name, typed)}
      />
    </>
  );
}

export function ButtonFields({ rows, onChange }: { rows: Button[][]; onChange: (rows: Button[][]) => void }): VNode {
  const replace = (row: number, place: number, ...by: Button[]): void =>
    onChange(
      rows.map((each, at) => (at === row ? each.toSpliced(place, 1, ...by) : each)).filter((each) => each.length > 0),
    );
  return (
    <>
      {rows.flatMap((each, row) =>
        each.map((button, place) => {
          const named = (key: string): RegExp => new RegExp(`^content.buttons.${row}.${place}.${key}`);
          const change = (changes: Partial<Button>): void => replace(row, place, { ...button, ...changes });
          return (
            <div class="inputs" key={`${row}.${place}`}>
              <TextField
                label={say('Надпись на кнопке', 'Button label')}
                names={named('text')}
                value={button.text}
                onChange={(text) => change({ text })}
              />
              {button.set ? (
                <AnswerFields set={button.set} names={named('set')} onChange={(set) => change({ set })} />
              ) : (
                <TextField
                  label={say('Ссылка кнопки', 'Button link')}
                  names={named('url')}
                  placeholder="https://"
                  value={button.url ?? ''}
                  onChange={(url) => change({ url })}
                />
              )}
              <button type="button" onClick={() => replace(row, place)}>
                {say('Убрать', 'Remove')}
              </button>
            </div>
          );
        }),
      )}
    </>
  );
}
