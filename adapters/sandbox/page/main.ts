import { channelPanel, chatPanel, type ChatPanel } from './chat.js';
import { link } from './dom.js';
import type { ChannelView, ChatView, View } from './view.js';

function byId(id: string): HTMLElement {
  const node = document.getElementById(id);
  if (!node) throw new Error(`The page has no #${id}`);
  return node;
}

function start(): void {
  const panels = new Map<number, ChatPanel>();
  const language = byId('language') as HTMLSelectElement;
  let channel: ReturnType<typeof channelPanel> | undefined;
  const connection = byId('connection');

  function addLeader(view: ChatView): ChatPanel {
    const panel = chatPanel(view, true);
    byId('leader').append(panel.root);
    language.value = view.language;
    language.addEventListener('change', () => {
      panel.act({ type: 'language', code: language.value });
      panel.announce(`The bot's next reply will be in ${language.selectedOptions[0]?.text ?? ''}`);
    });
    byId('post').addEventListener('click', () => panel.act({ type: 'send', text: '/post' }));
    byId('start').addEventListener('click', () => panel.act({ type: 'send', text: '/broadcast' }));
    for (const control of [language, byId('start')]) control.removeAttribute('disabled');
    return panel;
  }

  function addRecipient(view: ChatView): ChatPanel {
    const panel = chatPanel(view, false);
    byId('recipients').append(panel.root);
    return panel;
  }

  function showChannel(view: ChannelView, leaderId: number): void {
    if (!channel) {
      channel = channelPanel(view, (action) => panels.get(leaderId)?.act(action));
      byId('channel').append(channel.root);
      byId('channel').hidden = byId('post-hint').hidden = false;
    }
    channel.show(view);
  }

  function show(view: ChatView, add: (view: ChatView) => ChatPanel): void {
    const panel = panels.get(view.id) ?? add(view);
    panels.set(view.id, panel);
    panel.show(view);
  }

  const events = new EventSource('/page/events');
  events.addEventListener('message', ({ data }: MessageEvent<string>) => {
    const view = JSON.parse(data) as View;
    if (panels.size === 0) byId('links').append(...view.links.map(({ title, url }) => link(url, title)));
    connection.hidden = true;
    show(view.leader, addLeader);
    for (const recipient of view.recipients) show(recipient, addRecipient);
    if (view.channel) showChannel(view.channel, view.leader.id);
  });
  events.addEventListener('error', () => {
    connection.hidden = false;
    connection.textContent = 'The sandbox is not answering. Is it still running? Trying again…';
  });
}

start();
