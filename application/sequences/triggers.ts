import { parseStream } from '../../domain/kernel/aggregate.js';
import { defaultSender } from '../../domain/kernel/sender.js';
import { changesIn, type LifeEvent, subscriber, type SubscriberEvent } from '../../domain/people/subscriber.js';
import type { CustomEventEvent } from '../../domain/sequences/custom-event.js';
import { meets, repeats, type Trigger } from '../../domain/sequences/trigger.js';
import { type SequenceRow, triggerAt } from '../../projections/sequences/sequences.js';
import type { RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { type Candidate, enterAll } from './entering.js';

const pageSize = 200;

/** What an event may mean to a trigger. A change names all of a person's lists, and not only those that they join. */
export function happeningsIn(cause: RecordedEvent): Trigger[] {
  const event = cause.event as SubscriberEvent | CustomEventEvent;
  switch (event.type) {
    case 'CustomEventReceived':
      return [{ type: 'event', name: event.name }];
    case 'BotStarted':
      return [{ type: 'started', tag: event.tag, sender: event.sender ?? defaultSender }];
    case 'SubscriberJoined':
    case 'SubscriberChanged':
    case 'SignUpConfirmed': {
      const { lists = [], funnelStage: stage } = event.quiet ? {} : changesIn(event);
      const joined = lists.map((list): Trigger => ({ type: 'list-joined', list }));
      return typeof stage === 'number' ? [...joined, { type: 'stage-reached', stage }] : joined;
    }
    default:
      return [];
  }
}

/** The lists that the person was on just before this event of theirs. */
async function listsBefore({ log }: App, { stream, revision }: RecordedEvent): Promise<readonly string[]> {
  for (let end = revision; end > 0; end -= pageSize) {
    const from = Math.max(0, end - pageSize);
    const earlier = await log.read(stream, from, end - from);
    const lists = earlier.map(({ event }) => changesIn(event as LifeEvent).lists).findLast(Boolean);
    if (lists) return lists;
  }
  return [];
}

async function candidateIn(app: App, sequence: SequenceRow, cause: RecordedEvent): Promise<Candidate[]> {
  const trigger = triggerAt(sequence, cause.position);
  if (!trigger || !happeningsIn(cause).some((happened) => meets(happened, trigger))) return [];
  if (trigger.type === 'list-joined' && (await listsBefore(app, cause)).includes(trigger.list)) return [];
  const { prefix, id } = parseStream(cause.stream);
  if (prefix === subscriber.prefix) return [{ subscriberId: id, entry: '', cause }];
  const { subscriberId, at } = cause.event as CustomEventEvent;
  // The time comes first, so that one person's entries are planned in the order of their events.
  const entry = repeats(trigger) ? `${at}-${cause.id}` : '';
  return [{ subscriberId, entry, customEventId: id, cause }];
}

/** Enrols whoever met a trigger while it was on. Each enters once, so sequences that trigger each other cannot loop. */
export async function fireTriggers(
  app: App,
  sequences: readonly SequenceRow[],
  causes: readonly RecordedEvent[],
): Promise<void> {
  for (const sequence of sequences) {
    const candidates = (await Promise.all(causes.map((cause) => candidateIn(app, sequence, cause)))).flat();
    if (candidates.length > 0) await enterAll(app, sequence, candidates);
  }
}
