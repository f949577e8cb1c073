import { createHmac } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { type LocalSite, startLocalSite } from '../local-site.js';
import { type Arrival, arrivalsPage, receiverPage } from './pages.js';

interface ReceiverOptions {
  /** The signing secret, once Vestnik has given one. */
  secret: () => string;
  /** What the page's first button does. */
  shipOrder: () => Promise<void>;
}

const maxKept = 100;

function isSigned(secret: string, headers: IncomingHttpHeaders, body: string): boolean {
  const signed = `${String(headers['webhook-id'])}.${String(headers['webhook-timestamp'])}.${body}`;
  const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
  const expected = `v1,${createHmac('sha256', key).update(signed).digest('base64')}`;
  return String(headers['webhook-signature']).split(' ').includes(expected);
}

/** Stands in for a CRM. It takes webhooks at `/webhook`, and shows them on its page. */
export function startReceiver({ secret, shipOrder }: ReceiverOptions): Promise<LocalSite> {
  let arrivals: Arrival[] = [];
  let broken = false;

  return startLocalSite(async (request, { pathname }) => {
    switch (`${request.method ?? ''} ${pathname}`) {
      case 'POST /webhook': {
        const [body, status] = [await text(request), broken ? 500 : 204];
        const id = String(request.headers['webhook-id']);
        arrivals = [{ id, body, status, signed: isSigned(secret(), request.headers, body) }, ...arrivals].slice(
          0,
          maxKept,
        );
        return { status };
      }
      case 'POST /ship':
        await shipOrder();
        return { status: 303, headers: { Location: '/' } };
      case 'POST /break':
      case 'POST /mend':
        broken = pathname === '/break';
        return { status: 303, headers: { Location: '/' } };
      case 'GET /':
        return { status: 200, body: receiverPage(broken) };
      case 'GET /list':
        return { status: 200, body: arrivalsPage(arrivals) };
      default:
        return { status: 404, body: 'Not found' };
    }
  });
}
