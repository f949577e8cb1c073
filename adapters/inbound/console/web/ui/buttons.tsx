import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useAction, type Work } from '../lib/use-action.js';
import { Dialog, type DialogProps } from './dialog.js';

export function ActionButton({ label, work, primary }: { label: string; work: Work; primary?: boolean }): VNode {
  const { run, busy, error } = useAction();
  return (
    <>
      <button type="button" class={primary ? 'primary' : undefined} aria-busy={busy} onClick={() => run(work)}>
        {label}
      </button>
      {error && (
        <small class="error" role="alert">
          {error.message}
        </small>
      )}
    </>
  );
}

/** Its dialog exists only while it is open, so each opening starts afresh. */
export function Opener({
  label,
  offered = true,
  primary,
  children,
}: {
  label: string;
  /** False hides the button, but leaves an open dialog and the work in it. Use it in place of a condition outside. */
  offered?: boolean;
  primary?: boolean;
  children: (close: () => void) => ComponentChildren;
}): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      {offered && (
        <button type="button" class={primary ? 'primary' : undefined} onClick={() => setOpen(true)}>
          {label}
        </button>
      )}
      {open && children(() => setOpen(false))}
    </>
  );
}

type ConfirmProps = Omit<DialogProps, 'onClose' | 'verb'> & { label: string; verb?: string };

export const ConfirmButton = ({ label, verb = label, ...dialog }: ConfirmProps): VNode => (
  <Opener label={label}>{(close) => <Dialog {...dialog} verb={verb} onClose={close} />}</Opener>
);
