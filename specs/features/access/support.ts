import assert from 'node:assert/strict';
import { hashPassword } from '../../../application/access/passwords.js';
import type { App } from '../../../application/runtime/app.js';
import { execute } from '../../../application/runtime/streams.js';
import { users, usersId } from '../../../domain/access/users.js';
import { emit } from '../../../domain/kernel/aggregate.js';
import type { apiAt } from '../../support/api.js';

type Service = { app: App; url: string } & ReturnType<typeof apiAt>;

export const password = 'correct horse battery';

/** Calls the API with only these headers, so never as the operator. */
export function callerAt(url: string, credentials: Record<string, string> = {}) {
  async function call(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { 'content-type': 'application/json', 'x-requested-with': 'vestnik', ...credentials, ...headers },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    const cookie = response.headers.get('set-cookie')?.split(';')[0] ?? '';
    const json = response.headers.get('content-type')?.includes('json');
    return { status: response.status, text, body: json ? JSON.parse(text) : text, cookie };
  }
  return Object.assign(call, { credentials });
}

export async function signIn({ url }: Pick<Service, 'url'>, login: string, typed = password) {
  const { status, cookie } = await callerAt(url)('POST', '/session', { login, password: typed });
  assert.equal(status, 200);
  return callerAt(url, { cookie });
}

/** Their password has a cheap hash, since a real one takes a quarter of a second. */
export async function addColleague(service: Service, login: string, role: string, name?: string) {
  const { id } = await service.ok('POST', '/users', { login, role, name });
  const passwordHash = await hashPassword(service.app, password, { N: 16, r: 8, p: 1 });
  await execute(service.app, users, usersId, () => emit({ type: 'PasswordSet' as const, id, passwordHash }));
  return { id, login, call: await signIn(service, login) };
}

export async function addKey(service: Service, scopes: string[], name = scopes.join()) {
  const { id, token } = await service.ok('POST', '/keys', { name, scopes });
  return { id, token, call: callerAt(service.url, { authorization: `Bearer ${token}` }) };
}
