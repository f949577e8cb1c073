import type { Author } from '../kernel/envelope.js';
import { extended } from '../kernel/extended.js';
import type { DeliveryEvent } from './delivery.js';

// A total can use only the event that it counts. So the sender writes into an outcome what the reports cannot learn
// from its job's id alone.

const separator = ' ';

/** A lane and an author. Single messages that share both share their totals, where each would otherwise have its own. */
export const accountOf = (lane: string, author: Author): string =>
  [lane, author.kind, ...('id' in author ? [author.id] : [])].join(separator);

/** Undefined for a job's id. */
export function parseAccount(account: string): { lane: string; author: Author } | undefined {
  const [lane = '', kind, ...id] = account.split(separator);
  if (kind === 'system') return { lane, author: { kind } };
  return kind === 'user' || kind === 'key' || kind === 'subscriber'
    ? { lane, author: { kind, id: id.join(separator) } }
    : undefined;
}

export function booked(event: DeliveryEvent, account: string | undefined, at: number): DeliveryEvent {
  if (event.type === 'RecipientFailed') return { ...event, booking: { at, ...(account && { account }) } };
  return event.type === 'RecipientDelivered' && account ? extended(event, { account }) : event;
}
