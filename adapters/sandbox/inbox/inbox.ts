import PostalMime from 'postal-mime';
import { type Answer, startLocalSite } from '../local-site.js';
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
  const { from, to = [], subject = '', html, text = '', attachments } = await PostalMime.parse(message);
  const fileNames = attachments.map(({ filename }) => filename ?? '');
  return {
    number,
    from: from?.address ?? '',
    to: to.map(({ address }) => address).join(', '),
    subject,
    html,
    text,
    fileNames,
  };
}

export async function startInbox({ sendSample, summary }: InboxOptions): Promise<Inbox> {
  let received = 0;
  let kept: { number: number; message: Buffer; letter?: Letter }[] = [];
  const sink = await startSink((message) => (kept = [{ number: ++received, message }, ...kept].slice(0, maxKept)));

  const site = await startLocalSite(async ({ method }, { pathname, searchParams, href }): Promise<Answer> => {
    if (method === 'POST' && pathname === '/send') {
      await sendSample();
      return { status: 303, headers: { Location: '/' } };
    }
    const letters = await Promise.all(
      kept.map(async (mail) => (mail.letter ??= await read(mail.number, mail.message))),
    );
    const shown = letters.find(({ number }) => String(number) === searchParams.get('mail'));
    if (pathname === '/') return { status: 200, body: inboxPage(shown) };
    if (pathname === '/list') return { status: 200, body: listPage(letters, shown, await summary()) };
    if (pathname === '/body' && shown) {
      return { status: 200, body: bodyPage(shown), headers: { 'Content-Security-Policy': mailPolicy } };
    }
    return pathname.startsWith('/site/')
      ? { status: 200, body: landingPage(href) }
      : { status: 404, body: 'Not found' };
  });
  return {
    url: site.url,
    smtpUrl: `smtp://127.0.0.1:${sink.port}`,
    async close() {
      await Promise.all([site.close(), sink.close()]);
    },
  };
}
