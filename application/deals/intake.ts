import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import {
  deadLetter,
  invalidCode,
  invalidEventCode,
  type Letter,
  recordLetter,
} from '../../domain/deals/dead-letter.js';
import {
  type Chat,
  chat,
  type DealChatEvent,
  idempotencyKey,
  requestDocument,
  setMembers,
} from '../../domain/deals/deal-chat.js';
import type { Decision } from '../../domain/kernel/aggregate.js';
import { ok, type Refused, type Result } from '../../domain/kernel/result.js';
import { asError } from '../ports/observability.js';
import type { Span } from '../ports/tracer.js';
import type { App } from '../runtime/app.js';
import { execute, load, type Loaded } from '../runtime/streams.js';
import { type ChatIndex, loadChat, readIndex } from './chat-index.js';
import { claimForDeal } from './claims.js';
import { type CrmEvent, type CrmRecord, type Reading, readRecord } from './crm-event.js';
import { takeCustomEvent } from './custom-events.js';
import type { Desk } from './desk.js';
import { fingerprint, keep } from './kept-records.js';
import { durationMetric, mismatchMetric } from './metrics.js';
import { postBacklog } from './parked.js';
import { logIds, reportAppended, reportLetter } from './report.js';
import { traced, within } from './tracing.js';

export const outcomes = ['applied', 'skipped-duplicate', 'parked', 'dropped'] as const;
export type Outcome = (typeof outcomes)[number];

/** A result is durable, and a refusal is a dead letter. After an error the record must be given again. */
type Receipt = Result<Outcome> | Error;

interface Arrival extends Omit<Reading, 'event'> {
  record: CrmRecord;
  span: Span;
  finish: (receipt: Receipt) => void;
}

type ValidArrival = Arrival & { event: CrmEvent; key: string };

/** Handles the records of different deals at once, and those of one deal in order. Gives a receipt for each. */
export async function receiveAll(desk: Desk, records: readonly CrmRecord[]): Promise<Receipt[]> {
  const receipts: Receipt[] = [];
  const byDeal = new Map<string, ValidArrival[]>();
  const apart: Promise<unknown>[] = [];
  for (const [place, record] of records.entries()) {
    if (record.origin.kind === 'custom-event') {
      apart.push(receiveCustomEvent(desk, record).then((receipt) => (receipts[place] = receipt)));
      continue;
    }
    const { event, ...reading } = readRecord(record.origin.kind, record, desk.app.clock.now());
    const arrival = announce(desk, record, reading, (receipt) => (receipts[place] = receipt));
    if (!event.ok) {
      apart.push(reject(traced(desk.app, arrival.span), arrival, event).catch(asError).then(arrival.finish));
      continue;
    }
    const { kind, messageId, dealId } = event.value;
    const line = byDeal.get(dealId) ?? [];
    line.push({ ...arrival, event: event.value, key: idempotencyKey(kind, messageId) });
    byDeal.set(dealId, line);
  }
  await Promise.all([...apart, handleDeals(desk, byDeal)]);
  return receipts;
}

/** One record, for a caller who waits: a store's failure is thrown. */
export async function receive(desk: Desk, actor: Actor, record: CrmRecord): Promise<Result<Outcome>> {
  if (!may(actor, 'send CRM events')) return forbidden('send CRM events');
  const [receipt] = await receiveAll(desk, [record]);
  if (!receipt || receipt instanceof Error) throw asError(receipt);
  return receipt;
}

async function receiveCustomEvent(desk: Desk, record: CrmRecord): Promise<Receipt> {
  const receipt = await takeCustomEvent(desk, record)
    .then<Receipt>((taken) => (taken.ok ? taken : reject(desk.app, { record, ids: {} }, taken, invalidEventCode)))
    .catch(asError);
  if (receipt instanceof Error) desk.app.logger.error({ topic: record.origin.topic, error: receipt }, 'failed');
  return receipt;
}

function announce(
  { app: { clock, logger, metrics }, tracer }: Desk,
  record: CrmRecord,
  reading: Omit<Reading, 'event'>,
  report: (receipt: Receipt) => void,
): Arrival {
  const { kind, topic, partition, offset } = record.origin;
  const ids = logIds(reading.ids);
  const started = clock.elapsed();
  const span = tracer.receive(`receive ${topic}`, reading.trace, {
    'messaging.system': offset === undefined ? undefined : 'kafka',
    'messaging.destination.name': topic,
    'messaging.destination.partition.id': partition?.toString(),
    'messaging.kafka.offset': offset,
    'messaging.message.id': reading.ids.messageId,
  });
  logger.info({ ...ids, topic, partition, offset }, 'consumed');

  function finish(receipt: Receipt): void {
    report(receipt);
    if (receipt instanceof Error) {
      span.end(receipt.message);
      logger.error({ ...ids, topic, error: receipt }, 'failed');
      return;
    }
    span.end(receipt.ok ? undefined : receipt.refusal.code);
    if (receipt.ok && receipt.value === 'skipped-duplicate') logger.info(ids, 'skipped-duplicate');
    // Another version may be why it is invalid. An unreadable record has none.
    if (reading.contractVersion !== 1 && (receipt.ok || !Number.isNaN(reading.contractVersion))) {
      metrics.add(mismatchMetric);
      logger.warn({ ...ids, topic, contractVersion: reading.contractVersion }, 'contract-mismatch');
    }
    if (kind === 'document-requested') metrics.observe(durationMetric, clock.elapsed() - started);
  }
  return { ...reading, record, span, finish };
}

