// What a CRM's page does: it gets a member token from its own back end, then reads Vestnik directly.

interface Session {
  api: string;
  dealId: string;
  token: string;
}

interface Message {
  seq: number;
  actionStatus: string;
  text: string;
  actionable: boolean;
  overdue: boolean;
  createdAt: string;
  payload: { documentId: string; requestComment: string | null; dueAt: string | null };
}

const reopenMs = 2000;

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function part(parent: ParentNode, selector: string): HTMLElement {
  const node = parent.querySelector<HTMLElement>(selector);
  if (!node) throw new Error(`The page has no ${selector}`);
  return node;
}

async function fetchJson<Answer>(url: string, body?: object): Promise<Answer> {
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(url, body && post);
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Answer;
}

function say(text: string): void {
  part(document, '#status').textContent = text;
}

function act(action: string, body: object = {}): void {
  fetchJson<{ note: string }>(`/crm/${action}`, body).then(
    ({ note }) => say(note),
    (error: unknown) => say(`That failed: ${String(error)}`),
  );
}

const day = (time: string): string => new Date(time).toLocaleDateString('en-GB', { day: 'numeric', month: 'short' });

function card({ seq, text, actionStatus, actionable, overdue, payload }: Message): HTMLElement {
  const state = overdue ? 'Overdue' : actionStatus;
  const facts = element('p', 'facts', `#${seq}`, element('span', `state ${state.toLowerCase()}`, state));
  if (payload.dueAt) facts.append(`due ${day(payload.dueAt)}`);
  const words = element('div', '', element('p', 'text', text), element('p', 'comment', payload.requestComment ?? ''));
  words.lang = 'ru';
  const node = element('li', actionable ? 'card actionable' : 'card', words, facts);
  if (actionable) {
    const upload = element('button', 'primary', 'Upload and complete');
    upload.addEventListener('click', () => act('complete', { documentId: payload.documentId }));
    facts.append(upload);
  }
  return node;
}

/** Loads the feed, then follows it from its last card, so nothing falls between the two. */
async function follow(side: HTMLElement): Promise<void> {
  const { api, dealId, token } = await fetchJson<Session>('/crm/session', { userId: side.dataset.user });
  const deal = `${api}/api/v1/deals/${dealId}`;
  const feed = part(side, 'ol');
  const shown = new Map<number, HTMLElement>();
  function show(message: Message): void {
    const [node, before] = [card(message), shown.get(message.seq)];
    shown.set(message.seq, node);
    if (before) {
      before.replaceWith(node);
    } else {
      feed.append(node);
      feed.scrollTop = feed.scrollHeight;
    }
  }

  const { items } = await fetchJson<{ items: Message[] }>(`${deal}/messages?order=desc&token=${token}`);
  feed.replaceChildren();
  items.toReversed().forEach(show);
  const stream = new EventSource(`${deal}/stream?token=${token}&after=${items[0]?.seq ?? 0}`);
  stream.addEventListener('MessageReceived', ({ data }: MessageEvent<string>) => show(JSON.parse(data) as Message));
  stream.addEventListener('open', () => (part(side, '.link').textContent = 'live'));
  stream.addEventListener('error', () => {
    part(side, '.link').textContent = 'reconnecting';
    // The browser retries by itself, except after a refusal such as that of an expired token.
    if (stream.readyState === EventSource.CLOSED) setTimeout(() => keepFollowing(side), reopenMs);
  });
}

function keepFollowing(side: HTMLElement): void {
  follow(side).catch((error: unknown) => {
    part(side, '.link').textContent = `offline: ${String(error)}`;
    setTimeout(() => keepFollowing(side), reopenMs);
  });
}

for (const side of document.querySelectorAll<HTMLElement>('[data-user]')) keepFollowing(side);
for (const button of document.querySelectorAll<HTMLElement>('[data-action]')) {
  button.addEventListener('click', () => act(button.dataset.action ?? '', { userId: button.dataset.addressee }));
}
