import { escape, page } from '../local-page.js';

export interface Letter {
  number: number;
  from: string;
  to: string;
  subject: string;
  html?: string;
  text: string;
  fileNames: string[];
}

function reader({ number, subject, from, to, fileNames }: Letter): string {
  const files = fileNames.map((name) => ` · 📎 ${escape(name)}`).join('');
  const frame = `<iframe title="The mail" sandbox="allow-popups allow-popups-to-escape-sandbox" src="/body?mail=${number}"></iframe>`;
  return `<div class="pad"><h2>${escape(subject)}</h2><p>From ${escape(from)} to ${escape(to)}${files}</p></div>${frame}`;
}

export const inboxPage = (shown: Letter | undefined): string =>
  page(
    'Vestnik demo inbox',
    `<div class="frame"><header><h1>Demo inbox</h1><p>All the demo's mail lands here. None leaves this machine.</p>` +
      `<form method="post" action="/send"><button>Send a sample campaign</button></form></header>` +
      `<main><iframe title="Mails" src="/list?mail=${shown?.number ?? ''}"></iframe>` +
      `<article>${shown ? reader(shown) : '<p class="pad">Open a mail and follow its links: the counts will change.</p>'}</article></main></div>`,
  );

export function listPage(letters: readonly Letter[], shown: Letter | undefined, summary: string): string {
  const rows = letters.map(
    (letter) =>
      `<a class="pad" target="_top" href="/?mail=${letter.number}"${letter === shown ? ' aria-current="true"' : ''}>` +
      `<b>${escape(letter.subject)}</b><p>${escape(letter.to)}</p></a>`,
  );
  return page(
    'Mails',
    `<p class="pad">${escape(summary)}</p>${rows.join('')}`,
    '<meta http-equiv="refresh" content="2">',
  );
}

/** Links are found before escaping, which adds an `&` of its own. The punctuation after one belongs to the sentence. */
const linked = (text: string): string =>
  text
    .split(/(https?:\/\/(?:\([^\s<>"()]*\)|[^\s<>"()])*(?:\([^\s<>"()]*\)|[^\s<>"()\].,;:!?'»]))/)
    .map((piece, place) => (place % 2 === 0 ? escape(piece) : `<a href="${escape(piece)}">${escape(piece)}</a>`))
    .join('');

export function bodyPage({ html, text }: Letter): string {
  return `<!doctype html><base target="_blank">${html ?? `<pre style="white-space:pre-wrap">${linked(text)}</pre>`}`;
}

export const landingPage = (address: string): string =>
  page(
    'The link worked',
    `<div class="pad"><h1>The link worked</h1><p>Vestnik counted the click and sent you to ${escape(address)}</p></div>`,
  );
