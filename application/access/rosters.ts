import { keys, keysId } from '../../domain/access/keys.js';
import { users, usersId } from '../../domain/access/users.js';
import type { Aggregate, DomainEvent } from '../../domain/kernel/aggregate.js';
import type { EventLog } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { load, type Loaded } from '../runtime/streams.js';

/** Each call reads the events that are new since the last one, so a change made in any process counts at once. */
function following<State, Event extends DomainEvent>(
  aggregate: Aggregate<State, Event>,
  id: string,
): (app: App) => Promise<State> {
  const known = new WeakMap<EventLog, Loaded<State>>();
  return async (app) => {
    const loaded = await load(app, aggregate, id, known.get(app.storedLog));
    known.set(app.storedLog, loaded);
    return loaded.state;
  };
}

export const currentUsers = following(users, usersId);
export const currentKeys = following(keys, keysId);