async function reject(
  app: App,
  { record, ids }: Pick<Arrival, 'record' | 'ids'>,
  refused: Refused,
  code: Letter['code'] = invalidCode,
): Promise<Refused> {
  const id = fingerprint(record);
  const { kept, store } = keep(record);
  await store(app);
  const { message: reason } = refused.refusal;
  const letter: Letter = {
    code,
    reason: { code: 'record-invalid', detail: reason },
    ...ids,
    record: kept,
    at: app.clock.now(),
  };
  const recorded = await execute(app, deadLetter, id, (state) => recordLetter(state, letter));
  if (recorded.ok && recorded.value.events.length > 0) reportLetter(app, id, letter);
  else app.logger.warn({ ...logIds(ids), code, reason, deadLetterId: id, repeated: true }, 'failed');
  return refused;
}

async function handleDeals(desk: Desk, byDeal: ReadonlyMap<string, ValidArrival[]>): Promise<void> {
  const all = [...byDeal.values()].flat();
  if (!all[0]) return;
  const keys = all.map(({ key }) => key);
  const index = await within(all[0].span.child('read-models read', { records: all.length }), () =>
    readIndex(desk.app, [...byDeal.keys()], keys),
  ).catch(asError);
  if (index instanceof Error) for (const { finish } of all) finish(index);
  else await Promise.all(Array.from(byDeal, ([id, line]) => desk.inTurn(id, () => handleDeal(desk, index, id, line))));
}

async function handleDeal(desk: Desk, index: ChatIndex, dealId: string, line: ValidArrival[]): Promise<void> {
  const keys = line.map(({ key }) => key);
  let loaded: Loaded<Chat> | undefined;
  let failure: Error | undefined;
  // All at once, so that they share a commit.
  const claims = await Promise.all(
    line.map(({ key, span }) =>
      within(span.child('claim', { dealId }), (claiming) =>
        claimForDeal(traced(desk.app, claiming), key, dealId, index.marks.get(key)),
      ).catch(asError),
    ),
  );
  for (const [place, arrival] of line.entries()) {
    const { event, span, finish } = arrival;
    const handle = async (handling: Span): Promise<Outcome> => {
      const app = traced(desk.app, handling);
      const claimed = claims[place];
      if (claimed instanceof Error) throw claimed;
      if (!claimed) return 'skipped-duplicate';
      const applied = await apply(app, arrival, loaded ?? (await loadChat(app, index, dealId, keys)));
      loaded = applied;
      return applied.outcome;
    };
    // After a failure the rest of the line waits too, which keeps the order.
    const receipt = failure ?? (await within(span.child(`handle ${event.kind}`, { dealId }), handle).then(ok, asError));
    if (receipt instanceof Error) failure = receipt;
    finish(receipt);
  }
}

async function apply(
  app: App,
  { event, record }: ValidArrival,
  known: Loaded<Chat>,
): Promise<Loaded<Chat> & { outcome: Outcome }> {
  const { dealId } = event;
  let decide: (state: Chat) => Decision<DealChatEvent>;
  if (event.kind === 'document-requested') {
    const { kept, store } = keep(record);
    // Once a chat has no backlog it never has one again, so the record cannot turn out to be needed after all.
    if (!known.state.membership || known.state.parkedCount > 0) await store(app);
    decide = (state) => requestDocument(state, { request: event.request, record: kept, at: app.clock.now() });
  } else {
    decide = (state) => setMembers(state, event, app.clock.now());
  }

  const executed = await execute(app, chat, dealId, decide, known);
  if (!executed.ok) throw new Error(executed.refusal.message);
  const { state, events } = executed.value;
  reportAppended(app, dealId, state, events);
  const outcome = events.length === 0 ? 'skipped-duplicate' : state.membership ? 'applied' : 'parked';
  if (!state.membership || state.parkedCount === 0) return { ...executed.value, outcome };
  await postBacklog(app, dealId);
  return { ...(await load(app, chat, dealId, executed.value)), outcome };
}
