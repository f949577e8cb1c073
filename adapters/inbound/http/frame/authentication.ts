import { hash, timingSafeEqual } from 'node:crypto';
import { holderOfSession } from '../../../../application/access/console-sessions.js';
import { keyFinder } from '../../../../application/access/keys.js';
import type { App } from '../../../../application/runtime/app.js';
import { type Actor, operator } from '../../../../domain/access/actor.js';
import { Problem } from './problem.js';
import type { Authentication, Credentials } from './route.js';

export const sessionCookie = 'vestnik_session';

export interface TeamAuthentication extends Authentication<Actor> {
  /** Throws a 429 once this client has tried too many different wrong tokens. */
  isToken: (given: string, client: string) => Promise<boolean>;
}

const maxWrongTokens = 20;
const guessWindowMs = 10 * 60_000;
const maxGuessers = 10_000;

/** Comparing digests takes the same time whatever the token's length. */
const digest = (token: string): Buffer => hash('sha256', token, 'buffer');

export const sessionOf = (header: Credentials['header']): string | undefined =>
  new RegExp(`(?:^|;\\s*)${sessionCookie}=([\\w-]+)`).exec(header('cookie') ?? '')?.[1];

/** Another site cannot set this header without a preflight, which we never grant. Browsers also say where a request began. */
function refuseCrossSite({ method, header }: Pick<Credentials, 'method' | 'header'>): void {
  const ownPage = ['same-origin', 'none'].includes(header('sec-fetch-site') ?? 'none');
  if (ownPage && (method === 'GET' || method === 'HEAD' || header('x-requested-with') === 'vestnik')) return;
  throw new Problem(403, 'cross-site-request', "The console's sign-in works only from its own pages");
}

/** A key or the API token as a bearer token, or the console's cookie. Guesses are counted in each process on its own. */
export function teamAuthentication(app: App, apiToken: () => Promise<string>): TeamAuthentication {
  const findKey = keyFinder(app);
  // Different tokens, so that one script with a stale token does not lock out its neighbours.
  const guessers = new Map<string, { wrong: Set<string>; until: number }>();

  async function isToken(given: string, client: string): Promise<boolean> {
    const wanted = digest(await apiToken());
    const now = app.clock.elapsed();
    const known = guessers.get(client);
    const guesser = known && known.until > now ? known : { wrong: new Set<string>(), until: now + guessWindowMs };
    if (guesser.wrong.size >= maxWrongTokens) {
      const minutes = Math.ceil((guesser.until - now) / 60_000);
      throw new Problem(
        429,
        'too-many-guesses',
        `Too many wrong tokens from this address; try again in ${minutes} min`,
      );
    }
    if (timingSafeEqual(digest(given), wanted)) return true;
    guesser.wrong.add(digest(given).toString('base64'));
    guessers.set(client, guesser);
    if (guessers.size > maxGuessers) guessers.delete(guessers.keys().next().value ?? '');
    return false;
  }

  return {
    isToken,
    async identify(credentials) {
      const given = /^Bearer +(\S.*)$/i.exec(credentials.header('authorization') ?? '')?.[1];
      if (given !== undefined) {
        // A key is too long to guess, so it goes on working at an address that is locked out.
        return (await findKey(given)) ?? ((await isToken(given, credentials.client)) ? operator : undefined);
      }
      const session = sessionOf(credentials.header);
      const actor = session === undefined ? undefined : await holderOfSession(app, await apiToken(), session);
      if (actor) refuseCrossSite(credentials);
      return actor;
    },
    actorOf: (actor) => actor,
    needs: 'the header "Authorization: Bearer <token>" with a key or the API token',
    schemes: {
      operatorToken: { type: 'http', scheme: 'bearer' },
      consoleSession: { type: 'apiKey', in: 'cookie', name: sessionCookie },
    },
  };
}
