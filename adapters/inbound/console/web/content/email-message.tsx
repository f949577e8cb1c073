import type { VNode } from 'preact';
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import type { Answer } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Icon } from '../ui/icon.js';

export type Mail = Answer<'GET /broadcasts/{id}/preview'>;

/** The HTML is posted into a sandboxed frame: `srcdoc` would inherit this page's policy and lose the mail's styles. */
function Frame({ html }: { html: string }): VNode {
  const name = useId();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.submit(), []);
  return (
    <>
      <iframe name={name} sandbox="" title={say('Предпросмотр письма', 'Email preview')} />
      <form ref={form} method="post" action="/email-frame" target={name} hidden>
        <input type="hidden" name="html" value={html} />
      </form>
    </>
  );
}

const views = [
  ['wide', say('Как на компьютере', 'As on a computer'), 'M3 5h18v11H3zM9 20h6M12 16v4'],
  ['dark', say('В тёмной теме', 'In dark mode'), 'M20 14A8 8 0 1 1 10 4a6.5 6.5 0 0 0 10 10'],
] as const;

export function EmailMessage({ subject, html, text }: Mail): VNode {
  const [view, setView] = useState({ wide: false, dark: false });
  return (
    <div class="mail" data-wide={view.wide} data-dark={view.dark}>
      <div class="subject">
        <strong>{subject}</strong>
        {html !== null &&
          views.map(([name, title, icon]) => (
            <button
              key={name}
              type="button"
              title={title}
              aria-label={title}
              aria-pressed={view[name]}
              onClick={() => setView({ ...view, [name]: !view[name] })}
            >
              <Icon path={icon} />
            </button>
          ))}
      </div>
      {/* A new frame for each version keeps previews out of the browser's history. */}
      {html === null ? <p>{text}</p> : <Frame key={html} html={html} />}
    </div>
  );
}
