import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { useAction, type Work } from '../lib/use-action.js';
import { say } from '../lib/words.js';
import { Refusal } from './fields.js';
import { Problem } from './states.js';

export interface DialogProps {
  title: string;
  /** The words on the button that does the work. */
  verb: string;
  work: Work;
  danger?: boolean;
  disabled?: boolean;
  onClose: () => void;
  children?: ComponentChildren;
}

/** A modal form that closes once its work is done, and stays open with the refusal otherwise. */
export function Dialog({ title, verb, work, danger, disabled, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const { run, busy, error } = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          run((key) => work(key).then(close));
        }}
      >
        <h2 id={id}>{title}</h2>
        <Refusal.Provider value={error}>{children}</Refusal.Provider>
        <Problem error={error} />
        <div class="row end">
          <button type="button" onClick={close}>
            {say('Назад', 'Back')}
          </button>
          <button class={danger ? 'danger' : 'primary'} disabled={disabled} aria-busy={busy}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
