import type { Actor } from '../../domain/actor.js';
import { ok, type Result } from '../../domain/result.js';
import type { Collection } from '../../projections/collection.js';
import { type ChatRow, chats } from '../../projections/deal-chats.js';
import { findPage, type Page, type PageRequest } from '../../projections/page.js';
import { operatorOnly } from '../access.js';
import type { App } from '../app.js';

type OpenChat = ChatRow & { activityKey: string };

/** The most recently active first. A deal that has only parked requests has no chat yet. */
export async function listDeals(app: App, actor: Actor, page: PageRequest): Promise<Result<Page<ChatRow>>> {
  if (actor.kind !== 'operator') return operatorOnly('list deals');
  await app.readModels.catchUp();
  const listing = { where: [{ field: 'activityKey', gte: '0' }], orderBy: 'activityKey', descending: true } as const;
  return ok(await findPage(app.documents, chats as Collection<OpenChat>, listing, page));
}
