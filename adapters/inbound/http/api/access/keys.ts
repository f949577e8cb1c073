import { z } from 'zod';
import { issueKey, type KeyView, listKeys, revokeKey } from '../../../../../application/access/keys.js';
import { keyScopes } from '../../../../../domain/access/roles.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import {
  formatOptionalTime,
  formatTime,
  identifier,
  pageOf,
  pageQuery,
  showing,
  timeAnswer,
} from '../../frame/schemas.js';
import { showRoster } from './roster.js';

const scopes = z.array(z.enum(keyScopes));
const right = 'manage keys';

const answer = z.object({
  id: z.string(),
  name: z.string(),
  scopes,
  createdAt: timeAnswer,
  lastUsedAt: timeAnswer.nullable().describe('To the minute. A restore forgets it'),
  revokedAt: timeAnswer.nullable(),
});

const show = (key: KeyView): z.output<typeof answer> => ({
  id: key.id,
  name: key.name,
  scopes: key.scopes,
  createdAt: formatTime(key.createdAt),
  lastUsedAt: formatOptionalTime(key.lastUsedAt),
  revokedAt: formatOptionalTime(key.revokedAt),
});

export const keyRoutes = (): Route[] => [
  route({
    method: 'POST',
    path: '/keys',
    summary: 'Issue a key for a program',
    right,
    body: z.strictObject({ name: z.string().trim().min(1).max(100), scopes: scopes.min(1) }),
    idempotent: true,
    status: 201,
    answer: answer.extend({ token: z.string().describe('The bearer token. It is not shown again') }),
    async handle({ app, actor, body, idempotency }) {
      const key = await issueKey(app, actor, body, idempotency);
      return key.ok ? ok({ ...show(key.value), token: key.value.token }) : key;
    },
  }),
  route({
    method: 'GET',
    path: '/keys',
    summary: 'List the keys that are not revoked, oldest first',
    right,
    query: pageQuery,
    answer: pageOf(answer),
    handle: async ({ app, actor, query }) => showRoster(await listKeys(app, actor), query, show),
  }),
  route({
    method: 'DELETE',
    path: '/keys/{id}',
    summary: 'Revoke a key, at once and for good',
    right,
    params: z.object({ id: identifier }),
    answer,
    handle: async ({ app, actor, params: { id } }) => showing(show)(await revokeKey(app, actor, id)),
  }),
];
