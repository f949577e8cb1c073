import type { VNode } from 'preact';
import { Field } from '../ui/fields.js';

interface Props {
  label: string;
  hint?: string;
  /** Tells a password manager what to offer or to save. */
  kind: 'username' | 'current-password' | 'new-password';
  value: string;
  /** Without it, the value is only shown. */
  onChange?: (value: string) => void;
}

export const Credential = ({ kind, value, onChange, ...field }: Props): VNode => (
  <Field {...field}>
    {(wiring) => (
      <input
        {...wiring}
        // Preact's types take one kind of input at a time.
        {...(kind === 'username' ? ({ type: 'text' } as const) : ({ type: 'password' } as const))}
        autocomplete={kind}
        autocapitalize="none"
        required
        readOnly={!onChange}
        value={value}
        onInput={(event) => onChange?.(event.currentTarget.value)}
      />
    )}
  </Field>
);
