import { parseStream } from '../../domain/kernel/aggregate.js';
import { defaultSender } from '../../domain/kernel/sender.js';
import type { About } from '../../domain/notices/notice.js';
import { startedBots } from '../../domain/people/bots.js';
import { isReachable } from '../../domain/people/reachability.js';
import { type Details, living, subscriber, type SubscriberEvent } from '../../domain/people/subscriber.js';
import type { RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { findSender } from '../runtime/senders.js';
import { load } from '../runtime/streams.js';

export const ofLeaders: SubscriberEvent['type'][] = ['SubscriberChanged', 'LeaderSuspended', 'LeaderReinstated'];

/** A leader who has started several bots hears such news from one of them. */
export function botFor(app: App, leader: Details): string | undefined {
  const bots = startedBots(leader).filter(
    (bot) => findSender(app, 'telegram', bot) && isReachable(leader, 'telegram', bot),
  );
  return bots.includes(defaultSender) ? defaultSender : bots[0];
}

/** An import tells nobody of an appointment, since a file only says who leads already. */
export async function aboutLeader(app: App, sender: string, cause: RecordedEvent): Promise<About[]> {
  const event = cause.event as SubscriberEvent;
  const isAppointment = event.type === 'SubscriberChanged';
  if (isAppointment && (event.changes.role !== 'leader' || event.row)) return [];
  const { id } = parseStream(cause.stream);
  const leader = living((await load(app, subscriber, id)).state);
  if (leader?.role !== 'leader' || botFor(app, leader) !== sender) return [];
  return [
    {
      kind: 'leader',
      id,
      news: isAppointment ? 'appointed' : event.type === 'LeaderSuspended' ? 'suspended' : 'reinstated',
    },
  ];
}
