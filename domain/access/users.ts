import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { refuse, type Refused } from '../kernel/result.js';
import type { UserRole } from './roles.js';

/** Lets its holder choose the user's password, once. */
export interface SetupLink {
  tokenHash: string;
  expiresAt: number;
}

export interface NewUser {
  id: string;
  login: string;
  name: string | null;
  role: UserRole;
  link: SetupLink;
  at: number;
}

export type UserEvent =
  | ({ type: 'UserAdded' } & NewUser)
  | { type: 'UserRenamed'; id: string; name: string | null }
  | { type: 'UserRoleChanged'; id: string; role: UserRole }
  | { type: 'UserDisabled'; id: string }
  | { type: 'UserEnabled'; id: string }
  | { type: 'UserRemoved'; id: string }
  | { type: 'SetupLinkIssued'; id: string; link: SetupLink }
  | { type: 'PasswordSet'; id: string; passwordHash: string };

export interface User extends Pick<NewUser, 'id' | 'login' | 'name' | 'role'> {
  /** A removed user is kept only so that what they did still has a name. */
  standing: 'enabled' | 'disabled' | 'removed';
  passwordHash: string | null;
  link: SetupLink | null;
  /** A session holds the number that it began under, so raising this ends them all. */
  era: number;
  createdAt: number;
}

export type Users = ReadonlyMap<string, User>;

function changed(user: User, event: Exclude<UserEvent, { type: 'UserAdded' }>): Partial<User> {
  const era = user.era + 1;
  switch (event.type) {
    case 'UserRenamed':
      return { name: event.name };
    case 'UserRoleChanged':
      return { role: event.role, era };
    case 'UserDisabled':
      return { standing: 'disabled', link: null, era };
    case 'UserEnabled':
      return { standing: 'enabled' };
    case 'UserRemoved':
      return { standing: 'removed', link: null, passwordHash: null, era };
    case 'SetupLinkIssued':
      return { link: event.link };
    case 'PasswordSet':
      return { passwordHash: event.passwordHash, link: null, era };
  }
}

function evolve(state: Users, event: UserEvent): Users {
  if (event.type === 'UserAdded') {
    const { type, at, ...given } = event;
    return new Map(state).set(event.id, { ...given, standing: 'enabled', passwordHash: null, era: 0, createdAt: at });
  }
  const user = state.get(event.id);
  return user ? new Map(state).set(user.id, { ...user, ...changed(user, event) }) : state;
}

/** All of them share one stream, since unique logins and the last administrator are rules about all. */
export const users: Aggregate<Users, UserEvent> = { prefix: 'users', initial: new Map(), evolve };
export const usersId = 'all';

/** In the order of adding. */
export const present = (state: Users): User[] => [...state.values()].filter(({ standing }) => standing !== 'removed');

/** A login as it is stored and compared, however it was typed. */
export const tidyLogin = (typed: string): string => typed.trim().normalize('NFKC').toLowerCase();

export const withLogin = (state: Users, typed: string): User | undefined =>
  present(state).find(({ login }) => login === tidyLogin(typed));

export const withLink = (state: Users, tokenHash: string, now: number): User | undefined =>
  present(state).find(({ link }) => link?.tokenHash === tokenHash && link.expiresAt > now);

export const withId = (state: Users, id: string): User | undefined => present(state).find((user) => user.id === id);

export const noSuchUser = (): Refused => refuse('not-found', 'user-not-found', 'There is no such user');

export const deadLink = (): Refused =>
  refuse(
    'not-found',
    'setup-link-dead',
    'This link was used, was replaced or has expired; ask an administrator for another',
  );

export function add(state: Users, user: NewUser): Decision<UserEvent> {
  if (state.has(user.id)) return emit();
  const login = tidyLogin(user.login);
  const field = 'login';
  if (!/^[\p{L}\p{N}][\p{L}\p{N}._@+-]{0,63}$/u.test(login)) {
    const message = 'A login is up to 64 letters, digits and the signs . _ @ + -, and begins with a letter or a digit';
    return refuse('invalid', 'login-invalid', message, { field });
  }
  if (withLogin(state, login)) return refuse('conflict', 'login-taken', 'Another user has this login', { field });
  return emit({ type: 'UserAdded', ...user, login });
}

const administers = ({ role, standing }: User): boolean => role === 'admin' && standing === 'enabled';

function keepingAnAdministrator(state: Users, events: UserEvent[]): Decision<UserEvent> {
  const hasOne = (all: Users): boolean => present(all).some(administers);
  return hasOne(state) && !hasOne(events.reduce(evolve, state))
    ? refuse('conflict', 'last-administrator', 'This is the last administrator; add another one first')
    : emit(...events);
}

export interface UserChanges {
  name?: string | null;
  role?: UserRole;
  disabled?: boolean;
}

export function change(state: Users, id: string, { name, role, disabled }: UserChanges): Decision<UserEvent> {
  const user = withId(state, id);
  if (!user) return noSuchUser();
  const events: UserEvent[] = [];
  if (name !== undefined && name !== user.name) events.push({ type: 'UserRenamed', id, name });
  if (role !== undefined && role !== user.role) events.push({ type: 'UserRoleChanged', id, role });
  if (disabled !== undefined && disabled !== (user.standing === 'disabled')) {
    events.push({ type: disabled ? 'UserDisabled' : 'UserEnabled', id });
  }
  return keepingAnAdministrator(state, events);
}

export function remove(state: Users, id: string): Decision<UserEvent> {
  if (!state.has(id)) return noSuchUser();
  return withId(state, id) ? keepingAnAdministrator(state, [{ type: 'UserRemoved', id }]) : emit();
}

/** It replaces any earlier link. The present password works until the link is used. */
export function issueLink(state: Users, id: string, link: SetupLink): Decision<UserEvent> {
  const user = withId(state, id);
  if (!user) return noSuchUser();
  if (user.standing === 'disabled')
    return refuse('conflict', 'user-disabled', 'This user is disabled; enable them first');
  return user.link?.tokenHash === link.tokenHash ? emit() : emit({ type: 'SetupLinkIssued', id, link });
}

const passwordLength = { min: 10, max: 256 };

export function checkPassword({ login }: User, password: string): Refused | undefined {
  const { min, max } = passwordLength;
  const { length } = Array.from(password);
  const field = 'password';
  if (length < min || length > max) {
    const message = `A password has ${min} to ${max} characters`;
    return refuse('invalid', 'password-length', message, { field, details: passwordLength });
  }
  return tidyLogin(password) === login || new Set(password).size < 4
    ? refuse('invalid', 'password-weak', 'A password must not be the login, or a few characters repeated', { field })
    : undefined;
}
