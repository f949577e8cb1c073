import { createHash } from 'node:crypto';
import { type Link, storedLink, storeLink } from '../../../domain/content/link.js';
import { type Fill, fillText, fillUrl, replacementsIn, urlTemplate } from '../../../domain/content/template-text.js';
import type { App } from '../../runtime/app.js';
import { execute, load } from '../../runtime/streams.js';
import { digest, readToken, sameDigest, type Sign, signToken } from '../../runtime/tokens.js';
import type { Copy } from './copy.js';

/** Makes the addresses of one copy. */
export interface Tracker {
  click: (link: Link, fill: Fill) => string;
  /** The address of an image whose fetch is an open: the given upload, or a pixel. */
  open: (assetUrl?: string) => string;
}

/** Servers refuse longer addresses, so a link whose values would make one goes untracked. */
const maxTokenLength = 4000;

/** Undefined for what cannot be redirected to, such as `mailto:` or an anchor. */
export function linkOf(written: string): Link | undefined {
  const url = urlTemplate(written.trim());
  if (!/^https?:\/\//i.test(url) || !URL.canParse(fillText(url, () => 'x'))) return undefined;
  return { id: createHash('sha256').update(url).digest('hex').slice(0, 16), url };
}

/** Call before any copy that has them is sent. */
export async function storeLinks(app: App, links: readonly Link[]): Promise<void> {
  for (const { id, url } of links) await execute(app, storedLink, id, (stored) => storeLink(stored, url));
}

/**
 * For one job. Signing each link of each copy would be most of a mail's cost. So a link with no placeholder is
 * signed once for the job, and goes before the token that names the copy.
 */
export function trackerFor(sign: Sign, publicUrl: string, job: string): (copy: Omit<Copy, 'job'>) => Tracker {
  const plainLinks = new Map<string, string>();
  function addressBeforeCopy(id: string): string {
    const address = plainLinks.get(id) ?? `${publicUrl}/l/${id}${linkSignature(sign, job, id)}`;
    plainLinks.set(id, address);
    return address;
  }

  return ({ order, who }) => {
    let copyToken: string | undefined;
    return {
      click({ id, url }, fill) {
        if (!url.includes('{{'))
          return addressBeforeCopy(id) + (copyToken ??= signToken(sign, 'clicker', [job, order, who]));
        // The values travel in the link, as they would in the original, so it lands where it did when it was sent.
        const values: string[] = [];
        replacementsIn(url, (placeholder) => String(values.push(fill(placeholder))));
        const token = signToken(sign, 'click', [job, order, who, id, ...values]);
        return token.length > maxTokenLength ? fillUrl(url, fill) : `${publicUrl}/l/${token}`;
      },
      open(assetUrl) {
        const token = signToken(sign, 'open', [job, order, who]);
        return assetUrl === undefined ? `${publicUrl}/o/${token}` : `${assetUrl}?o=${token}`;
      },
    };
  };
}

const linkSignature = (sign: Sign, job: string, id: string): string => digest(sign, 'link', `${job}\n${id}`, 8);

/** The copy's fields, the link's id and its values. A token of one piece never begins with a hex digit. */
function readClick(sign: Sign, token: string): string[] | undefined {
  const [, id, signature = '', copyToken = ''] = /^([\da-f]{16})([\da-f]{8})(.+)$/.exec(token) ?? [];
  if (id === undefined) return readToken(sign, 'click', token);
  const copy = readToken(sign, 'clicker', copyToken);
  return copy && sameDigest(signature, linkSignature(sign, copy[0] ?? '', id)) ? [...copy, id] : undefined;
}

export async function readOpen(app: App, token: string): Promise<Copy | undefined> {
  const [job, order = '', who = ''] = readToken((await app.installation()).sign, 'open', token) ?? [];
  return job === undefined ? undefined : { job, order, who };
}

type ReadClick = (token: string) => Promise<{ copy: Copy; link: string; location: string } | undefined>;

const maxRemembered = 5000;

/** Reads the log, not the read models, so links work during a rebuild; one seen before works without any store. */
export function clickReader(app: App): ReadClick {
  const urls = new Map<string, string>();
  return async (token) => {
    const fields = readClick((await app.installation()).sign, token);
    if (!fields) return undefined;
    const [job = '', order = '', who = '', link = '', ...values] = fields;
    const url = urls.get(link) ?? (await load(app, storedLink, link)).state;
    if (url === undefined) return undefined;
    if (urls.size >= maxRemembered) urls.clear();
    urls.set(link, url);
    return { copy: { job, order, who }, link, location: new URL(fillUrl(url, () => values.shift() ?? '')).href };
  };
}
