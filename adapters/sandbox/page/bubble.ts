import { button, element, link } from './dom.js';
import type { Action, Bubble, Button, Span } from './view.js';

export type Act = (action: Action) => void;

const tags: Partial<Record<string, keyof HTMLElementTagNameMap>> = {
  bold: 'strong',
  italic: 'em',
  underline: 'u',
  strikethrough: 's',
  code: 'code',
  pre: 'pre',
  blockquote: 'blockquote',
  expandable_blockquote: 'blockquote',
};

export function renderBubble(bubble: Bubble, sender: string, act: Act, onReply?: (to: Bubble) => void): HTMLElement {
  const clock = new Date(bubble.date * 1000).toLocaleTimeString('en-GB', { timeStyle: 'short' });
  const body = element('div', { class: 'bubble' });
  if (bubble.quoted) body.append(element('blockquote', { class: 'quoted' }, bubble.quoted));
  if (bubble.media.length > 0) body.append(element('div', { class: 'media' }, ...bubble.media.map(tile)));
  body.append(
    element('div', { class: 'text' }, ...formatted(bubble.text, bubble.entities, 0, bubble.text.length, act)),
    element('time', {}, bubble.isEdited ? `edited ${clock}` : clock),
  );
  if (bubble.fromBot && onReply)
    body.append(button('↩', () => onReply(bubble), { class: 'reply', 'aria-label': 'Reply', title: 'Reply' }));
  const options = (bubble.options ?? []).map(({ text, votes }, option) =>
    element(
      'div',
      { class: 'row' },
      button(`${text} · ${votes}`, () => act({ type: 'vote', option, messageId: bubble.id })),
    ),
  );
  const rows = bubble.buttons.map((row) =>
    element('div', { class: 'row' }, ...row.map((key) => inlineButton(key, bubble.id, act))),
  );
  return element(
    'article',
    { class: bubble.fromBot ? 'theirs' : 'mine', 'aria-label': `From ${bubble.fromBot ? 'the bot' : sender}` },
    body,
    element('div', { class: 'buttons' }, ...options, ...rows),
  );
}

const tile = (type: string): HTMLElement => element('div', { class: 'tile', role: 'img', 'aria-label': type }, type);

function inlineButton({ text, url, callback_data: data }: Button, messageId: number, act: Act): HTMLElement {
  if (url) return link(url, text);
  if (data) return button(text, () => act({ type: 'tap', data, messageId }));
  return element('button', { disabled: '', title: 'The sandbox cannot open this kind of button' }, text);
}

/** Renders text[from, to). Spans nest; one that crosses another's edge is split there. */
function formatted(text: string, spans: Span[], from: number, to: number, act: Act): (Node | string)[] {
  const start = (span: Span): number => Math.max(span.offset, from);
  const end = (span: Span): number => Math.min(span.offset + span.length, to);
  const [outer, ...others] = spans
    .filter((span) => start(span) < end(span))
    .sort((a, b) => start(a) - start(b) || end(b) - end(a));
  if (!outer) return [text.slice(from, to)];
  const inside = formatted(text, others, start(outer), end(outer), act);
  return [
    text.slice(from, start(outer)),
    wrap(outer, text.slice(outer.offset, outer.offset + outer.length), inside, act),
    ...formatted(text, others, end(outer), to, act),
  ];
}

function wrap({ type, url }: Span, covered: string, children: (Node | string)[], act: Act): HTMLElement {
  if (type === 'text_link' || type === 'url') return link(url ?? covered, ...children);
  if (type === 'spoiler') return element('span', { class: 'spoiler', tabindex: '0' }, ...children);
  if (type === 'bot_command') return button(covered, () => act({ type: 'send', text: covered }), { class: 'command' });
  return element(tags[type] ?? 'span', {}, ...children);
}
