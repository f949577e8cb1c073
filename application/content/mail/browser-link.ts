import { createHash } from 'node:crypto';
import { storeWebCopy, webCopy, type WebCopy } from '../../../domain/content/web-copy.js';
import type { App } from '../../runtime/app.js';
import { execute } from '../../runtime/streams.js';
import { sealToken, type Sign, unsealToken } from '../../runtime/tokens.js';
import { canonicalJson } from '../../runtime/versions.js';

/** One reader's copy of one stored version of a mail. */
interface Page {
  copyId: string;
  subscriberId: string;
  job: string;
  order: string;
}

/** It lies under `/o/`, which every proxy in front of Vestnik passes already. */
export const browserPath = '/o/mail/';

/** Call before any copy that links to it is sent. Gives its id. */
export async function keepWebCopy(app: App, copy: WebCopy): Promise<string> {
  const id = createHash('sha256').update(canonicalJson(copy)).digest('hex').slice(0, 24);
  await execute(app, webCopy, id, (stored) => storeWebCopy(stored, copy));
  return id;
}

export const browserUrlOf = (sign: Sign, publicUrl: string, { copyId, subscriberId, job, order }: Page): string =>
  publicUrl + browserPath + sealToken(sign, 'browser', [copyId, subscriberId, job, order]);

export function readBrowserToken(sign: Sign, token: string): Page | undefined {
  const [copyId, subscriberId = '', job = '', order = ''] = unsealToken(sign, 'browser', token) ?? [];
  return copyId === undefined ? undefined : { copyId, subscriberId, job, order };
}
