import type { Aggregate } from '../kernel/aggregate.js';

/** What belongs in the audit trail, and leaves no event of its own there. Each begins with the type of its subject. */
export const notedActions = [
  'session.signed-in',
  'session.signed-out',
  'user.sign-in-failed',
  'subscribers.imported',
  'subscribers.exported',
  'subscriber.data-exported',
  'subscriber.team-moved',
  'list.emptied',
  'broadcast.ledger-exported',
  'broadcast.recipient-resolved',
  'broadcast.retried',
  'mail.test-sent',
  'message.retried',
  'message.resolved',
  'publication.resolved',
  'report.exported',
  'webhook.replayed',
] as const;

export interface ActNoted {
  type: 'ActNoted';
  action: (typeof notedActions)[number];
  subjectId: string;
}

/** Each has a stream to itself, so that two never wait for each other. Its envelope says who and when. */
export const act: Aggregate<undefined, ActNoted> = { prefix: 'act', initial: undefined, evolve: () => undefined };
