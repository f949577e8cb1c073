import { type Actor, personIdOf } from '../../domain/access/actor.js';
import { refuse, type Refused } from '../../domain/kernel/result.js';
import { living, subscriber } from '../../domain/people/subscriber.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';

/** Turns away a suspended leader. Ask it before anything that would put their words in front of their team. */
export async function ifSuspended(app: App, actor: Actor): Promise<Refused | undefined> {
  const id = personIdOf(actor);
  if (!id || !living((await load(app, subscriber, id)).state)?.suspended) return undefined;
  return refuse('conflict', 'leader-suspended', 'An administrator has suspended your sending');
}
