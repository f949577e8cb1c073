import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import * as rules from '../../domain/access/users.js';
import type { Decision } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import type { App } from '../runtime/app.js';
import { type Idempotency, once } from '../runtime/idempotency.js';
import { execute } from '../runtime/streams.js';
import { ifStale, type Seen, versionOf } from '../runtime/versions.js';
import { currentUsers } from './rosters.js';
import { hashOfToken, newToken } from './secrets.js';

export const setupLinkLifeMs = 7 * dayMs;

export interface Invitation {
  user: rules.User;
  setupToken: string;
}

type Rule = (state: rules.Users) => Decision<rules.UserEvent>;

export const userVersion = ({ name, role, standing }: rules.User): string => versionOf({ name, role, standing });

/** The token follows the #, which a browser never sends, so no proxy logs it. */
export const setupUrlOf = (consoleUrl: string, { setupToken }: Invitation): string =>
  `${consoleUrl}/#setup=${setupToken}`;

export async function listUsers(app: App, actor: Actor): Promise<Result<rules.User[]>> {
  if (!may(actor, 'manage users')) return forbidden('manage users');
  return ok(rules.present(await currentUsers(app)));
}

export async function getUser(app: App, actor: Actor, id: string): Promise<Result<rules.User>> {
  if (!may(actor, 'manage users')) return forbidden('manage users');
  const user = rules.withId(await currentUsers(app), id);
  return user ? ok(user) : rules.noSuchUser();
}

async function command(app: App, actor: Actor, id: string, rule: Rule): Promise<Result<rules.User>> {
  if (!may(actor, 'manage users')) return forbidden('manage users');
  const executed = await execute(app, rules.users, rules.usersId, rule);
  if (!executed.ok) return executed;
  const user = executed.value.state.get(id);
  return user ? ok(user) : rules.noSuchUser();
}

/** `give` records the link, and says whose it is. */
async function invite(
  app: App,
  actor: Actor,
  idempotency: Idempotency | undefined,
  give: (link: rules.SetupLink, requestId: string) => Promise<Result<rules.User>>,
): Promise<Result<Invitation>> {
  if (!may(actor, 'manage users')) return forbidden('manage users');
  let setupToken: string | undefined;
  const given = await once(app, idempotency, async (requestId) => {
    setupToken = await newToken(app, requestId, idempotency);
    const link = { tokenHash: hashOfToken(setupToken), expiresAt: app.clock.now() + setupLinkLifeMs };
    const user = await give(link, requestId);
    return user.ok ? ok({ requestId, userId: user.value.id }) : user;
  });
  if (!given.ok) return given;
  const user = await getUser(app, actor, given.value.userId);
  setupToken ??= await newToken(app, given.value.requestId, idempotency);
  return user.ok ? ok({ user: user.value, setupToken }) : user;
}

export const addUser = (
  app: App,
  actor: Actor,
  { login, name = null, role }: Pick<rules.NewUser, 'login' | 'role'> & { name?: string | null },
  idempotency?: Idempotency,
): Promise<Result<Invitation>> =>
  invite(app, actor, idempotency, (link, id) =>
    command(app, actor, id, (state) => rules.add(state, { id, login, name, role, link, at: app.clock.now() })),
  );

/** For a user who has lost their link or their password. */
export const issueSetupLink = (
  app: App,
  actor: Actor,
  id: string,
  idempotency?: Idempotency,
): Promise<Result<Invitation>> =>
  invite(app, actor, idempotency, (link) => command(app, actor, id, (state) => rules.issueLink(state, id, link)));

const ifSeen =
  (seen: Seen, id: string, rule: Rule): Rule =>
  (state) => {
    const user = rules.withId(state, id);
    return (user && ifStale(seen, userVersion(user))) ?? rule(state);
  };

export const changeUser = (
  app: App,
  actor: Actor,
  id: string,
  changes: rules.UserChanges,
  seen?: Seen,
): Promise<Result<rules.User>> =>
  command(
    app,
    actor,
    id,
    ifSeen(seen, id, (state) => rules.change(state, id, changes)),
  );

export const removeUser = (app: App, actor: Actor, id: string, seen?: Seen): Promise<Result<rules.User>> =>
  command(
    app,
    actor,
    id,
    ifSeen(seen, id, (state) => rules.remove(state, id)),
  );
