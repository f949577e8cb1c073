import { scrypt, timingSafeEqual } from 'node:crypto';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from '../runtime/app.js';
import { takingTurns } from '../runtime/in-turn.js';

interface Cost {
  N: number;
  r: number;
  p: number;
}

/** It takes 32 MB. A hash names its own cost, so this can be raised without locking anyone out. */
const usualCost: Cost = { N: 2 ** 15, r: 8, p: 3 };
const hashBytes = 32;
const maxWaiting = 20;

let waiting = 0;
const inTurn = takingTurns();

/** One at a time, off the main thread. More at once would take the pool's threads that the sender's look-ups need. */
async function derive(password: string, salt: string, cost: Cost): Promise<Buffer> {
  if (waiting >= maxWaiting) throw new StoreUnavailable('Signing in', 'too many passwords wait to be checked');
  const work = (): Promise<Buffer> =>
    new Promise((resolve, reject) => {
      const options = { ...cost, maxmem: 256 * cost.N * cost.r };
      // Keyboards differ in how they compose letters such as й.
      scrypt(password.normalize('NFKC'), salt, hashBytes, options, (error, key) =>
        error ? reject(error) : resolve(key),
      );
    });
  waiting++;
  return inTurn('scrypt', work).finally(() => waiting--);
}

export async function hashPassword({ random }: App, password: string, cost = usualCost): Promise<string> {
  const salt = random.token(16);
  return ['scrypt', cost.N, cost.r, cost.p, salt, (await derive(password, salt, cost)).toString('base64url')].join('$');
}

/** It hashes even when nothing is stored, so that the time taken does not tell which logins exist. */
export async function isPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, N, r, p, salt = '', hash = ''] = stored?.split('$') ?? [];
  const derived = await derive(password, salt, stored ? { N: Number(N), r: Number(r), p: Number(p) } : usualCost);
  return Boolean(stored) && timingSafeEqual(derived, Buffer.from(hash, 'base64url'));
}
