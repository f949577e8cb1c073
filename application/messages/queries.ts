import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { expiry } from '../../domain/delivery/expiry.js';
import { planned } from '../../domain/delivery/target.js';
import { extended } from '../../domain/kernel/extended.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import type { Message } from '../../domain/messages/message.js';
import { isCutShort, type MessageStatus, statusOf } from '../../domain/messages/status.js';
import { ledger, ledgerId, type LedgerRow } from '../../projections/delivery/ledger.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { type MessageRow, messages } from '../../projections/messages/messages.js';
import { messageStatusRows } from '../../projections/messages/statuses.js';
import { idsOf } from '../people/same-person.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';

export type MessageView = Message & {
  id: string;
  status: MessageStatus;
  reason: Reason | null;
  attempts: number;
  possibleDuplicate: boolean;
  messageIds: number[];
  sentAt: number | null;
};

export function messageView(id: string, state: Message, row: LedgerRow | undefined): MessageView {
  const target = row?.target ?? planned(state.subscriberId);
  const { attempts, reason = null, possibleDuplicate = false, messageIds = [], sentAt = null } = target;
  const stoppedBy = target.state === 'waiting' ? state.stoppedBy : null;
  return extended(state, {
    id,
    status: statusOf(state, target),
    reason: isCutShort(state, target) ? { code: 'erased' } : (stoppedBy ?? reason),
    attempts,
    possibleDuplicate,
    messageIds,
    sentAt,
  });
}

async function noSuchMessage(app: App, id: string): Promise<Refused> {
  const { expired } = (await load(app, expiry, id)).state;
  if (expired?.type !== 'MessageExpired') return refuse('not-found', 'message-not-found', 'There is no such message');
  const { status } = expired;
  return refuse('not-found', 'message-expired', `This message has expired. Its status was ${status}`, {
    details: { status },
  });
}

export async function getMessage(app: App, actor: Actor, id: string): Promise<Result<MessageView>> {
  if (!may(actor, 'read single messages')) return forbidden('read single messages');
  await app.readModels.catchUp();
  const row = await app.documents.get(messages, id);
  if (!row) return noSuchMessage(app, id);
  return ok(messageView(id, row, await app.documents.get(ledger, ledgerId(id, row.subscriberId))));
}

const newestFirst = { orderBy: 'createdKey', descending: true } as const;

export async function listMessages(
  app: App,
  actor: Actor,
  { subscriberId, status, ...page }: PageRequest & { subscriberId?: string; status?: MessageStatus },
): Promise<Result<Page<MessageView>>> {
  if (!may(actor, 'read single messages')) return forbidden('read single messages');
  await app.readModels.catchUp();
  const where = subscriberId === undefined ? [] : [{ field: 'subscriberId', in: await idsOf(app, subscriberId) }];
  const found = status
    ? await findByStatus(app, status, where, page)
    : await findPage(app.documents, messages, { ...newestFirst, where }, page);
  const rows = await app.documents.getMany(
    ledger,
    found.items.map((row) => ledgerId(row.id, row.subscriberId)),
  );
  const items = found.items.map((row) => messageView(row.id, row, rows.get(ledgerId(row.id, row.subscriberId))));
  // One may have moved on since it was found.
  return ok({ ...found, items: items.filter((item) => item.status === (status ?? item.status)) });
}

async function findByStatus(
  app: App,
  status: MessageStatus,
  where: Filter,
  page: PageRequest,
): Promise<Page<MessageRow>> {
  await app.readModels.catchUpOn('reporting');
  const listing = { ...newestFirst, where: [{ field: 'status', eq: status }, ...where] };
  const found = await findPage(app.documents, messageStatusRows, listing, page);
  const ids = found.items.map(({ id }) => id);
  const rows = await app.documents.getMany(messages, ids);
  return { ...found, items: ids.flatMap((id) => rows.get(id) ?? []) };
}
