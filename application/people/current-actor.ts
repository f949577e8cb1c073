import type { Actor } from '../../domain/access/actor.js';
import type { CurrentActor } from '../../domain/access/grounds.js';
import { living, subscriber } from '../../domain/people/subscriber.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';

/** From the log, so that someone who was demoted or erased a moment ago is no leader. */
export async function asTheyAreNow(app: App, actor: Actor): Promise<CurrentActor> {
  if (actor.kind !== 'person' || actor.id === '') return actor;
  return { ...actor, leader: living((await load(app, subscriber, actor.id)).state)?.role === 'leader' };
}
