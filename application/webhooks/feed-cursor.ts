import { broadcast } from '../../domain/broadcasts/broadcast.js';
import { delivery } from '../../domain/delivery/delivery.js';
import { engagement } from '../../domain/engagement/engagement.js';
import { parseStream } from '../../domain/kernel/aggregate.js';
import type { EventAddress } from '../../domain/kernel/reactor.js';
import { retention } from '../../domain/kernel/retention.js';
import { address } from '../../domain/people/address.js';
import { erasures } from '../../domain/people/erasures.js';
import { logStart, type Position, type RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { installationStream, type RestoreEvent } from '../runtime/installation.js';
import { readLog } from '../runtime/read-log.js';
import { sealToken, type Sign, unsealToken } from '../runtime/tokens.js';
import { timeOf } from './sources.js';

/**
 * A place in the feed. A restore changes positions and an erasure cuts streams, so it names several events, of which
 * the newest that still stands is used.
 */
export interface Cursor {
  last?: EventAddress;
  /** Where `last` was: in which log, at which position, and after which. */
  place?: { log: string; position: Position; after: Position };
  /** The last event that was in another stream than `last`. */
  previous?: EventAddress;
  /** The last one of a stream that no erasure cuts. */
  lasting?: EventAddress;
  /** The last one of a stream that retention does not delete either. */
  permanent?: EventAddress;
  /** When the newest of them was recorded. */
  at: number;
}

export const feedStart: Cursor = { at: 0 };

const permanentPrefixes = [address, erasures, broadcast, retention].map(({ prefix }) => prefix);

export const lastingPrefixes = [...permanentPrefixes, delivery.prefix, engagement.prefix];

export function advance(cursor: Cursor, recorded: RecordedEvent, log: string, after: Position): Cursor {
  const { stream, revision, id, position } = recorded;
  const last = { stream, revision, id };
  const { prefix } = parseStream(stream);
  const isLasting = lastingPrefixes.includes(prefix);
  return {
    last,
    place: { log, position, after },
    previous: cursor.last?.stream === stream ? cursor.previous : cursor.last,
    lasting: isLasting ? last : cursor.lasting,
    permanent: permanentPrefixes.includes(prefix) ? last : cursor.permanent,
    at: (isLasting ? timeOf(recorded) : recorded.envelope?.recordedAt) ?? cursor.at,
  };
}

/** Sealed, because the names of some streams are secrets. */
export const sealCursor = (sign: Sign, cursor: Cursor): string => sealToken(sign, 'feed', [JSON.stringify(cursor)]);

export function unsealCursor(sign: Sign, token: string): Cursor | undefined {
  const [json] = unsealToken(sign, 'feed', token) ?? [];
  return json === undefined ? undefined : (JSON.parse(json) as Cursor);
}

/** EventStoreDB shows cut events in the log until it scavenges. Stepping back from those would meet them again. */
async function placeInLog(app: App, { last, place }: Cursor): Promise<Position | undefined> {
  const { logIdentity } = await app.installation();
  if (place?.log !== logIdentity || place.position > (await app.log.head())) return undefined;
  for await (const batch of readLog(app.log, place.after, place.position)) {
    if (batch.some(({ id, position }) => id === last?.id && position === place.position)) return place.position;
  }
  return undefined;
}

/** Never later than the cursor's place, so that an event may come again and none is missed. */
export async function positionOf(app: App, cursor: Cursor): Promise<Position> {
  const { log } = app;
  const { last, previous, lasting, permanent, at } = cursor;
  async function standingAt(mark: EventAddress | undefined): Promise<Position | undefined> {
    const [found] = mark ? await log.read(mark.stream, mark.revision, 1) : [];
    return found?.id === mark?.id ? found?.position : undefined;
  }
  let standing = (await standingAt(last)) ?? (await placeInLog(app, cursor));
  for (const mark of [previous, lasting, permanent]) standing ??= await standingAt(mark);
  if (standing !== undefined) return standing;
  // A cursor that is newer than the restored backup has been through all of it.
  let isNewer = false;
  for (const { event, position } of await log.read(installationStream, 0, Number.MAX_SAFE_INTEGER)) {
    const restore = event as RestoreEvent;
    if (restore.type === 'RestoreBegun') isNewer = at > Date.parse(restore.backupTakenAt);
    else if (isNewer && event.type === 'RestoreFinished') return position;
  }
  return logStart;
}
