import { broadcast, type BroadcastEvent } from '../../domain/broadcasts/broadcast.js';
import { parseStream, streamOf } from '../../domain/kernel/aggregate.js';
import { isSameSender, laneOf } from '../../domain/kernel/sender.js';
import { type About, notice, raise } from '../../domain/notices/notice.js';
import { subscriber } from '../../domain/people/subscriber.js';
import { post, type PostEvent } from '../../domain/posts/post.js';
import { findAll } from '../../projections/kernel/page.js';
import { posts } from '../../projections/posts/posts.js';
import type { RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import type { Reactor } from '../runtime/reactor.js';
import { execute, load } from '../runtime/streams.js';
import { aboutLeader, ofLeaders } from './leaders.js';
import { aboutReview, ofReviews } from './reviews.js';

const ofPosts: PostEvent['type'][] = ['PublicationFailed', 'PublicationInDoubt', 'OccurrenceSkipped', 'PinFailed'];
const ofStops: BroadcastEvent['type'][] = ['BroadcastPaused', 'BroadcastCancelled'];

/** Raises a notice for each thing that one bot must tell an author, and then calls `onRaised`. */
export const noticeReactor = (sender: string, onRaised: () => void): Reactor => ({
  name: `${laneOf('telegram', sender)}-notices`,
  reactsTo: { [post.prefix]: ofPosts, [broadcast.prefix]: [...ofStops, ...ofReviews], [subscriber.prefix]: ofLeaders },
  async react(app, cause) {
    const { at } = cause.event as BroadcastEvent;
    for (const [place, about] of (await whatToTell(app, sender, cause)).entries()) {
      const id = place === 0 ? cause.id : `${cause.id}.${place}`;
      await execute(app, notice, id, (state) => raise(state, { sender, about, at }));
      onRaised();
    }
  },
  /** Format 1 kept untold notices in the posts alone, and a post may fail before any bot has run. */
  async *inherited(app) {
    await app.readModels.catchUp();
    const untold = { where: [{ field: 'noticeKey', gt: '' }], orderBy: 'timeKey' } as const;
    for await (const rows of findAll(app.documents, posts, untold)) {
      for (const { id } of rows) yield* await app.log.read(streamOf(post, id), 0, Number.MAX_SAFE_INTEGER);
    }
  },
});

function whatToTell(app: App, sender: string, cause: RecordedEvent): Promise<About[]> {
  const { prefix } = parseStream(cause.stream);
  if (prefix === post.prefix) return aboutPost(app, sender, cause);
  if (prefix === subscriber.prefix) return aboutLeader(app, sender, cause);
  return (ofReviews.includes((cause.event as BroadcastEvent).type) ? aboutReview : aboutStop)(app, sender, cause);
}

async function aboutPost(app: App, sender: string, { stream, revision }: RecordedEvent): Promise<About[]> {
  const { id } = parseStream(stream);
  const history = await app.log.read(stream, 0, revision + 1);
  const then = history.reduce((state, { event }) => post.evolve(state, event as PostEvent), post.initial);
  const { state: now } = await load(app, post, id, { state: then, revision });
  const untold = now?.notices.find(({ number }) => number === then?.lastNotice);
  if (!now || !untold || !isSameSender(now.sender, sender)) return [];
  return [{ kind: 'post', id, number: untold.number }];
}

async function aboutStop(app: App, sender: string, cause: RecordedEvent): Promise<About[]> {
  const { id } = parseStream(cause.stream);
  const event = cause.event as Extract<BroadcastEvent, { type: 'BroadcastPaused' | 'BroadcastCancelled' }>;
  const { type, by } = event;
  // A suspension has one notice of its own, however many broadcasts it holds.
  if (by === undefined || by === 'author' || ('cause' in event && event.cause?.code === 'author-suspended')) return [];
  const { state } = await load(app, broadcast, id);
  if (!state?.authorId || !isSameSender(state.sender, sender)) return [];
  return [{ kind: 'broadcast', id, stopped: type === 'BroadcastPaused' ? 'paused' : 'cancelled', by }];
}
