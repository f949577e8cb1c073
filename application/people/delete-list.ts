import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { freeName, list, noSuchList } from '../../domain/people/list.js';
import { findAll } from '../../projections/kernel/page.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { beginAct } from '../access/acts.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { ifStale, type Seen } from '../runtime/versions.js';
import { listVersion, takeOff } from './list-commands.js';
import { findList } from './list-names.js';

/**
 * Takes everyone off a list, and then frees its names. The list goes last, so a request that was cut short can be
 * repeated, and a later list of that name inherits no members. Whoever left it themselves stays marked so.
 */
export async function deleteList(
  app: App,
  actor: Actor,
  name: string,
  seen?: Seen,
): Promise<Result<{ removed: number }>> {
  if (!may(actor, 'change lists')) return forbidden('change lists');
  const found = await findList(app, name);
  if (!found) return noSuchList();
  // No one decision covers all the members, so the version is checked before the first of them.
  const stale = ifStale(seen, listVersion(found));
  if (stale) return stale;

  const { key, titles } = found;
  const emptying = await beginAct(app, actor, 'list.emptied', key);
  let removed = 0;
  await app.readModels.catchUp();
  const members = { where: [{ field: 'lists', eq: key }], orderBy: 'joinKey' } as const;
  for await (const rows of findAll(app.documents, subscribers, members)) {
    const results = await Promise.all(rows.map(({ id }) => takeOff(emptying, id, key)));
    // The only refusal is of someone who has just been erased, and so is on no list.
    removed += results.filter((result) => result.ok).length;
    // This keeps the read models from falling behind, and lets other requests in.
    await app.readModels.catchUp();
  }
  for (const each of [...titles.filter((title) => title !== key), key])
    await execute(app, list, each, (state) => freeName(state, each, key, app.clock.now()));
  return ok({ removed });
}
