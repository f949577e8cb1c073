import { z } from 'zod';
import {
  addUser,
  changeUser,
  getUser,
  type Invitation,
  issueSetupLink,
  listUsers,
  removeUser,
  setupUrlOf,
  userVersion,
} from '../../../../../application/access/users.js';
import { userRoles } from '../../../../../domain/access/roles.js';
import type { User } from '../../../../../domain/access/users.js';
import { type Call, route, type Route } from '../../frame/route.js';
import {
  formatOptionalTime,
  formatTime,
  identifier,
  pageOf,
  pageQuery,
  showing,
  timeAnswer,
  versionAnswer,
} from '../../frame/schemas.js';
import { showRoster } from './roster.js';

const role = z.enum(userRoles);
const name = z
  .string()
  .trim()
  .max(100)
  .transform((text) => text || null)
  .nullable();
const params = z.object({ id: identifier });
const right = 'manage users';

const answer = z.object({
  id: z.string(),
  version: versionAnswer,
  login: z.string(),
  name: z.string().nullable(),
  role,
  disabled: z.boolean(),
  hasPassword: z.boolean(),
  setupExpiresAt: timeAnswer.nullable().describe('Of a set-up link that has not been used'),
  createdAt: timeAnswer,
});

const invitationAnswer = answer.extend({
  setupUrl: z.string().describe('Where they choose a password. It works once, for 7 days, and is not shown again'),
});

const show = (user: User): z.output<typeof answer> => ({
  id: user.id,
  version: userVersion(user),
  login: user.login,
  name: user.name,
  role: user.role,
  disabled: user.standing !== 'enabled',
  hasPassword: user.passwordHash !== null,
  setupExpiresAt: formatOptionalTime(user.link?.expiresAt ?? null),
  createdAt: formatTime(user.createdAt),
});

const shown = showing(show);

/** A browser says where the console is. For a program, it is at the public address, or else the one that was called. */
const invitationFor =
  ({ app, header }: Call) =>
  (invitation: Invitation): z.output<typeof invitationAnswer> => ({
    ...show(invitation.user),
    setupUrl: setupUrlOf(header('Origin') ?? app.publicUrl ?? `http://${header('Host') ?? 'localhost'}`, invitation),
  });

export const userRoutes = (): Route[] => [
  route({
    method: 'POST',
    path: '/users',
    summary: 'Add a user of the console',
    right,
    body: z.strictObject({ login: z.string(), name: name.optional(), role }),
    idempotent: true,
    status: 201,
    answer: invitationAnswer,
    handle: async (call) =>
      showing(invitationFor(call))(await addUser(call.app, call.actor, call.body, call.idempotency)),
  }),
  route({
    method: 'GET',
    path: '/users',
    summary: 'List the users, oldest first',
    right,
    query: pageQuery,
    answer: pageOf(answer),
    handle: async ({ app, actor, query }) => showRoster(await listUsers(app, actor), query, show),
  }),
  route({
    method: 'GET',
    path: '/users/{id}',
    summary: 'Read a user',
    right,
    params,
    answer,
    handle: async ({ app, actor, params: { id } }) => shown(await getUser(app, actor, id)),
  }),
  route({
    method: 'PATCH',
    path: '/users/{id}',
    summary: 'Change a user. A new role, or disabling them, ends their sessions',
    right,
    params,
    body: z.strictObject({ name: name.optional(), role: role.optional(), disabled: z.boolean().optional() }),
    conditional: true,
    answer,
    handle: async ({ app, actor, params: { id }, body, seen }) => shown(await changeUser(app, actor, id, body, seen)),
  }),
  route({
    method: 'DELETE',
    path: '/users/{id}',
    summary: 'Remove a user. What they did keeps their name',
    right,
    params,
    conditional: true,
    answer,
    handle: async ({ app, actor, params: { id }, seen }) => shown(await removeUser(app, actor, id, seen)),
  }),
  route({
    method: 'POST',
    path: '/users/{id}/setup-link',
    summary: 'Give a user a new link for choosing a password, in place of any earlier one',
    right,
    params,
    idempotent: true,
    answer: invitationAnswer,
    handle: async (call) =>
      showing(invitationFor(call))(await issueSetupLink(call.app, call.actor, call.params.id, call.idempotency)),
  }),
];
