import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { useAction, type Work } from '../lib/use-action.js';
import { say } from '../lib/words.js';
import { ask } from './ask.js';
import { Refusal } from './fields.js';
import { Problem } from './states.js';
import { Submit } from './submit.js';

export interface DialogProps {
  title: string;
  /** The words on the button that does the work. */
  verb: string;
  work: Work;
  danger?: boolean;
  disabled?: boolean;
  /** What leaving would throw away. Without it, that is any text typed into the dialog. */
  unsaved?: { dirty: boolean; discard?: () => void };
  onClose: () => void;
  children?: ComponentChildren;
}

const typedInto = 'textarea, [contenteditable], input:not([type=radio], [type=checkbox], [type=search])';

/**
 * A modal form that closes once its work is done, and stays open with the refusal otherwise. Back and Escape ask before
 * they throw typed work away.
 */
export function Dialog({ title, verb, work, danger, disabled, unsaved, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const typed = useRef(false);
  const id = useId();
  const { run, busy, error } = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();

  function leave(event: Event): void {
    event.preventDefault();
    run(async () => {
      if (unsaved?.dirty ?? typed.current) {
        const question = say('Отбросить изменения?', 'Discard your changes?');
        await ask(question, say('Они не сохранены.', 'They are not saved.'), { yes: say('Отбросить', 'Discard') });
      }
      unsaved?.discard?.();
      close();
    });
  }
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={onClose}
      onCancel={(event) => event.target === dialog.current && leave(event)}
      // A browser lets a page refuse only one `cancel` in a row, so the key itself is taken first.
      onKeyDown={(event) => event.key === 'Escape' && leave(event)}
    >
      <form
        class="stack"
        onInput={({ target }) => (typed.current ||= target instanceof Element && target.matches(typedInto))}
        onSubmit={(event) => {
          event.preventDefault();
          run((key) => work(key).then(close));
        }}
      >
        <h2 id={id}>{title}</h2>
        <Refusal.Provider value={error}>{children}</Refusal.Provider>
        <Problem error={error} />
        <div class="row end">
          <button type="button" onClick={leave}>
            {say('Назад', 'Back')}
          </button>
          <Submit kind={danger ? 'danger' : 'primary'} disabled={disabled} busy={busy}>
            {verb}
          </Submit>
        </div>
      </form>
    </dialog>
  );
}
