import { broadcast } from '../../domain/broadcasts/broadcast.js';
import { isReachable } from '../../domain/people/reachability.js';
import { living } from '../../domain/people/subscriber.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { loadPerson } from '../people/person-stream.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';

/**
 * The one leader who gets a reply. Someone with two may answer either one's broadcast; anything else is for their
 * direct leader. Null when that leader leads no more, or this bot cannot reach them.
 */
export async function leaderFor(
  app: App,
  { leaders }: SubscriberRow,
  sender: string,
  broadcastId: string | null,
): Promise<string | null> {
  const authorId = broadcastId === null ? null : (await load(app, broadcast, broadcastId)).state?.authorId;
  const chosen = leaders.find((id) => id === authorId) ?? leaders[0];
  if (chosen === undefined) return null;
  const { id, state } = await loadPerson(app, chosen);
  const leader = living(state);
  return leader?.role === 'leader' && isReachable(leader, 'telegram', sender) ? id : null;
}
