import type { Actor } from '../../domain/access/actor.js';
import { broadcast, type Broadcast, type BroadcastEvent } from '../../domain/broadcasts/broadcast.js';
import { actOf, type BroadcastAct } from '../../domain/broadcasts/history.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { nameAuthor, type NamedAuthor, operatorAuthor } from '../people/authors.js';
import type { App } from '../runtime/app.js';
import { may } from '../../domain/access/may.js';
import { noSuchBroadcast } from '../../domain/broadcasts/broadcast-rules.js';
import { load } from '../runtime/streams.js';

export interface HistoryEntry {
  action: BroadcastAct;
  /** Null where format 1 did not say. */
  actor: NamedAuthor | null;
  at: number;
}

/** A draft that is saved very often could have more. The first stays, since it tells who wrote it. */
const maxEntries = 500;

/** Format 1 has no envelopes, but there only a leader or the operator could write one. */
export async function creatorOf(app: App, id: string, { authorId }: Broadcast): Promise<NamedAuthor> {
  if (authorId !== null) return nameAuthor(app, { kind: 'subscriber', id: authorId });
  const [first] = await app.log.read(streamOf(broadcast, id), 0, 1);
  return nameAuthor(app, first?.envelope?.by ?? operatorAuthor);
}

/** Who wrote, changed, approved and stopped it, oldest first. */
export async function historyOfBroadcast(app: App, actor: Actor, id: string): Promise<Result<HistoryEntry[]>> {
  const { state, revision } = await load(app, broadcast, id);
  if (!state || !may(actor, 'see a broadcast', { ownerId: state.authorId })) return noSuchBroadcast();
  const stream = streamOf(broadcast, id);
  const recorded = [
    ...(await app.log.read(stream, 0, 1)),
    ...(await app.log.read(stream, Math.max(1, revision - maxEntries), maxEntries + 1)),
  ];
  await app.readModels.catchUp();
  const entries: HistoryEntry[] = [];
  for (const { event, envelope, revision: place } of recorded) {
    const action = actOf(event as BroadcastEvent);
    if (!action) continue;
    const by = place === 0 ? await creatorOf(app, id, state) : envelope && (await nameAuthor(app, envelope.by));
    entries.push({ action, actor: by ?? null, at: (event as BroadcastEvent).at });
  }
  return ok(entries);
}
