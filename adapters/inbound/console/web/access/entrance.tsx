import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useAction, type Work } from '../lib/use-action.js';
import { Preferences } from '../ui/preferences.js';
import { Problem } from '../ui/states.js';

export const Entrance = ({ children }: { children: ComponentChildren }): VNode => (
  <main class="sign-in">
    {children}
    <Preferences />
  </main>
);

export function EntranceForm({
  verb,
  work,
  children,
}: {
  verb: string;
  work: Work;
  children: ComponentChildren;
}): VNode {
  const { run, busy, error } = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>('input:not([readonly])')?.focus(), []);
  return (
    <form
      ref={form}
      class="card"
      onSubmit={(event) => {
        event.preventDefault();
        run(work);
      }}
    >
      <h1 class="brand">Vestnik</h1>
      {children}
      <Problem error={error} />
      <button class="primary" aria-busy={busy}>
        {verb}
      </button>
    </form>
  );
}
