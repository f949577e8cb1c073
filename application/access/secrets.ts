import { createHash } from 'node:crypto';
import type { App } from '../runtime/app.js';
import type { Idempotency } from '../runtime/idempotency.js';

/** All that is stored of a key's or a link's token. They are too long to guess, so a fast hash will do. */
export const hashOfToken = (token: string): string => createHash('sha256').update(token).digest('base64url');

/**
 * A new token. With an Idempotency-Key it follows from that key and the request's id, so a caller who lost the answer
 * gets the same token again although it is stored nowhere.
 */
export const newToken = async (app: App, id: string, idempotency: Idempotency | undefined): Promise<string> =>
  idempotency ? (await app.installation()).sign('access-token', `${id}\n${idempotency.key}`) : app.random.token(32);
