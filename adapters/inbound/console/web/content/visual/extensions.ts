import { type AnyExtension, Extension, Mark, Node } from '@tiptap/core';
import { Link } from '@tiptap/extension-link';
import { Plugin } from '@tiptap/pm/state';
import { Decoration, DecorationSet } from '@tiptap/pm/view';
import { StarterKit } from '@tiptap/starter-kit';
import { scan } from '../../../../../../domain/content/template-text.js';
import { say } from '../../lib/words.js';

const attributes = (...names: string[]): Record<string, { default: null }> =>
  Object.fromEntries(names.map((name) => [name, { default: null }]));

/** What is typed after a link is not part of it. */
const link = Link.extend({ inclusive: false }).configure({
  openOnClick: false,
  protocols: ['tg', 'ton'],
  shouldAutoLink: (url) => /^https?:/i.test(url),
});

/** Highlights placeholders. They stay plain text, so that a fallback can be typed into one. */
const placeholders = Extension.create({
  name: 'placeholders',
  addProseMirrorPlugins: () => [
    new Plugin({
      props: {
        decorations({ doc }) {
          const found: Decoration[] = [];
          doc.descendants(({ text = '' }, position) => {
            for (const { kind, start, end } of scan(text))
              if (kind === 'placeholder')
                found.push(Decoration.inline(position + start, position + end, { class: 'value' }));
          });
          return DecorationSet.create(doc, found);
        },
      },
    }),
  ],
});

/** Only our own uploads are shown: the page loads nothing from other sites. */
function drawPicture(source: string, alt: string): HTMLElement {
  const upload = /\/assets\/[\da-f]{64}$/.exec(source)?.[0];
  if (upload) return Object.assign(document.createElement('img'), { src: upload, alt });
  const textContent = `${say('Картинка', 'Picture')}: ${alt || source}`;
  return Object.assign(document.createElement('span'), { className: 'picture', textContent });
}

const picture = Node.create({
  name: 'image',
  group: 'inline',
  inline: true,
  draggable: true,
  addAttributes: () => attributes('src', 'alt'),
  parseHTML: () => [{ tag: 'img[src]' }],
  renderHTML: ({ HTMLAttributes }) => ['img', HTMLAttributes],
  addNodeView:
    () =>
    ({ node: { attrs } }) => ({ dom: drawPicture(String(attrs.src), String(attrs.alt ?? '')) }),
  // The caret stays beside a new picture, for its description. Words typed there would cling to it in the mail.
  addProseMirrorPlugins: () => [
    new Plugin({
      props: {
        handleTextInput({ state, dispatch }, from, to, text) {
          const { nodeBefore, parent } = state.doc.resolve(from);
          if (nodeBefore?.type.name !== 'image' || parent.childCount > 1 || from !== to) return false;
          dispatch(state.tr.split(from).insertText(text).scrollIntoView());
          return true;
        },
      },
    }),
  ],
});

export const mailExtensions: AnyExtension[] = [
  StarterKit.configure({ link: false, underline: false }),
  link,
  picture,
  placeholders,
];

/** One of Telegram's own tags. Its attributes stay text, since an emoji's id is too long for a number. */
const telegramTag = (name: string, ...kept: string[]): Mark =>
  Mark.create({
    name,
    inclusive: kept.length === 0,
    addAttributes: () =>
      Object.fromEntries(
        kept.map((key) => [key, { default: null, parseHTML: (tag: Element) => tag.getAttribute(key) }]),
      ),
    parseHTML: () => [{ tag: name }, { tag: `span.${name}` }],
    renderHTML: ({ HTMLAttributes }) => [name, HTMLAttributes, 0],
  });

const expandable = Extension.create({
  name: 'expandable',
  addGlobalAttributes: () => [
    {
      types: ['blockquote'],
      attributes: { expandable: { default: null, parseHTML: (quote) => quote.hasAttribute('expandable') || null } },
    },
  ],
});

export const telegramExtensions = (personal: boolean): AnyExtension[] => [
  StarterKit.configure({
    link: false,
    heading: false,
    bulletList: false,
    orderedList: false,
    listItem: false,
    listKeymap: false,
    horizontalRule: false,
  }),
  link,
  expandable,
  telegramTag('tg-spoiler'),
  telegramTag('tg-emoji', 'emoji-id'),
  telegramTag('tg-time', 'unix', 'format'),
  ...(personal ? [placeholders] : []),
];
