import { createHmac } from 'node:crypto';
import { type Actor, actorFor, operator } from '../../domain/access/actor.js';
import type { User } from '../../domain/access/users.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import { actingAs, type App } from '../runtime/app.js';
import { noteAct } from './acts.js';
import { currentUsers } from './rosters.js';

export const sessionLifeMs = 7 * dayMs;

/** `true` is the operator's, as format 1 stored it. */
type Stored = true | Pick<User, 'id' | 'era'>;

/** Hashed, so that the store cannot be read for sessions; with the API token, so that changing it ends them all. */
const keyOf = (apiToken: string, session: string): string =>
  `session:${createHmac('sha256', apiToken).update(session).digest('base64url')}`;

/** Without a user, it is the operator who has shown the API token. */
export async function signIn(app: App, apiToken: string, user?: User): Promise<{ session: string; actor: Actor }> {
  const actor = user ? actorFor(user) : operator;
  await noteSession(app, actor, 'session.signed-in');
  const session = app.random.token(32);
  const stored: Stored = user ? { id: user.id, era: user.era } : true;
  await app.workingState.put(keyOf(apiToken, session), stored, undefined, sessionLifeMs);
  return { session, actor };
}

/** Who is signed in, with the role that they have at this moment. */
export async function holderOfSession(app: App, apiToken: string, session: string): Promise<Actor | undefined> {
  const stored = (await app.workingState.get(keyOf(apiToken, session)))?.value as Stored | undefined;
  if (stored === undefined) return undefined;
  if (stored === true) return operator;
  const user = (await currentUsers(app)).get(stored.id);
  return user?.standing === 'enabled' && user.era === stored.era ? actorFor(user) : undefined;
}

export async function signOut(app: App, apiToken: string, session: string): Promise<void> {
  const actor = await holderOfSession(app, apiToken, session);
  await app.workingState.delete(keyOf(apiToken, session));
  if (actor) await noteSession(app, actor, 'session.signed-out');
}

/** The operator must get in while the log is down or full, since the console is where they find out. */
async function noteSession(app: App, actor: Actor, action: 'session.signed-in' | 'session.signed-out'): Promise<void> {
  try {
    await noteAct(actingAs(app, actor), action, 'console');
  } catch (error) {
    if (!(error instanceof StoreUnavailable) || actor.kind !== 'operator') throw error;
    app.logger.warn({ action, error }, 'not noted in the audit trail');
  }
}
