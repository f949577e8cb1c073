import type { Actor } from '../../domain/access/actor.js';
import { inForce, issue, type Key, keys, keysId, type NewKey, noSuchKey, revoke } from '../../domain/access/keys.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { asError } from '../ports/observability.js';
import type { App } from '../runtime/app.js';
import { type Idempotency, once } from '../runtime/idempotency.js';
import { execute } from '../runtime/streams.js';
import { currentKeys } from './rosters.js';
import { hashOfToken, newToken } from './secrets.js';

export interface KeyView extends Key {
  /** To the minute. It is working state, which no backup holds. */
  lastUsedAt: number | null;
}

/** It tells a key from the other bearer tokens, and lets a scanner find one that has leaked. */
const tokenPrefix = 'vk_';
const useNotedEveryMs = 60_000;
const useKeptMs = 10 * 365 * dayMs;

const lastUseOf = (id: string): string => `key-use:${id}`;

async function viewOf({ workingState }: App, key: Key): Promise<KeyView> {
  const used = await workingState.get(lastUseOf(key.id));
  return { ...key, lastUsedAt: (used?.value as number | undefined) ?? null };
}

async function readKey(app: App, id: string): Promise<Result<KeyView>> {
  const key = (await currentKeys(app)).get(id);
  return key ? ok(await viewOf(app, key)) : noSuchKey();
}

/** Those that are not revoked. */
export async function listKeys(app: App, actor: Actor): Promise<Result<KeyView[]>> {
  if (!may(actor, 'manage keys')) return forbidden('manage keys');
  return ok(await Promise.all(inForce(await currentKeys(app)).map((key) => viewOf(app, key))));
}

export async function issueKey(
  app: App,
  actor: Actor,
  wanted: Pick<NewKey, 'name' | 'scopes'>,
  idempotency?: Idempotency,
): Promise<Result<KeyView & { token: string }>> {
  if (!may(actor, 'manage keys')) return forbidden('manage keys');
  const tokenFor = async (id: string): Promise<string> => tokenPrefix + (await newToken(app, id, idempotency));
  let token: string | undefined;
  const issued = await once(app, idempotency, async (id) => {
    token = await tokenFor(id);
    const key = { ...wanted, id, tokenHash: hashOfToken(token), at: app.clock.now() };
    const executed = await execute(app, keys, keysId, (state) => issue(state, key));
    return executed.ok ? ok(id) : executed;
  });
  if (!issued.ok) return issued;
  const key = await readKey(app, issued.value);
  return key.ok ? ok({ ...key.value, token: token ?? (await tokenFor(issued.value)) }) : key;
}

export async function revokeKey(app: App, actor: Actor, id: string): Promise<Result<KeyView>> {
  if (!may(actor, 'manage keys')) return forbidden('manage keys');
  const executed = await execute(app, keys, keysId, (state) => revoke(state, id, app.clock.now()));
  return executed.ok ? readKey(app, id) : executed;
}

/** Gives the key that a token opens. It notes each key's use once a minute at most, and no request waits for that. */
export function keyFinder(app: App): (token: string) => Promise<Actor | undefined> {
  const notedAt = new Map<string, number>();

  async function noteUse(id: string): Promise<void> {
    const known = await app.workingState.get(lastUseOf(id));
    // Losing the race means that another process has just noted it.
    await app.workingState.put(lastUseOf(id), app.clock.now(), known?.version, useKeptMs);
  }

  return async (token) => {
    if (!token.startsWith(tokenPrefix)) return undefined;
    const hash = hashOfToken(token);
    const key = inForce(await currentKeys(app)).find(({ tokenHash }) => tokenHash === hash);
    if (!key) return undefined;
    const now = app.clock.elapsed();
    if (now - (notedAt.get(key.id) ?? -Infinity) >= useNotedEveryMs) {
      notedAt.set(key.id, now);
      noteUse(key.id).catch((error: unknown) =>
        app.logger.warn({ error: asError(error) }, "a key's use was not noted"),
      );
    }
    return { kind: 'key', id: key.id, scopes: key.scopes };
  };
}
