import { type Actor, personIdOf } from '../../domain/access/actor.js';
import { refuse, type Refused } from '../../domain/kernel/result.js';
import { living, subscriber } from '../../domain/people/subscriber.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';

export const isSuspended = async (app: App, id: string | null): Promise<boolean> =>
  Boolean(id && living((await load(app, subscriber, id)).state)?.suspended);

/** Turns away a suspended leader. Ask it before anything that would put their words in front of readers. */
export async function ifSuspended(app: App, actor: Actor): Promise<Refused | undefined> {
  if (!(await isSuspended(app, personIdOf(actor)))) return undefined;
  return refuse('conflict', 'leader-suspended', 'An administrator has suspended your sending');
}
