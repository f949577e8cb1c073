import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { noSuchSubscriber } from '../../domain/people/subscriber-rules.js';
import { living } from '../../domain/people/subscriber.js';
import { type CustomEvent, customEvent, erase, receive } from '../../domain/sequences/custom-event.js';
import { findAll } from '../../projections/kernel/page.js';
import { type CustomEventRow, customEvents } from '../../projections/sequences/custom-events.js';
import { cutStreams, isErased } from '../people/cut-streams.js';
import { loadPerson } from '../people/person-stream.js';
import type { App, Eraser } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';

export type Told = Pick<CustomEvent, 'subscriberId' | 'name'> & Partial<Pick<CustomEvent, 'data'>>;

export interface Receipt extends Pick<CustomEvent, 'subscriberId' | 'at'> {
  id: string;
  repeated: boolean;
}

const eventsAtOnce = 200;

/** The caller supplies the id, and a repeat with the same id records nothing more. */
export async function recordCustomEvent(app: App, actor: Actor, id: string, told: Told): Promise<Result<Receipt>> {
  if (!may(actor, 'send custom events')) return forbidden('send custom events');
  // Before any check: by the time of a repeat, the person may be gone though the event was taken.
  const known = await load(app, customEvent, id);
  let fresh = false;
  let event = known.state;
  if (!event) {
    const person = await loadPerson(app, told.subscriberId);
    if (!living(person.state)) return noSuchSubscriber();
    const wanted = { subscriberId: person.id, name: told.name, data: told.data ?? {}, at: app.clock.now() };
    const recorded = await execute(app, customEvent, id, (state) => receive(state, wanted), known);
    if (!recorded.ok) return recorded;
    [event, fresh] = [recorded.value.state ?? wanted, recorded.value.events.length > 0];
  }
  const { subscriberId, at, erased } = event;
  if (!erased && (await isErased(app, subscriberId))) await cutStreams(app, subscriberId, customEvent, [id], erase);
  return ok({ id, subscriberId, at, repeated: !fresh });
}

/** Oldest first. The caller has caught the read models up. */
export const customEventsOf = (app: App, ids: readonly string[]): AsyncGenerator<CustomEventRow[]> =>
  findAll(
    app.documents,
    customEvents,
    { where: [{ field: 'subscriberId', in: ids }], orderBy: 'timeKey' },
    eventsAtOnce,
  );

export const eraseCustomEventsOf: Eraser = async (app, subscriberId) => {
  await app.readModels.catchUp();
  for await (const rows of customEventsOf(app, [subscriberId])) {
    const ids = rows.map(({ id }) => id);
    await cutStreams(app, subscriberId, customEvent, ids, erase);
  }
};
