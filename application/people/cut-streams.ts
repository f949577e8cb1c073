import { type Aggregate, type Decision, type DomainEvent, emit, streamOf } from '../../domain/kernel/aggregate.js';
import { erasures, erasuresId } from '../../domain/people/erasures.js';
import { subscriber } from '../../domain/people/subscriber.js';
import { noStream } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { execute, loadLast } from '../runtime/streams.js';

/** Ask after storing something about a person: an erasure that ran meanwhile may have missed it. */
export const isErased = async ({ log }: App, id: string): Promise<boolean> =>
  (await log.last(streamOf(subscriber, id)))?.event.type === 'SubscriberErased';

/** Leaves only an erasure's marker in each of these streams of one person. Safe to repeat. */
export async function cutStreams<State, Event extends DomainEvent>(
  app: App,
  subscriberId: string,
  aggregate: Aggregate<State, Event>,
  ids: readonly string[],
  mark: (state: State, at: number) => Decision<Event>,
): Promise<void> {
  if (ids.length === 0) return;
  // The streams are named first, so that backups and rebuilds know to leave out what was cut.
  const streams = ids.map((id) => streamOf(aggregate, id));
  const extended = { type: 'ErasureExtended', subscriberId, streams, at: app.clock.now() } as const;
  await execute(app, erasures, erasuresId, () => emit(extended), await loadLast(app, erasures, erasuresId));
  await Promise.all(
    ids.map(async (id) => {
      const marked = await execute(app, aggregate, id, (state) => mark(state, app.clock.now()));
      // Retention may have deleted the stream meanwhile.
      if (!marked.ok || marked.value.revision === noStream) return;
      await app.log.truncate(streamOf(aggregate, id), marked.value.revision);
    }),
  );
}
