import { broadcast, type BroadcastEvent } from '../../domain/broadcasts/broadcast.js';
import { reply, type ReplyEvent } from '../../domain/conversations/reply.js';
import { delivery, type DeliveryEvent, parseChunkId } from '../../domain/delivery/delivery.js';
import { subscriberOf } from '../../domain/delivery/target.js';
import { engagement, type EngagementEvent } from '../../domain/engagement/engagement.js';
import { parseStream, streamOf } from '../../domain/kernel/aggregate.js';
import { defaultSender } from '../../domain/kernel/sender.js';
import { message } from '../../domain/messages/message.js';
import { type ErasureEvent, erasures } from '../../domain/people/erasures.js';
import { stored, subscriber, type SubscriberEvent } from '../../domain/people/subscriber.js';
import { enrolment, type EnrolmentEvent, parseEnrolmentId } from '../../domain/sequences/enrolment.js';
import { parseStepJob } from '../../domain/sequences/step.js';
import type { FeedEvent, FeedEventType } from '../../domain/webhooks/feed-event.js';
import type { RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';

// Programs are written against what this file gives, and none of it may be personal. So each key is named, never spread.

type Data = FeedEvent['data'];

interface Context {
  /** The stream's name without its prefix. */
  id: string;
  /** The ids that name one copy. Undefined for a job that is not a message to a person, such as a post or a recall. */
  copy: (job: string, target: string) => Promise<Data | undefined>;
  earlierEvents: () => Promise<RecordedEvent[]>;
}

/** How one type of the log's events becomes a feed event. One for which it gives no data becomes none. */
type Source<Event> = [FeedEventType, (event: Event, context: Context) => Data | undefined | Promise<Data | undefined>];

type Sources<Event extends { type: string }> = { [Type in Event['type']]?: Source<Event & { type: Type }> };

const withMore = (data: Data | undefined, more: Data): Data | undefined => data && { ...data, ...more };

const ofSubscribers: Sources<SubscriberEvent> = {
  SubscriberJoined: ['subscriber.joined', (_, { id }) => ({ subscriberId: id })],
  ConsentWithdrawn: [
    'subscriber.unsubscribed',
    ({ category, via = null }, { id }) => ({ subscriberId: id, scope: 'category', category, via }),
  ],
  SubscriberChanged: [
    'subscriber.unsubscribed',
    async ({ changes: { leftLists = [], mutedBots = [] } }, { id, earlierEvents }): Promise<Data | undefined> => {
      if (leftLists.length + mutedBots.length === 0) return undefined;
      // The event holds all that they have left and muted, so only what they were before tells what is new.
      const history = (await earlierEvents()).map(({ event }) => event as SubscriberEvent);
      const before = stored(history.reduce(subscriber.evolve, subscriber.initial));
      const lists = leftLists.filter((list) => before && !before.leftLists.includes(list));
      const sender = mutedBots.find((bot) => before && !before.mutedBots?.includes(bot));
      if (lists.length > 0) return { subscriberId: id, scope: 'lists', lists };
      return sender === undefined ? undefined : { subscriberId: id, scope: 'bot', sender };
    },
  ],
  SubscriberUnreachable: [
    'subscriber.unreachable',
    ({ channel, sender = defaultSender, reason }, { id }) => ({
      subscriberId: id,
      channel,
      // A dead mailbox is dead for every relay.
      sender: channel === 'email' ? null : sender,
      reasonCode: reason.code,
    }),
  ],
};

/** An erasure that format 1 finished is carried out again, and only that second finish goes into the feed. */
const ofErasures: Sources<ErasureEvent> = {
  ErasureFinished: ['subscriber.erased', ({ subscriberId, thorough }) => thorough && { subscriberId }],
};

const ofEnding: Source<DeliveryEvent & { type: 'RecipientFailed' | 'RecipientUnknown' }>[1] = async (
  { target, reason },
  { id, copy },
) => withMore(await copy(parseChunkId(id).job, target), { reasonCode: reason.code });

const ofDeliveries: Sources<DeliveryEvent> = {
  RecipientFailed: ['delivery.failed', ofEnding],
  RecipientUnknown: ['delivery.unknown', ofEnding],
};

const ofEngagement: Sources<EngagementEvent> = {
  CopyBounced: [
    'delivery.bounced',
    async (event, { copy }) =>
      withMore(await copy(event.job, event.target), { class: event.class, status: event.status }),
  ],
  LinkClicked: [
    'delivery.clicked',
    async ({ job, target, link, machine }, { copy }) =>
      machine ? undefined : withMore(await copy(job, target), { linkId: link }),
  ],
};

const ofBroadcasts: Sources<BroadcastEvent> = {
  BroadcastCompleted: ['broadcast.finished', (_, { id }) => ({ broadcastId: id, status: 'done' })],
  BroadcastCancelled: ['broadcast.finished', (_, { id }) => ({ broadcastId: id, status: 'cancelled' })],
};

const ofReplies: Sources<ReplyEvent> = {
  ReplyReceived: [
    'reply.received',
    ({ subscriberId, sender, broadcastId }, { id }) => ({ subscriberId, replyId: id, sender, broadcastId }),
  ],
};

const ofEnrolments: Sources<EnrolmentEvent> = {
  EnrolmentFinished: [
    'sequence.finished',
    (_, { id }) => {
      const { subscriberId, sequenceId } = parseEnrolmentId(id);
      return { subscriberId, sequenceId };
    },
  ],
};

const sources = new Map<string, Partial<Record<string, Source<never>>>>([
  [subscriber.prefix, ofSubscribers],
  [erasures.prefix, ofErasures],
  [delivery.prefix, ofDeliveries],
  [engagement.prefix, ofEngagement],
  [broadcast.prefix, ofBroadcasts],
  [reply.prefix, ofReplies],
  [enrolment.prefix, ofEnrolments],
]);

/** The event types that may become feed events, by their stream's prefix. */
export const sourceTypes: Record<string, string[]> = Object.fromEntries(
  [...sources].map(([prefix, byType]) => [prefix, Object.keys(byType)]),
);

// The stream is checked before the event is touched, since reading an event of an unknown type throws.
const sourceOf = (recorded: RecordedEvent): Source<never> | undefined =>
  sources.get(parseStream(recorded.stream).prefix)?.[recorded.event.type];

/** The type that it would have in the feed. */
export const feedTypeOf = (recorded: RecordedEvent): FeedEventType | undefined => sourceOf(recorded)?.[0];

/** Some events of format 1 have no time at all. */
export const timeOf = ({ envelope, event }: RecordedEvent): number | undefined =>
  envelope?.recordedAt ?? (event as { at?: number }).at;

/** A broadcast's or a message's job has the id of its stream. */
async function keyOfJob({ log }: App, job: string): Promise<'broadcastId' | 'messageId' | undefined> {
  if (await log.last(streamOf(broadcast, job))) return 'broadcastId';
  return (await log.last(streamOf(message, job))) && 'messageId';
}

/** Gives the feed event that an event of the log stands for, if any. `otherwiseAt` is for one that has no time. */
export function feedReader(app: App): (recorded: RecordedEvent, otherwiseAt: number) => Promise<FeedEvent | undefined> {
  const keys = new Map<string, string | undefined>();

  const copy: Context['copy'] = async (job, target): Promise<Data | undefined> => {
    const [subscriberId, step] = [subscriberOf(target), parseStepJob(job)];
    if (step) return { subscriberId, sequenceId: step.sequenceId, stepId: step.stepId };
    if (!keys.has(job)) keys.set(job, await keyOfJob(app, job));
    const key = keys.get(job);
    return key === undefined ? undefined : { subscriberId, [key]: job };
  };

  return async (recorded, otherwiseAt) => {
    const [type, dataOf] = sourceOf(recorded) ?? [];
    if (!type || !dataOf) return undefined;
    const { stream, revision, event } = recorded;
    const earlierEvents = (): Promise<RecordedEvent[]> => app.log.read(stream, 0, revision);
    const data = await dataOf(event as never, { id: parseStream(stream).id, copy, earlierEvents });
    return data && { id: recorded.id, type, at: timeOf(recorded) ?? otherwiseAt, data };
  };
}
