import type { Reason } from '../../domain/kernel/reason.js';
import { type Aftermath, aftermathConditions, type AftermathFilter } from '../../projections/delivery/aftermath.js';
import { ledger, type LedgerRow, type RecipientStatus, repeatedIn } from '../../projections/delivery/ledger.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import type { App } from '../runtime/app.js';

export interface RecipientView extends Aftermath {
  subscriberId: string;
  status: RecipientStatus;
  attempts: number;
  reason: Reason | null;
  possibleDuplicate: boolean;
  messageIds: number[];
  contentVersion: number | null;
  sentAt: number | null;
}

export type LedgerFilter = AftermathFilter & { status?: RecipientStatus; possibleDuplicate?: true };

export const recipientView = ({
  id,
  job,
  chunk,
  order,
  doubtedIn,
  repeated,
  marks,
  status,
  target,
  ...aftermath
}: LedgerRow): RecipientView => ({
  ...aftermath,
  subscriberId: target.id,
  status,
  attempts: target.attempts,
  reason: target.reason ?? null,
  possibleDuplicate: target.possibleDuplicate ?? false,
  messageIds: target.messageIds ?? [],
  contentVersion: target.contentVersion ?? null,
  sentAt: target.sentAt ?? null,
});

export const ledgerConditions = (job: string, { status, possibleDuplicate, ...aftermath }: LedgerFilter): Filter => [
  ...(possibleDuplicate ? repeatedIn(job) : [{ field: 'job', eq: job }]),
  ...(status === undefined ? [] : [{ field: 'status', eq: status }]),
  ...aftermathConditions(aftermath),
];

export async function readLedger(
  app: App,
  job: string,
  request: PageRequest & LedgerFilter,
): Promise<Page<RecipientView>> {
  const found = await findPage(
    app.documents,
    ledger,
    { where: ledgerConditions(job, request), orderBy: 'order' },
    request,
  );
  return { ...found, items: found.items.map(recipientView) };
}
