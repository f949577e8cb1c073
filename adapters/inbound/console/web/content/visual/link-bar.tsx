import type { Editor } from '@tiptap/core';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { buttonTitle } from '../../../../../../domain/content/markdown-dialect.js';
import { say } from '../../lib/words.js';
import { TextField } from '../../ui/fields.js';
import { Icon } from '../../ui/icon.js';
import { attributeOf } from './to-markdown.js';
import { Tool } from './tools.js';

export type LinkKind = 'link' | 'button';

/** Adds `https://` or `mailto:` to an address that was typed without one. */
function wholeAddress(typed: string): string {
  if (/^([a-z][a-z\d+-]*:|\{\{|#)/i.test(typed)) return typed;
  return /^[^\s/@]+@[^\s/]+$/.test(typed) ? `mailto:${typed}` : `https://${typed}`;
}

const linkAt = (editor: Editor, name: string): string => attributeOf({ attrs: editor.getAttributes('link') }, name);

export const LinkTool = ({
  editor,
  kind,
  open,
}: {
  editor: Editor;
  kind: LinkKind;
  open: (kind: LinkKind) => void;
}): VNode => (
  <Tool
    title={kind === 'link' ? say('Ссылка', 'Link') : say('Кнопка', 'Button')}
    pressed={editor.isActive('link') && (linkAt(editor, 'title') === buttonTitle) === (kind === 'button')}
    onClick={() => {
      editor.commands.extendMarkRange('link');
      open(kind);
    }}
  >
    <Icon
      path={
        kind === 'link'
          ? 'M9 15l6-6M11 6l1.5-1.5a4.5 4.5 0 0 1 7 7L18 13M13 18l-1.5 1.5a4.5 4.5 0 0 1-7-7L6 11'
          : 'M6 7h12a3 3 0 0 1 3 3v4a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3v-4a3 3 0 0 1 3-3M8 12h8'
      }
    />
  </Tool>
);

/** Makes a link or a button of what is selected, or of new words. It is not a `form`, because it may be inside one. */
export function LinkBar({ editor, kind, onClose }: { editor: Editor; kind: LinkKind; onClose: () => void }): VNode {
  const bar = useRef<HTMLDivElement>(null);
  const [address, setAddress] = useState(linkAt(editor, 'href'));
  const [words, setWords] = useState('');
  const needsWords = editor.state.selection.empty;
  useLayoutEffect(() => bar.current?.querySelector('input')?.focus(), []);

  function close(): void {
    editor.view.focus();
    onClose();
  }
  function apply(): void {
    if (address.trim() === '') return;
    const attrs = { href: wholeAddress(address.trim()), title: kind === 'button' ? buttonTitle : null };
    const chain = editor.chain();
    if (needsWords)
      chain.insertContent({ type: 'text', text: words.trim() || address, marks: [{ type: 'link', attrs }] });
    else chain.setMark('link', attrs).setTextSelection(editor.state.selection.to);
    chain.run();
    close();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const act = { Enter: event.target instanceof HTMLInputElement ? apply : undefined, Escape: close }[event.key];
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }
  return (
    <div ref={bar} class="inputs panel" onKeyDown={onKeyDown}>
      {needsWords && <TextField label={say('Надпись', 'Words')} value={words} onChange={setWords} />}
      <TextField label={say('Адрес', 'Address')} placeholder="https://" value={address} onChange={setAddress} />
      <button type="button" class="primary" disabled={address.trim() === ''} onClick={apply}>
        {say('Готово', 'Done')}
      </button>
      <button
        type="button"
        onClick={() => {
          editor.commands.unsetLink();
          close();
        }}
      >
        {editor.isActive('link') ? say('Убрать ссылку', 'Remove the link') : say('Отмена', 'Cancel')}
      </button>
    </div>
  );
}
