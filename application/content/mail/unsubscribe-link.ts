import type { Category } from '../../../domain/people/consent.js';
import { sealToken, type Sign, unsealToken } from '../../runtime/tokens.js';

export interface Ticket {
  subscriberId: string;
  category: Category;
  job: string;
  order: string;
}

/** Stands in previews and test mails, whose readers must not unsubscribe someone else. */
export const sampleToken = 'sample';

/** The link holds the person and the category, sealed, so it works even after a restore that lost the campaign. */
export const unsubscribeUrlOf = (sign: Sign, publicUrl: string, ticket: Ticket): string =>
  `${publicUrl}/u/${sealToken(sign, 'unsubscribe', [ticket.subscriberId, ticket.category, ticket.job, ticket.order])}`;

/** Undefined for a link that is not ours. */
export function readUnsubscribeToken(sign: Sign, token: string): Ticket | undefined {
  const fields = unsealToken(sign, 'unsubscribe', token);
  if (!fields) return undefined;
  const [subscriberId, category, job, order] = fields as [string, Category, string, string];
  return { subscriberId, category, job, order };
}
