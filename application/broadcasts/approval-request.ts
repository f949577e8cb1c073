import { proposedCorrection } from '../../domain/broadcasts/approval.js';
import { isAwaitingApproval } from '../../domain/broadcasts/broadcast.js';
import type { TelegramContent } from '../../domain/content/telegram-content.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { erasedRow } from '../../projections/people/subscriber-projection.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import { countReachable } from '../audiences/count.js';
import type { App } from '../runtime/app.js';
import { type BroadcastView, countedView } from './views.js';

/** All that an administrator needs to decide on one request. */
export interface ApprovalRequest {
  broadcast: BroadcastView;
  author: SubscriberRow;
  /** What readers would get. */
  content: TelegramContent;
  /** How many it would be sent to, as the audience is now. */
  unsent: number;
  /** How many sent copies it would change. */
  edited: number;
}

/** Undefined once that request has been decided, withdrawn or replaced. */
export async function findApprovalRequest(app: App, id: string, number: number): Promise<ApprovalRequest | undefined> {
  await app.readModels.catchUp();
  const row = await app.documents.get(broadcasts, id);
  if (!row?.authorId || !isAwaitingApproval(row) || row.review?.number !== number) return undefined;
  const broadcast = await countedView(app, id, row);
  const correction = proposedCorrection(row);
  const { sent, pending, total } = broadcast.stats;
  const joined = row.finishedAt === null ? (await countReachable(app, row)) - total : 0;
  return {
    broadcast,
    author: (await app.documents.get(subscribers, row.authorId)) ?? erasedRow(row.authorId, ''),
    content: correction ?? row.content,
    unsent: Math.max(row.startedAt === null ? 0 : pending, pending + joined),
    edited: correction ? sent : 0,
  };
}
