import { amendmentJob } from '../../application/amendments/job.js';
import { locateBroadcastCopies } from '../../application/broadcasts/amend.js';
import { broadcastJob } from '../../application/broadcasts/job.js';
import { runSender } from '../../application/delivery/sender.js';
import { createPublication, type PublicationRequest } from '../../application/publications/commands.js';
import { publicationJobs } from '../../application/publications/jobs.js';
import { noticesDue } from '../../application/publications/notices.js';
import { getPublication, listPublications } from '../../application/publications/queries.js';
import { runTimekeeper } from '../../application/publications/timekeeper.js';
import type { PostView } from '../../application/publications/views.js';
import { operator } from '../../domain/actor.js';
import type { Result } from '../../domain/result.js';
import { simulate, value, type World } from '../simulation/world.js';
import type { apiAt } from '../support/api.js';
import { until } from '../support/until.js';

export const codeOf = (result: Result<unknown>) => (result.ok ? 'accepted' : result.refusal.code);

export const channel = -1001;

function withPosts(world: World) {
  const { app, provider } = world;

  function startNode() {
    const node = world.startNode({ roles: ['projector'] });
    const kinds = {
      broadcast: broadcastJob(node.app),
      'broadcast-amendment': amendmentJob(node.app, locateBroadcastCopies(node.app)),
      ...publicationJobs(node.app),
    };
    const { signal } = new AbortController();
    void runSender(node.app, node.lane, kinds, signal);
    void runTimekeeper(node.app, signal);
    return node;
  }

  async function post(text: string, request: Partial<PublicationRequest> = {}) {
    const whole = { chatId: channel, content: { text }, ...request };
    return value(await createPublication(app, operator, app.random.uuid(), whole)).id;
  }

  async function read(id: string) {
    await app.readModels.catchUpPatiently();
    return value(await getPublication(app, operator, id)) as PostView;
  }

  return {
    ...world,
    startNode,
    post,
    read,
    becomes: (id: string, status: string) =>
      world.until(async () => (await read(id)).status === status).then(() => read(id)),
    occurrences: async (seriesId: string) =>
      value(await listPublications(app, operator, { seriesId, limit: 1000 })).items as PostView[],
    notices: async () => (await noticesDue(app, { limit: 100 })).items,
    /** What readers have seen, in order. */
    shown: () => provider.received().flatMap(({ text }) => text || []),
  };
}

export const simulatePosts = <T>(story: (world: ReturnType<typeof withPosts>) => Promise<T>) =>
  simulate((world) => story(withPosts(world)));

type Body = ReturnType<typeof JSON.parse>;

/** Polls a resource over the API until it satisfies `wanted`. */
export const answerOf = ({ ok }: Pick<ReturnType<typeof apiAt>, 'ok'>, path: string, wanted: (body: Body) => unknown) =>
  until(async () => {
    const body = await ok('GET', path);
    return wanted(body) && body;
  }, `${path} to satisfy ${wanted}`);
