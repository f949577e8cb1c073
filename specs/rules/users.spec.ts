import assert from 'node:assert/strict';
import { issue, keys, revoke } from '../../domain/access/keys.js';
import * as rules from '../../domain/access/users.js';
import { given } from '../support/given.js';

const { users, add, change, remove, issueLink } = rules;
const link = { tokenHash: 'first', expiresAt: 100 };
const wanted = (id: string, role = 'admin') => ({ id, login: id, name: null, role, link, at: 1 }) as rules.NewUser;
const added = (id: string, role?: string): rules.UserEvent => ({ type: 'UserAdded', ...wanted(id, role) });
const [anna, boris] = [added('anna'), added('boris')];
const passwordSet = { type: 'PasswordSet', id: 'anna', passwordHash: 'hash' } as const;

describe('a user', () => {
  it('is added once, however often the request is repeated', () =>
    given(users, anna).when(add, wanted('anna')).emits());
  it('has a login of their own, in any case', () =>
    given(users, anna)
      .when(add, { ...wanted('other'), login: ' ANNA ' })
      .refuses('login-taken'));
  for (const login of ['', 'two words', '-flag', 'a'.repeat(65), 'an\u200bna'])
    it(`cannot have the login ${JSON.stringify(login.slice(0, 12))}`, () =>
      given(users)
        .when(add, { ...wanted('a'), login })
        .refuses('login-invalid'));
  it('may take the login of one who was removed', () =>
    given(users, anna, { type: 'UserRemoved', id: 'anna' })
      .when(add, { ...wanted('other'), login: 'anna' })
      .leadsTo('UserAdded'));
  it('is not changed by being told what they are', () =>
    given(users, anna).when(change, 'anna', { name: null, role: 'admin', disabled: false }).emits());
  it('gets no link while disabled', () =>
    given(users, anna, { type: 'UserDisabled', id: 'anna' }).when(issueLink, 'anna', link).refuses('user-disabled'));
});

describe('the last administrator', () => {
  const alone = given(users, anna, added('vera', 'editor'), boris, { type: 'UserDisabled', id: 'boris' });
  it('is not removed', () => alone.when(remove, 'anna').refuses('last-administrator'));
  it('is not demoted', () => alone.when(change, 'anna', { role: 'editor' }).refuses('last-administrator'));
  it('is not disabled', () => alone.when(change, 'anna', { disabled: true }).refuses('last-administrator'));
  it('may go once there is another', () => given(users, anna, boris).when(remove, 'anna').leadsTo('UserRemoved'));
  it('is not needed for removing an editor', () =>
    given(users, added('vera', 'editor')).when(remove, 'vera').leadsTo('UserRemoved'));
});

describe('a set-up link', () => {
  const opens = (now: number, ...history: rules.UserEvent[]) =>
    rules.withLink(given(users, anna, ...history).state, 'first', now) !== undefined;
  it('works until it expires', () => assert.deepEqual([opens(99), opens(100)], [true, false]));
  it('works once', () => assert.equal(opens(1, passwordSet), false));
  it('gives way to a newer one', () =>
    assert.equal(opens(1, { type: 'SetupLinkIssued', id: 'anna', link: { ...link, tokenHash: 'second' } }), false));
  it('does not come back with a user who was disabled', () =>
    assert.equal(opens(1, { type: 'UserDisabled', id: 'anna' }, { type: 'UserEnabled', id: 'anna' }), false));
});

describe('a key', () => {
  const key = { id: 'k', name: 'CRM', scopes: ['read' as const], tokenHash: 'hash', at: 1 };
  const issued = { type: 'KeyIssued', ...key } as const;
  it('is issued once', () => given(keys, issued).when(issue, key).emits());
  it('is revoked once', () => given(keys, issued, { type: 'KeyRevoked', id: 'k', at: 2 }).when(revoke, 'k', 3).emits());
});
