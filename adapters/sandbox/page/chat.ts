import { renderBubble, type Act } from './bubble.js';
import { button, element } from './dom.js';
import type { Action, Bubble, ChannelView, ChatView, Written } from './view.js';

const TOAST_MS = 4000;
const NEAR_BOTTOM_PX = 60;

export interface ChatPanel {
  root: HTMLElement;
  act: Act;
  announce(text: string): void;
  show(view: ChatView): void;
}

export function chatPanel(first: ChatView, isLeader: boolean): ChatPanel {
  let current = first;
  let shownKeyboard = '';
  let toastTimer: number | undefined;
  const { log, showBubbles } = messageLog((bubble) => renderBubble(bubble, first.name, act, replyTo));
  const keyboard = element('div', { class: 'keyboard', role: 'group', 'aria-label': 'Keyboard' });
  const toast = element('div', { class: 'toast', role: 'status' });
  const note = element('p', { class: 'note' });

  function announce(text: string): void {
    toast.textContent = text;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.textContent = ''), TOAST_MS);
  }

  // One request at a time, so that quick clicks reach the bot in order.
  let queue = Promise.resolve();
  function act(action: Action, onFailure?: () => void): void {
    log.scrollTop = log.scrollHeight;
    queue = queue
      .then(() => post(first.id, action))
      .catch((error: unknown) => {
        announce(error instanceof Error ? error.message : String(error));
        onFailure?.();
      });
  }

  const { controls, setReplyTo } = composer(isLeader, act);
  function replyTo(bubble: Bubble): void {
    setReplyTo(bubble);
  }
  const block = button('Block bot', () => act({ type: current.isBlocked ? 'unblock' : 'block' }));
  const header = headerOf(first.name, note, ...(isLeader ? [] : [block]));
  const label = isLeader ? "Leader's chat" : `${first.name}'s chat`;
  const root = element('section', { class: 'chat', 'aria-label': label }, header, log, keyboard, controls, toast);

  return {
    root,
    act,
    announce,
    show(view) {
      if (view.toast && view.toast.id !== current.toast?.id) announce(view.toast.text);
      current = view;
      root.classList.toggle('blocked', view.isBlocked);
      note.textContent = view.isBlocked ? 'Has blocked the bot' : (view.note ?? (isLeader ? 'Leader' : 'Recipient'));
      block.textContent = view.isBlocked ? 'Unblock bot' : 'Block bot';
      controls.hidden = keyboard.hidden = view.isBlocked;
      if (shownKeyboard !== JSON.stringify(view.keyboard)) {
        shownKeyboard = JSON.stringify(view.keyboard);
        const key = (text: string): HTMLElement => button(text, () => act({ type: 'send', text }));
        keyboard.replaceChildren(...view.keyboard.map((row) => element('div', { class: 'row' }, ...row.map(key))));
      }
      showBubbles(view.bubbles);
    },
  };
}

/** Readers of a channel cannot write to it, so it has no controls. Its taps and votes are those of `act`'s person. */
export function channelPanel(
  { id: chatId, name, note = 'Channel' }: ChannelView,
  act: Act,
): {
  root: HTMLElement;
  show(view: ChannelView): void;
} {
  const inChannel: Act = (action) => 'messageId' in action && act({ ...action, chatId });
  const { log, showBubbles } = messageLog((bubble) => renderBubble(bubble, name, inChannel));
  const header = headerOf(name, element('p', { class: 'note' }, note));
  return {
    root: element('section', { class: 'chat', 'aria-label': 'Channel' }, header, log),
    show: ({ bubbles }) => showBubbles(bubbles),
  };
}

const headerOf = (name: string, note: HTMLElement, ...controls: HTMLElement[]): HTMLElement =>
  element(
    'header',
    {},
    element('div', { class: 'avatar', 'aria-hidden': 'true' }, /\p{L}/u.exec(name)?.[0] ?? '#'),
    element('div', { class: 'who' }, element('h2', {}, name), note),
    ...controls,
  );

