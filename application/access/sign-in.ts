import { type Actor, actorFor } from '../../domain/access/actor.js';
import {
  checkPassword,
  deadLink,
  noSuchUser,
  tidyLogin,
  type User,
  type Users,
  users,
  usersId,
  withLink,
  withLogin,
} from '../../domain/access/users.js';
import { emit } from '../../domain/kernel/aggregate.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { admit, type Allowance, giveBack } from '../runtime/allowance.js';
import { actingAs, type App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { noteAct } from './acts.js';
import { hashPassword, isPassword } from './passwords.js';
import { currentUsers } from './rosters.js';
import { hashOfToken } from './secrets.js';

export interface Guess {
  login: string;
  password: string;
  /** The address that it came from. */
  client: string;
}

const windowMs = 10 * 60_000;

/** Narrowest first, so that one address alone cannot use up what a login allows, and lock its owner out. */
const allowancesFor = ({ login, client }: Guess): [Allowance, string][] => [
  [{ name: 'guess', requests: 5, windowMs }, `${client} ${tidyLogin(login)}`],
  [{ name: 'guesser', requests: 30, windowMs }, client],
  [{ name: 'guessed', requests: 50, windowMs }, tidyLogin(login)],
];

const wrongPassword = (): Refused => refuse('forbidden', 'wrong-password', 'The login or the password is wrong');

/** A try is counted before it is checked, so that many at once cannot slip past the limit. */
export async function checkGuess(app: App, guess: Guess): Promise<Result<User>> {
  const allowances = allowancesFor(guess);
  for (const [allowance, who] of allowances) {
    if (!(await admit(app, allowance, who))) {
      return refuse('limited', 'too-many-guesses', 'Too many wrong passwords; try again in up to 10 min');
    }
  }
  const user = withLogin(await currentUsers(app), guess.login);
  if ((await isPassword(guess.password, user?.passwordHash)) && user?.standing === 'enabled') {
    for (const [allowance, who] of allowances) await giveBack(app, allowance, who);
    return ok(user);
  }
  // An unknown login is not noted: it is often a password typed in the wrong place.
  if (user) await noteAct(app, 'user.sign-in-failed', user.id);
  return wrongPassword();
}

/** Whose password the link would set. It does not use the link up. */
export async function userOfLink(app: App, token: string): Promise<Result<User>> {
  const user = withLink(await currentUsers(app), hashOfToken(token), app.clock.now());
  return user ? ok(user) : deadLink();
}

/** Hashing takes a while, so `objection` is asked at the moment of the change. */
async function setPassword(
  app: App,
  user: User,
  password: string,
  objection: (state: Users) => Refused | undefined,
): Promise<Result<User>> {
  const unfit = checkPassword(user, password);
  if (unfit) return unfit;
  const event = { type: 'PasswordSet', id: user.id, passwordHash: await hashPassword(app, password) } as const;
  const executed = await execute(
    actingAs(app, actorFor(user)),
    users,
    usersId,
    (state) => objection(state) ?? emit(event),
  );
  if (!executed.ok) return executed;
  const changed = executed.value.state.get(user.id);
  return changed ? ok(changed) : noSuchUser();
}

export async function choosePassword(app: App, token: string, password: string): Promise<Result<User>> {
  const user = await userOfLink(app, token);
  if (!user.ok) return user;
  return setPassword(app, user.value, password, (state) =>
    withLink(state, hashOfToken(token), app.clock.now()) ? undefined : deadLink(),
  );
}

/** It takes the present password, so that a browser left open does not give the account away. */
export async function changePassword(
  app: App,
  actor: Actor,
  { current, password, client }: { current: string; password: string; client: string },
): Promise<Result<User>> {
  const own = actor.kind === 'user' ? (await currentUsers(app)).get(actor.id) : undefined;
  if (!own) return refuse('conflict', 'not-a-user', 'Only a user has a password');
  const checked = await checkGuess(app, { login: own.login, password: current, client });
  if (!checked.ok) return { ok: false, refusal: { ...checked.refusal, field: 'current' } };
  return setPassword(app, own, password, (state) => (state.get(own.id)?.era === own.era ? undefined : wrongPassword()));
}
