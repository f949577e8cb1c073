export const feedEventTypes = [
  'subscriber.joined',
  'subscriber.unsubscribed',
  'subscriber.unreachable',
  'subscriber.erased',
  'delivery.failed',
  'delivery.unknown',
  'delivery.bounced',
  'delivery.clicked',
  'broadcast.finished',
  'reply.received',
  'sequence.finished',
] as const;

export type FeedEventType = (typeof feedEventTypes)[number];

/** What the console's Test button sends. It is in no feed. */
export const testType = 'webhook.test';

/** What other programs are told of one event of the log. It outlives an erasure, so `data` holds only ids and codes. */
export interface FeedEvent {
  /** That of the log's event, which a restore keeps. */
  id: string;
  type: FeedEventType | typeof testType;
  at: number;
  data: Record<string, string | string[] | null>;
}