async function post(userId: number, action: Action): Promise<void> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch('/page/actions', { method: 'POST', headers, body: JSON.stringify({ userId, action }) });
  if (!response.ok) throw new Error(await response.text());
}

type Format = [face: string, name: string, before: string, after: string];

const formats: Format[] = [
  ['B', 'Bold', '**', '**'],
  ['I', 'Italic', '__', '__'],
  ['Spoiler', 'Spoiler', '||', '||'],
  ['Link', 'Link', '[', '](https://example.org)'],
];

/** Marks must touch their words, and a double click selects the space after a word too. */
function surround(input: HTMLTextAreaElement, before: string, after: string): void {
  const start = input.selectionStart;
  const words = input.value.slice(start, input.selectionEnd).trimEnd();
  input.setRangeText(before + words + after, start, start + words.length);
  input.focus();
  input.setSelectionRange(start + before.length, start + before.length + words.length);
}

function composer(
  isLeader: boolean,
  act: (action: Action, onFailure: () => void) => void,
): { controls: HTMLFormElement; setReplyTo: (bubble?: Bubble) => void } {
  const input = element('textarea', { rows: '1', 'aria-label': 'Message', placeholder: 'Message' });
  let replyTo: number | undefined;
  const replying = button('', () => setReplyTo(), { class: 'replying', title: 'Do not reply', hidden: '' });
  function setReplyTo(bubble?: Bubble): void {
    replyTo = bubble?.id;
    replying.hidden = !bubble;
    replying.textContent = `✕ Reply to: ${bubble?.text ?? ''}`;
    input.focus();
  }
  const send = (type: Written): void => {
    const text = input.value.trim();
    if (type === 'send' && text === '') return;
    input.value = '';
    act({ type, text, replyTo }, () => (input.value ||= text));
    setReplyTo();
  };
  const attach = (label: string, type: Written, title = 'What you typed is its caption'): HTMLElement =>
    button(label, () => send(type), { 'aria-label': `Attach sample ${type}`, title });
  const attachments = isLeader
    ? [
        attach('+ Photo', 'photo'),
        attach('+ Album', 'album'),
        attach('+ Voice', 'voice'),
        attach('+ Poll', 'poll', 'Type the question, and then an option on each line'),
      ]
    : [attach('+ Voice', 'voice')];
  const format = ([face, name, before, after]: Format): HTMLElement =>
    button(face, () => surround(input, before, after), { 'aria-label': name, title: name });
  const formatting = isLeader ? [element('div', { class: 'formats' }, ...formats.map(format), ...attachments)] : [];
  const form = element(
    'form',
    {},
    replying,
    ...formatting,
    input,
    ...(isLeader ? [] : attachments),
    element('button', { class: 'primary' }, 'Send'),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    send('send');
  });
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send('send');
  });
  return { controls: form, setReplyTo };
}

/** Redraws only what changed, so focus and selection survive elsewhere. */
function messageLog(render: (bubble: Bubble) => HTMLElement): {
  log: HTMLElement;
  showBubbles: (bubbles: Bubble[]) => void;
} {
  const log = element('div', { class: 'log', role: 'log', 'aria-label': 'Messages', tabindex: '0' });
  new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(log);
  const drawn = new Map<number, { source: string; node: HTMLElement }>();
  function showBubbles(bubbles: Bubble[]): void {
    const wasAtBottom = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_BOTTOM_PX;
    for (const [id, { node }] of drawn) {
      if (bubbles.some((bubble) => bubble.id === id)) continue;
      node.remove();
      drawn.delete(id);
    }
    for (const [index, bubble] of bubbles.entries()) {
      const source = JSON.stringify(bubble);
      const old = drawn.get(bubble.id);
      if (old?.source === source) continue;
      const node = render(bubble);
      if (old) old.node.replaceWith(node);
      else log.insertBefore(node, log.children.item(index));
      drawn.set(bubble.id, { source, node });
    }
    if (wasAtBottom) log.scrollTop = log.scrollHeight;
  }
  return { log, showBubbles };
}
