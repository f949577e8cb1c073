import { escape, page } from '../local-page.js';

export interface Arrival {
  id: string;
  body: string;
  /** What the receiver answered. */
  status: number;
  signed: boolean;
}

const button = (action: string, words: string): string =>
  `<form method="post" action="${action}"><button>${words}</button></form>`;

export const receiverPage = (broken: boolean): string =>
  page(
    'Vestnik demo webhooks',
    `<div class="frame"><header><h1>Demo CRM</h1><p>${
      broken
        ? 'It now answers 500. Vestnik retries each webhook, and its overview shows the trouble.'
        : 'Every webhook lands here. Write to the bot, send a broadcast or ship an order, and watch.'
    }</p>${button('/ship', 'Ship an order')}${broken ? button('/mend', 'Mend the receiver') : button('/break', 'Break the receiver')}` +
      `</header><iframe title="Webhooks" src="/list"></iframe></div>`,
  );

function row({ id, body, status, signed }: Arrival): string {
  const [, type = 'unknown'] = /"type":"([^"]*)"/.exec(body) ?? [];
  const signature = signed ? 'signature checked' : 'not signed with the secret that this receiver was given';
  return `<div class="pad"><b>${escape(type)}</b><p>${escape(id)} · ${signature} · answered ${status}</p><code>${escape(body)}</code></div>`;
}

export const arrivalsPage = (arrivals: readonly Arrival[]): string =>
  page(
    'Webhooks',
    arrivals.map(row).join('') || '<p class="pad">No webhooks yet.</p>',
    '<meta http-equiv="refresh" content="2">',
  );
