import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { type Link, storedLink } from '../../domain/content/link.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import type { FeedEvent } from '../../domain/webhooks/feed-event.js';
import type { PageRequest } from '../../projections/kernel/page.js';
import type { Position, RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { readLog } from '../runtime/read-log.js';
import { load } from '../runtime/streams.js';
import { advance, feedStart, lastingPrefixes, positionOf, sealCursor, unsealCursor } from './feed-cursor.js';
import { feedReader, sourceTypes } from './sources.js';

export interface FeedPage {
  items: FeedEvent[];
  nextCursor: string;
  hasMore: boolean;
}

/** A long stretch of the log may hold nothing for the feed, and a request must end. */
const patienceMs = 3000;

const prefixes = [...new Set([...Object.keys(sourceTypes), ...lastingPrefixes])];

async function* eventsBetween({ log }: App, after: Position, head: Position): AsyncGenerator<RecordedEvent> {
  for await (const batch of readLog(log, after, head, prefixes)) yield* batch;
}

/** Oldest first. It is read from the log itself, so it costs nothing until someone asks. */
export async function readFeed(app: App, actor: Actor, page: PageRequest): Promise<Result<FeedPage>> {
  if (!may(actor, 'read the feed')) return forbidden('read the feed');
  const { sign, logIdentity } = await app.installation();
  let cursor = page.cursor === undefined ? feedStart : unsealCursor(sign, page.cursor);
  if (!cursor) {
    const message = "cursor: expected the nextCursor of an earlier page of this installation's feed, unchanged";
    return refuse('invalid', 'cursor-invalid', message, { field: 'cursor' });
  }
  const [read, deadline] = [feedReader(app), app.clock.elapsed() + patienceMs];
  const items: FeedEvent[] = [];
  let hasMore = false;
  let after = await positionOf(app, cursor);
  for await (const recorded of eventsBetween(app, after, await app.log.head())) {
    const item = await read(recorded, cursor.at);
    hasMore = item !== undefined && items.length === page.limit;
    if (hasMore) break;
    if (item) items.push(item);
    cursor = advance(cursor, recorded, logIdentity, after);
    after = recorded.position;
    hasMore = app.clock.elapsed() > deadline;
    if (hasMore) break;
  }
  return ok({ items, nextCursor: sealCursor(sign, cursor), hasMore });
}

/** What a click's `linkId` stands for. */
export async function getLink(app: App, actor: Actor, id: string): Promise<Result<Link>> {
  if (!may(actor, 'read the feed')) return forbidden('read the feed');
  const { state: url } = await load(app, storedLink, id);
  return url === undefined ? refuse('not-found', 'link-not-found', 'There is no such link') : ok({ id, url });
}
