import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { refuse, type Refused } from '../kernel/result.js';
import type { KeyScope } from './roles.js';

export interface NewKey {
  id: string;
  name: string;
  scopes: KeyScope[];
  tokenHash: string;
  at: number;
}

export type KeyEvent = ({ type: 'KeyIssued' } & NewKey) | { type: 'KeyRevoked'; id: string; at: number };

/** A revoked key is kept so that what it did still has a name. */
export interface Key extends Omit<NewKey, 'at'> {
  createdAt: number;
  revokedAt: number | null;
}

export type Keys = ReadonlyMap<string, Key>;

function evolve(state: Keys, event: KeyEvent): Keys {
  if (event.type === 'KeyIssued') {
    const { type, at, ...given } = event;
    return new Map(state).set(event.id, { ...given, createdAt: at, revokedAt: null });
  }
  const key = state.get(event.id);
  return key ? new Map(state).set(key.id, { ...key, revokedAt: event.at }) : state;
}

export const keys: Aggregate<Keys, KeyEvent> = { prefix: 'keys', initial: new Map(), evolve };
export const keysId = 'all';

/** In the order of issuing. */
export const inForce = (state: Keys): Key[] => [...state.values()].filter(({ revokedAt }) => revokedAt === null);

export const noSuchKey = (): Refused => refuse('not-found', 'key-not-found', 'There is no such key');

export const issue = (state: Keys, key: NewKey): Decision<KeyEvent> =>
  state.has(key.id) ? emit() : emit({ type: 'KeyIssued', ...key, scopes: [...new Set(key.scopes)] });

export function revoke(state: Keys, id: string, at: number): Decision<KeyEvent> {
  const key = state.get(id);
  if (!key) return noSuchKey();
  return key.revokedAt === null ? emit({ type: 'KeyRevoked', id, at }) : emit();
}
