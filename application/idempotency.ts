import { abandon, claim, complete, request } from '../domain/idempotency.js';
import { ok, type Result } from '../domain/result.js';
import type { App } from './app.js';
import { execute } from './streams.js';

export interface Idempotency {
  /** The route: one key may be used on several. */
  scope: string;
  key: string;
  /** The request in a canonical form, or a digest of it. Only its keyed hash is stored. */
  body: string;
}

/**
 * Gives every repeat of a request the first result. Concurrent repeats, and one after a crash, run `create` again with
 * the same id, so it must be safe to repeat. Its value is stored: ids and counts only, nothing personal.
 */
export async function once<Value>(
  app: App,
  idempotency: Idempotency | undefined,
  create: (id: string) => Promise<Result<Value>>,
): Promise<Result<Value>> {
  const freshId = app.random.uuid();
  if (!idempotency) return create(freshId);

  const { sign } = await app.installation();
  const stream = sign('request', `${idempotency.scope}\n${idempotency.key}`);
  const fingerprint = sign('request-body', idempotency.body);
  const claimed = await execute(app, request, stream, (state) => claim(state, fingerprint, freshId));
  if (!claimed.ok) return claimed;
  const { resourceId = freshId, completed } = claimed.value.state ?? {};
  if (completed) return ok(completed.result as Value);

  const created = await create(resourceId);
  const closed = await execute(app, request, stream, (state) =>
    created.ok ? complete(state, created.value) : abandon(state),
  );
  const first = closed.ok ? closed.value.state?.completed : undefined;
  return first ? ok(first.result as Value) : created;
}
