import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { emit } from '../../domain/kernel/aggregate.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { changeLeader } from '../../domain/people/subscriber-rules.js';
import { living } from '../../domain/people/subscriber.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { findAll, hasAny } from '../../projections/kernel/page.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { beginAct } from '../access/acts.js';
import type { App } from '../runtime/app.js';
import { changePerson, loadPerson } from './person-stream.js';

const peopleAtOnce = 250;

const teamOf = (id: string): { where: Filter; orderBy: 'joinKey' } => ({
  where: [{ field: 'leaders', eq: id }],
  orderBy: 'joinKey',
});

/**
 * Puts everyone in one structure into another leader's, or into none. `from` may be any id that people name as their
 * leader, an erased person's too. Safe to repeat, which also finishes a move that was interrupted. `aroundMove`
 * is called before and after, if the new leader gains anyone.
 */
export async function moveTeam(
  app: App,
  actor: Actor,
  from: string,
  to: string | null,
  aroundMove: (leaderId: string) => Promise<void> = () => Promise.resolve(),
): Promise<Result<{ moved: number }>> {
  if (!may(actor, 'move a team')) return forbidden('move a team');
  const leader = to === null ? undefined : await loadPerson(app, to);
  if (leader && living(leader.state)?.role !== 'leader') {
    return refuse('invalid', 'not-a-leader', 'to must be the id of a leader', { field: 'to' });
  }
  if (leader?.id === from) return ok({ moved: 0 });
  const moving = await beginAct(app, actor, 'subscriber.team-moved', from);
  await app.readModels.catchUp();
  const gaining = (await hasAny(app.documents, subscribers, teamOf(from))) ? leader : undefined;
  if (gaining) await aroundMove(gaining.id);
  const moved = await reassignTeam(moving, from, leader?.id ?? null);
  if (gaining) await aroundMove(gaining.id);
  return ok({ moved });
}

/** Gives how many people it changed. */
export async function reassignTeam(app: App, from: string, to: string | null): Promise<number> {
  await app.readModels.catchUp();
  const moved = new Set<string>();
  const move = (id: string): Promise<unknown> =>
    changePerson(app, id, (state) => {
      // The new leader may come from this very team, and nobody leads themselves.
      const events = changeLeader(state, from, id === to ? null : to, app.clock.now());
      if (events.length > 0) moved.add(id);
      return emit(...events);
    });
  for await (const rows of findAll(app.documents, subscribers, teamOf(from), peopleAtOnce)) {
    await Promise.all(rows.map(({ id }) => move(id)));
    await app.clock.sleep(0);
  }
  return moved.size;
}
