import { abandon, claim, complete, request } from '../../domain/kernel/idempotency.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { App } from './app.js';
import { execute } from './streams.js';

export interface Idempotency {
  /** The route: one key may be used on several. */
  scope: string;
  key: string;
  /** The request in a canonical form, or a digest of it. Only its keyed hash is stored. */
  body: string;
}

/** A UUID of version 7. Things made together then lie together in every index, so a commit rewrites few pages. */
function timeOrderedId({ clock, random }: App): string {
  const time = Math.floor(clock.now()).toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${random.uuid().slice(-21)}`;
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
  const freshId = timeOrderedId(app);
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

/**
 * `once` for a resource, of which only the id is stored. Only a repeat calls `read`: a first request could fail there,
 * and report as lost something that was made.
 */
export async function createOnce<Resource extends { id: string }>(
  app: App,
  idempotency: Idempotency | undefined,
  create: (id: string) => Promise<Result<Resource>>,
  read: (id: string) => Promise<Result<Resource>>,
): Promise<Result<Resource>> {
  const made: { resource?: Resource } = {};
  const first = await once(app, idempotency, async (id) => {
    const created = await create(id);
    if (!created.ok) return created;
    made.resource = created.value;
    return ok(created.value.id);
  });
  if (!first.ok) return first;
  return made.resource?.id === first.value ? ok(made.resource) : read(first.value);
}
