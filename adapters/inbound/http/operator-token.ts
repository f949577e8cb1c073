import { createHash, timingSafeEqual } from 'node:crypto';
import { type Actor, operator } from '../../../domain/actor.js';
import type { Authentication } from './route.js';

/** Comparing digests takes the same time whatever the token's length. */
const digest = (token: string): Buffer => createHash('sha256').update(token).digest();

export const operatorToken = (apiToken: () => Promise<string>): Authentication<Actor> => ({
  async identify({ header }) {
    const given = /^Bearer +(\S.*)$/i.exec(header('authorization') ?? '')?.[1];
    return given !== undefined && timingSafeEqual(digest(given), digest(await apiToken())) ? operator : undefined;
  },
  needs: 'the header "Authorization: Bearer <token>" with the API token',
  schemes: { operatorToken: { type: 'http', scheme: 'bearer' } },
});
