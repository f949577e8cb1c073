import { z } from 'zod';
import { getList, listLists, type ListView } from '../../../../../application/audiences/lists.js';
import { ifListInUse } from '../../../../../application/broadcasts/list-in-use.js';
import { deleteList } from '../../../../../application/people/delete-list.js';
import {
  addMembers,
  changeList,
  createList,
  listVersion,
  removeMember,
} from '../../../../../application/people/list-commands.js';
import { findList } from '../../../../../application/people/list-names.js';
import { listSubscribers } from '../../../../../application/people/queries.js';
import type { App } from '../../../../../application/runtime/app.js';
import { once } from '../../../../../application/runtime/idempotency.js';
import { ifListInSequence } from '../../../../../application/sequences/list-in-use.js';
import type { Actor } from '../../../../../domain/access/actor.js';
import { ok, type Result } from '../../../../../domain/kernel/result.js';
import { noSuchList } from '../../../../../domain/people/list.js';
import { route, type Route } from '../../frame/route.js';
import {
  formatTime,
  identifier,
  maxPageSize,
  pageOf,
  pageQuery,
  timeAnswer,
  versionAnswer,
} from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { count } from '../kernel/schemas.js';
import { showSubscriber, subscriberAnswer } from './schemas.js';

const name = identifier.describe("The list's key, or any title that it has had");
const params = z.object({ name });

const settings = z.strictObject({
  title: identifier.optional().describe('What people see. It becomes one more name of the list'),
  public: z.boolean().optional().describe('Anyone may sign up through its form'),
});

const listAnswer = z.object({
  key: z.string().describe('Permanent'),
  version: versionAnswer,
  title: z.string(),
  public: z.boolean(),
  signupUrl: z.string().nullable().describe('Null unless the list is public and VESTNIK_PUBLIC_URL is set'),
  members: count.describe('Without the deleted'),
  reachable: z.object({ telegram: count, email: count }).describe('Those whom marketing would reach'),
  createdAt: timeAnswer,
});
type ListAnswer = z.output<typeof listAnswer>;

export function listRoutes({ publicUrl }: { publicUrl?: string }): Route[] {
  const show = ({ id, createdAt, ...list }: ListView): ListAnswer => ({
    key: id,
    version: listVersion(list),
    ...list,
    signupUrl: list.public && publicUrl ? `${publicUrl}/signup/${encodeURIComponent(id)}` : null,
    createdAt: formatTime(createdAt),
  });

  async function read(app: App, actor: Actor, named: Result<string>): Promise<Result<ListAnswer>> {
    const found = named.ok ? await getList(app, actor, named.value) : named;
    return found.ok ? ok(show(found.value)) : found;
  }

  return [
    route({
      method: 'POST',
      path: '/lists',
      summary: 'Create a list',
      right: 'change lists',
      body: settings.extend({ name: identifier.describe('Its permanent key, and its title unless one is given') }),
      idempotent: true,
      status: 201,
      answer: listAnswer,
      handle: async ({ app, actor, body, idempotency }) =>
        read(app, actor, await once(app, idempotency, () => createList(app, actor, body))),
    }),
    route({
      method: 'GET',
      path: '/lists',
      summary: 'List the lists, with their counts',
      right: 'read lists',
      query: pageQuery,
      answer: pageOf(listAnswer),
      handle: async ({ app, actor, query }) => shownPage(await listLists(app, actor, query), show),
    }),
    route({
      method: 'GET',
      path: '/lists/{name}',
      summary: 'Read a list, with its counts',
      right: 'read lists',
      params,
      answer: listAnswer,
      handle: ({ app, actor, params }) => read(app, actor, ok(params.name)),
    }),
    route({
      method: 'PATCH',
      path: '/lists/{name}',
      summary: 'Rename a list, or open or close its sign-up form',
      right: 'change lists',
      params,
      body: settings,
      answer: listAnswer,
      conditional: true,
      handle: async ({ app, actor, params, body, seen }) =>
        read(app, actor, await changeList(app, actor, params.name, body, seen)),
    }),
    route({
      method: 'DELETE',
      path: '/lists/{name}',
      summary: 'Take everyone off a list, and delete it. The people stay',
      right: 'change lists',
      params,
      conditional: true,
      answer: z.object({ removed: count.describe('Those who were taken off it') }),
      handle: async ({ app, actor, params, seen }) =>
        (await ifListInUse(app, params.name)) ??
        (await ifListInSequence(app, params.name)) ??
        deleteList(app, actor, params.name, seen),
    }),
    route({
      method: 'GET',
      path: '/lists/{name}/members',
      summary: "List a list's members in order of joining Vestnik",
      right: 'list subscribers',
      params,
      query: pageQuery,
      answer: pageOf(subscriberAnswer),
      async handle({ app, actor, params, query }) {
        if (!(await findList(app, params.name))) return noSuchList();
        const found = await listSubscribers(app, actor, { ...query, list: params.name });
        return shownPage(found, showSubscriber);
      },
    }),
    route({
      method: 'POST',
      path: '/lists/{name}/members',
      summary: 'Add subscribers to a list, which is created if it is unknown',
      right: 'change lists',
      params,
      body: z.strictObject({
        subscriberIds: z.array(identifier).min(1, 'expected at least one id').max(maxPageSize),
        reconsent: z.boolean().optional().describe('They agreed again, so it puts back those who left the list'),
      }),
      idempotent: true,
      answer: z.object({
        added: count,
        unchanged: count,
        rejected: z.array(
          z.object({ subscriberId: z.string(), code: z.string(), reason: z.string(), reasonCode: z.string() }),
        ),
      }),
      handle: ({ app, actor, params, body, idempotency }) =>
        once(app, idempotency, () => addMembers(app, actor, params.name, body)),
    }),
    route({
      method: 'DELETE',
      path: '/lists/{name}/members/{subscriberId}',
      summary: 'Take a subscriber off a list',
      right: 'change lists',
      params: params.extend({ subscriberId: identifier }),
      answer: subscriberAnswer,
      async handle({ app, actor, params }) {
        const removed = await removeMember(app, actor, params.name, params.subscriberId);
        return removed.ok ? ok(showSubscriber(removed.value)) : removed;
      },
    }),
  ];
}
