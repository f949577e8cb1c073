import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { lapse } from '../../domain/broadcasts/approval.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { noSuchSubscriber, suspend } from '../../domain/people/subscriber-rules.js';
import { living } from '../../domain/people/subscriber.js';
import { subscriberRow } from '../../projections/people/subscriber-projection.js';
import { record } from '../broadcasts/decide.js';
import { overseeLeaders, waitingBroadcasts } from '../broadcasts/overseer.js';
import { appointLeader } from '../people/commands.js';
import { changePerson } from '../people/person-stream.js';
import { moveTeam } from '../people/teams.js';
import type { App } from '../runtime/app.js';
import { leaderView, type LeaderView } from './queries.js';

type Answer = Promise<Result<LeaderView>>;

export async function appoint(app: App, actor: Actor, id: string): Answer {
  const appointed = await appointLeader(app, actor, id);
  if (!appointed.ok) return appointed;
  await app.readModels.catchUp();
  return ok(await leaderView(app, appointed.value));
}

/** Their broadcasts are held, or let go, by the time that it answers. After a crash, the overseer finishes that. */
export async function setSuspended(app: App, actor: Actor, id: string, suspended: boolean): Answer {
  if (!may(actor, 'suspend a leader')) return forbidden('suspend a leader');
  const changed = await changePerson(app, id, (state) => suspend(state, suspended, app.clock.now()));
  if (!changed.ok) return changed;
  const leader = living(changed.value.state);
  if (!leader) return noSuchSubscriber();
  await overseeLeaders(app, changed.value.id);
  return ok(await leaderView(app, subscriberRow(changed.value.id, leader)));
}

/**
 * The new leader's broadcasts were approved for a smaller audience, so they are held before anyone moves. Once the
 * team has moved they are put to the administrators again, with the audience's new size.
 */
export function moveTeamUnderOversight(
  app: App,
  actor: Actor,
  from: string,
  to: string | null,
): ReturnType<typeof moveTeam> {
  return moveTeam(app, actor, from, to, async (leaderId) => {
    for await (const id of waitingBroadcasts(app, leaderId)) await record(app, id, lapse);
  });
}
