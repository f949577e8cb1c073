import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import PostalMime from 'postal-mime';
import { bodyPage, inboxPage, landingPage, type Letter, listPage } from './pages.js';
import { startSink } from './sink.js';

interface InboxOptions {
  /** What the page's button does. */
  sendSample: () => Promise<void>;
  /** A line above the list of mails. */
  summary: () => Promise<string>;
}

interface Inbox {
  /** The page. Any address under its `/site/` stands in for a web site that a mail links to. */
  url: string;
  smtpUrl: string;
  close: () => Promise<void>;
}

const maxKept = 100;

/** A mail may load images from this machine only, and runs nothing. */
const mailPolicy =
  "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data: http://127.0.0.1:*";

async function read(number: number, message: Buffer): Promise<Letter> {
  const { from, to = [], subject = '', html, text = '' } = await PostalMime.parse(message);
  return { number, from: from?.address ?? '', to: to.map(({ address }) => address).join(', '), subject, html, text };
}

export async function startInbox({ sendSample, summary }: InboxOptions): Promise<Inbox> {
  let received = 0;
  let kept: { number: number; message: Buffer; letter?: Letter }[] = [];
  const sink = await startSink((message) => (kept = [{ number: ++received, message }, ...kept].slice(0, maxKept)));

  async function serve({ method, url = '/', headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const answer = (status: number, body: string, more = {}): void =>
      void response
        .writeHead(status, { 'Content-Type': 'text/html; charset=utf-8', 'Cache-Control': 'no-store', ...more })
        .end(body);
    // Another site's page must neither read the inbox nor press its button.
    const { host = '', origin = `http://${host}` } = headers;
    if (!/^(127\.0\.0\.1|localhost):\d+$/.test(host) || origin !== `http://${host}`) {
      answer(403, 'Forbidden');
      return;
    }
    const { pathname, searchParams } = new URL(url, origin);
    if (method === 'POST' && pathname === '/send') {
      await sendSample();
      answer(303, '', { Location: '/' });
      return;
    }
    const letters = await Promise.all(
      kept.map(async (mail) => (mail.letter ??= await read(mail.number, mail.message))),
    );
    const shown = letters.find(({ number }) => String(number) === searchParams.get('mail'));
    if (pathname === '/') answer(200, inboxPage(shown));
    else if (pathname === '/list') answer(200, listPage(letters, shown, await summary()));
    else if (pathname === '/body' && shown) answer(200, bodyPage(shown), { 'Content-Security-Policy': mailPolicy });
    else if (pathname.startsWith('/site/')) answer(200, landingPage(origin + url));
    else answer(404, 'Not found');
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error: unknown) => {
      response.writeHead(500, { 'Content-Type': 'text/plain; charset=utf-8' }).end(String(error));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    smtpUrl: `smtp://127.0.0.1:${sink.port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await Promise.all([closed, sink.close()]);
    },
  };
}
