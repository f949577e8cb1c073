import assert from 'node:assert/strict';
import { countMembers } from '../../../application/audiences/count-members.js';
import { audienceTest } from '../../../application/audiences/members.js';
import type { DocumentStore } from '../../../application/ports/document-store.js';
import type { App } from '../../../application/runtime/app.js';
import type { Segment } from '../../../domain/audiences/audience.js';
import { marksOf } from '../../../projections/delivery/aftermath.js';
import { jobs } from '../../../projections/delivery/jobs.js';
import { ledger, ledgerId, ledgerOrder, type LedgerRow } from '../../../projections/delivery/ledger.js';
import { type SubscriberRow, subscribers } from '../../../projections/people/subscribers.js';
import { put } from './document-fixtures.js';

/** More than one page of a ledger. */
const people = Array.from({ length: 1300 }, (_, n) => ({ id: `p${n}`, erased: false, funnelStage: n % 3 }));

const fates = [
  ...Array(5).fill({ status: 'sent' }),
  ...[{ openedAt: 1 }, { openedAt: 1, clicks: 2 }, { bounce: 'dead' }].map((after) => ({ status: 'sent', ...after })),
  ...['failed', 'unknown', 'skipped'].map((status) => ({ status })),
  { status: 'unknown', clicks: 1 },
  undefined,
];

const ledgerOf = (job: string, step: number): LedgerRow[] =>
  people.flatMap(({ id }, n) => {
    const fate = fates[Math.floor(n / step) % fates.length];
    if (!fate) return [];
    const row = { id: ledgerId(job, id), job, chunk: 0, order: ledgerOrder(0, n), marks: marksOf(fate) || undefined };
    return { ...row, ...fate, target: { id, state: fate.status, attempts: 1 } };
  });

const did = (broadcastId: string, what: object): Segment => ({ engagement: { broadcastId, ...what } });

const segments: Segment[] = [
  did('a', { received: true, clicked: false }),
  did('a', { received: false }),
  did('a', { clicked: true }),
  did('a', { opened: false }),
  { ...did('a', { received: true }), funnelStageMin: 1, anyOf: [did('b', { opened: true }), { funnelStageMin: 2 }] },
  { anyOf: [did('a', { clicked: true }), did('a', { received: false }), did('b', { received: true, opened: false })] },
  { anyOf: [did('expired', { received: true }), did('expired', { clicked: false }), did('a', { clicked: true })] },
  { anyOf: [did('a', { clicked: true }), did('expired', { received: false })] },
];

export async function countsAsItChooses(documents: DocumentStore) {
  await put<{ id: string }>(documents, subscribers, people);
  await put(documents, ledger, [...ledgerOf('a', 1), ...ledgerOf('b', 7), ...ledgerOf('expired', 3)]);
  await put<{ id: string; expired?: unknown }>(documents, jobs, [{ id: 'expired', expired: { at: 1 } }]);
  const app = { documents, clock: { now: () => 0, sleep: () => Promise.resolve() } } as unknown as App;
  const rows = people as SubscriberRow[];
  for (const segment of segments) {
    const audience = { everyone: true, segment } as const;
    const chosen = rows.filter(await audienceTest(app, audience, 0, rows));
    assert.ok(chosen.length > 0 && chosen.length < rows.length);
    assert.deepEqual(
      await countMembers(app, audience, [[], [{ field: 'funnelStage', eq: 2 }]]),
      [chosen.length, chosen.filter(({ funnelStage }) => funnelStage === 2).length],
      JSON.stringify(segment),
    );
  }
}
