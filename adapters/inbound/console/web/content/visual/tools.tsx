import type { ChainedCommands, Editor } from '@tiptap/core';
import type { ComponentChildren, VNode } from 'preact';
import { say } from '../../lib/words.js';
import { Icon } from '../../ui/icon.js';

interface ToolProps {
  title: string;
  pressed?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}

/** A press leaves the caret in the text. */
export const Tool = ({ title, pressed, onClick, children }: ToolProps): VNode => (
  <button
    type="button"
    title={title}
    aria-label={title}
    aria-pressed={pressed}
    onMouseDown={(event) => event.preventDefault()}
    onClick={onClick}
  >
    {children}
  </button>
);

interface Toggle {
  title: string;
  face: ComponentChildren;
  active: [name: string, attributes?: object];
  toggle: (chain: ChainedCommands) => ChainedCommands;
}

const mark = (name: string, title: string, face: ComponentChildren): Toggle => ({
  title,
  face,
  active: [name],
  toggle: (chain) => chain.toggleMark(name),
});

const heading = (level: 1 | 2, title: string): Toggle => ({
  // A voice command names a button by the text that it shows.
  title: `${title} H${level}`,
  face: <b>H{level}</b>,
  active: ['heading', { level }],
  toggle: (chain) => chain.toggleHeading({ level }),
});

const toggles = {
  heading: heading(1, say('Заголовок', 'Heading')),
  subheading: heading(2, say('Подзаголовок', 'Subheading')),
  bold: mark('bold', say('Жирный', 'Bold'), <b>B</b>),
  italic: mark('italic', say('Курсив', 'Italic'), <i>I</i>),
  underline: mark('underline', say('Подчёркнутый', 'Underline'), <u>U</u>),
  strike: mark('strike', say('Зачёркнутый', 'Strikethrough'), <s>S</s>),
  code: mark('code', say('Код', 'Code'), <Icon path="m8 7-5 5 5 5M16 7l5 5-5 5" />),
  spoiler: mark('tg-spoiler', say('Спойлер', 'Spoiler'), <Icon path="M3 12c4-8 14-8 18 0-4 8-14 8-18 0M5 4l14 16" />),
  bullets: {
    title: say('Список', 'Bulleted list'),
    face: <Icon path="M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5" />,
    active: ['bulletList'],
    toggle: (chain) => chain.toggleBulletList(),
  },
  numbers: {
    title: say('Нумерованный список', 'Numbered list'),
    face: <Icon path="M10 6h10M10 12h10M10 18h10M3.5 5 5 4v6M3 15c1-2 4-1 3 1l-3 4h3.5" />,
    active: ['orderedList'],
    toggle: (chain) => chain.toggleOrderedList(),
  },
  quote: {
    title: say('Цитата', 'Quote'),
    face: <Icon path="M10 12H4V6h6v7c0 3-2 5-5 5M20 12h-6V6h6v7c0 3-2 5-5 5" />,
    active: ['blockquote'],
    toggle: (chain) => chain.toggleBlockquote(),
  },
} satisfies Record<string, Toggle>;

export const Toggles = ({ editor, names }: { editor: Editor; names: (keyof typeof toggles)[] }): VNode => (
  <>
    {names.map((name) => {
      const { title, face, active, toggle }: Toggle = toggles[name];
      return (
        <Tool
          key={name}
          title={title}
          pressed={editor.isActive(...active)}
          onClick={() => toggle(editor.chain().focus()).run()}
        >
          {face}
        </Tool>
      );
    })}
  </>
);
