import { chatPanel, type ChatPanel } from './chat.js';
import type { ChatView, View } from './view.js';

function byId(id: string): HTMLElement {
  const node = document.getElementById(id);
  if (!node) throw new Error(`The page has no #${id}`);
  return node;
}

function start(): void {
  const panels = new Map<number, ChatPanel>();
  const language = byId('language') as HTMLSelectElement;
  const connection = byId('connection');

  function addLeader(view: ChatView): ChatPanel {
    const panel = chatPanel(view, true);
    byId('leader').append(panel.root);
    language.value = view.language;
    language.addEventListener('change', () => panel.act({ type: 'language', code: language.value }));
    byId('start').addEventListener('click', () => panel.act({ type: 'send', text: '/broadcast' }));
    for (const control of [language, byId('start')]) control.removeAttribute('disabled');
    return panel;
  }

  function addRecipient(view: ChatView): ChatPanel {
    const panel = chatPanel(view, false);
    byId('recipients').append(panel.root);
    return panel;
  }

  function show(view: ChatView, add: (view: ChatView) => ChatPanel): void {
    const panel = panels.get(view.id) ?? add(view);
    panels.set(view.id, panel);
    panel.show(view);
  }

  const events = new EventSource('/page/events');
  events.addEventListener('message', ({ data }: MessageEvent<string>) => {
    const { leader, recipients } = JSON.parse(data) as View;
    connection.hidden = true;
    show(leader, addLeader);
    for (const recipient of recipients) show(recipient, addRecipient);
  });
  events.addEventListener('error', () => {
    connection.hidden = false;
    connection.textContent = 'The sandbox is not answering. Is it still running? Trying again…';
  });
}

start();
