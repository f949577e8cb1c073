import { asset, eraseAsset } from '../../domain/content/asset.js';
import { erase as eraseReply, reply } from '../../domain/conversations/reply.js';
import {
  type Aggregate,
  type Decision,
  type DomainEvent,
  parseStream,
  streamOf,
} from '../../domain/kernel/aggregate.js';
import { erase as eraseMessage, message } from '../../domain/messages/message.js';
import { type ErasureEvent, erasures, erasuresId } from '../../domain/people/erasures.js';
import { erase as eraseSubscriber } from '../../domain/people/subscriber-rules.js';
import { subscriber } from '../../domain/people/subscriber.js';
import { customEvent, erase as eraseCustomEvent } from '../../domain/sequences/custom-event.js';
import { noStream, type RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';

/** A kind of stream that an erasure cuts. */
interface CutKind {
  prefix: string;
  marker: string;
  /** The marker that one such stream would get now, unless it has it. */
  mark: (app: App, id: string) => Promise<Decision<DomainEvent>>;
}

const cutKind = <State, Event extends DomainEvent>(
  aggregate: Aggregate<State, Event>,
  marker: NoInfer<Event['type']>,
  erase: (state: State, at: number) => Decision<NoInfer<Event>>,
): CutKind => ({
  prefix: aggregate.prefix,
  marker,
  mark: async (app, id) => erase((await load(app, aggregate, id)).state, app.clock.now()),
});

export const cutKinds: readonly CutKind[] = [
  cutKind(subscriber, 'SubscriberErased', eraseSubscriber),
  cutKind(message, 'MessageErased', eraseMessage),
  cutKind(asset, 'AssetErased', eraseAsset),
  cutKind(reply, 'ReplyErased', eraseReply),
  cutKind(customEvent, 'CustomEventErased', eraseCustomEvent),
];

/** All that is left of a cut stream. It takes anything, because a damaged log may hold anything. */
export const isMarker = (event: DomainEvent | null | undefined): boolean =>
  cutKinds.some(({ marker }) => event?.type === marker);

export const cutPrefixes: readonly string[] = cutKinds.map(({ prefix }) => prefix);

/** Each call gives the streams that any erasure has cut or is about to, and reads only what is new. */
export function erasureRequests(app: Pick<App, 'log'>): () => Promise<ReadonlySet<string>> {
  function evolve(streams: Set<string>, event: ErasureEvent): Set<string> {
    if (event.type === 'ErasureExtended') for (const stream of event.streams) streams.add(stream);
    return streams.add(streamOf(subscriber, event.subscriberId));
  }
  let known = { state: new Set<string>(), revision: noStream };
  return async () => (known = await load(app, { ...erasures, initial: known.state, evolve }, erasuresId, known)).state;
}

export type CutFilter = (events: readonly RecordedEvent[]) => Promise<readonly RecordedEvent[]>;

/** Drops what came before an erasure's marker: EventStoreDB shows it in the log until it scavenges. */
export function cutFilter(app: Pick<App, 'log'>): CutFilter {
  const requests = erasureRequests(app);
  const cuts = new Map<string, number>();
  return async (events) => {
    if (!events.some(({ stream }) => cutPrefixes.includes(parseStream(stream).prefix))) return events;
    const requested = await requests();
    if (requested.size === 0) return events;
    for (const stream of new Set(events.map((recorded) => recorded.stream))) {
      const last = requested.has(stream) && !cuts.has(stream) ? await app.log.last(stream) : undefined;
      if (last && isMarker(last.event)) cuts.set(stream, last.revision);
    }
    return events.filter(({ stream, revision }) => revision >= (cuts.get(stream) ?? 0));
  };
}
