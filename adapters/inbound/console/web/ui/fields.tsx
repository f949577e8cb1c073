import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useId } from 'preact/hooks';
import type { ApiError } from '../lib/api.js';
import { useZone } from '../lib/time.js';
import { say } from '../lib/words.js';

/** The API's latest refusal. The field that it names shows it. */
export const Refusal = createContext<ApiError | undefined>(undefined);

export interface Labelled {
  label: string;
  hint?: string;
  /** The request's fields that this input fills, as the API names them. */
  names?: RegExp;
}

export interface Wiring {
  id: string;
  'aria-invalid': boolean;
  'aria-describedby': string;
}

export function Field({
  label,
  hint,
  names,
  children,
}: Labelled & { children: (wiring: Wiring) => ComponentChildren }): VNode {
  const id = useId();
  const refusal = useContext(Refusal);
  const error = refusal?.field !== undefined && names?.test(refusal.field) ? refusal.message : undefined;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-invalid': error !== undefined, 'aria-describedby': `${id}-note` })}
      <small id={`${id}-note`} class={error ? 'error' : 'muted'}>
        {error ?? hint}
      </small>
    </div>
  );
}

interface Valued<Value> extends Labelled {
  value: Value;
  onChange: (value: Value) => void;
}

type TextProps = Valued<string> & {
  type?: 'text' | 'search' | 'email' | 'password' | 'time';
  placeholder?: string;
  required?: boolean;
  /** Offered while typing. Any other value can still be typed. */
  suggestions?: readonly (string | { value: string; label: string })[];
};

export const TextField = ({
  value,
  onChange,
  type = 'text',
  placeholder,
  required,
  suggestions,
  ...field
}: TextProps): VNode => (
  <Field {...field}>
    {(wiring) => (
      <>
        <input
          {...wiring}
          {...{ value, placeholder, required }}
          list={suggestions && `${wiring.id}-list`}
          // Preact's types take one kind of input at a time.
          {...({ type } as { type: 'text' })}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
        {suggestions && (
          <datalist id={`${wiring.id}-list`}>
            {suggestions.map((each, place) => (
              <option key={place} {...(typeof each === 'string' ? { value: each } : each)} />
            ))}
          </datalist>
        )}
      </>
    )}
  </Field>
);

export const TextArea = ({ value, onChange, rows = 3, ...field }: Valued<string> & { rows?: number }): VNode => (
  <Field {...field}>
    {(wiring) => <textarea {...wiring} {...{ rows, value }} onInput={(event) => onChange(event.currentTarget.value)} />}
  </Field>
);

export const NumberField = ({ value, onChange, ...field }: Valued<number | undefined>): VNode => (
  <Field {...field}>
    {(wiring) => (
      <input
        {...wiring}
        type="number"
        min={0}
        value={value ?? ''}
        onInput={({ currentTarget: input }) => onChange(input.value === '' ? undefined : input.valueAsNumber)}
      />
    )}
  </Field>
);

export function TimeField({ value, onChange, label, hint }: Valued<string>): VNode {
  const zone = useZone();
  return (
    <Field label={label} names={/^sendAt/} hint={hint ?? `${say('Часовой пояс', 'Time zone')}: ${zone}`}>
      {(wiring) => (
        <input
          {...wiring}
          type="datetime-local"
          required
          max="9999-12-31T23:59"
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

type Choosing<Value> = Valued<Value> & { options: [value: Value, title: string][] };

export const SelectField = <Value extends string>({ value, onChange, options, ...field }: Choosing<Value>): VNode => (
  <Field {...field}>
    {(wiring) => (
      <select {...wiring} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
        {options.map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    )}
  </Field>
);

export function Choice<Value extends string>({ label, value, onChange, options }: Choosing<Value>): VNode {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, title]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {title}
        </label>
      ))}
    </div>
  );
}

export const Check = ({ label, hint, value, onChange }: Valued<boolean>): VNode => (
  <label class="check">
    <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
    <span>
      {label}
      {hint && <small class="muted">{hint}</small>}
    </span>
  </label>
);

export const FileButton = ({
  label,
  accept,
  multiple,
  busy,
  onPick,
}: {
  label: string;
  accept?: string;
  multiple?: boolean;
  busy?: boolean;
  onPick: (files: [File, ...File[]]) => void;
}): VNode => (
  <label class="button" aria-busy={busy}>
    {busy ? say('Загрузка…', 'Uploading…') : label}
    <input
      class="unseen"
      type="file"
      accept={accept}
      multiple={multiple}
      disabled={busy}
      onChange={({ currentTarget: input }) => {
        const [file, ...more] = input.files ?? [];
        if (file) onPick([file, ...more]);
        input.value = '';
      }}
    />
  </label>
);

export const Chip = ({ title, onRemove }: { title: string; onRemove: () => void }): VNode => (
  <span class="chip">
    {title}
    <button type="button" aria-label={`${say('Убрать', 'Remove')} ${title}`} onClick={onRemove}>
      ×
    </button>
  </span>
);
