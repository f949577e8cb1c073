import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { say } from '../lib/words.js';
import { ActionButton } from './buttons.js';
import { Field } from './fields.js';

interface Props {
  label: string;
  hint: string;
  secret: string;
  onDone: () => void;
}

/** A token or a link that the service will not give again. */
export function ShownOnce({ secret, onDone, ...field }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  return (
    <div class="notice live stack tight" role="status">
      <Field {...field}>
        {(wiring) => (
          <input {...wiring} ref={input} type="text" readOnly value={secret} onFocus={() => input.current?.select()} />
        )}
      </Field>
      <div class="row">
        {/* A page that came over plain HTTP has no clipboard. */}
        {isSecureContext && (
          <ActionButton
            label={copied ? say('Скопировано', 'Copied') : say('Скопировать', 'Copy')}
            work={() => navigator.clipboard.writeText(secret).then(() => setCopied(true))}
          />
        )}
        <button type="button" onClick={onDone}>
          {say('Готово', 'Done')}
        </button>
      </div>
    </div>
  );
}
