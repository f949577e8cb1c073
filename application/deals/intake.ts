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
import { type Decision, emit } from '../../domain/kernel/aggregate.js';
import { ok, type Refused, type Result } from '../../domain/kernel/result.js';
import { asError } from '../ports/observability.js';
import { noSpan, type Span } from '../ports/tracer.js';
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

interface Arrival extends Pick<Reading, 'ids'> {
  record: CrmRecord;
  span: Span;
  finish: (receipt: Receipt) => void;
}

type ValidArrival = Arrival & { event: CrmEvent; key: string };

/** Even this many parked requests stay well below EventStoreDB's limit of 1 MiB an append. */
const maxLot = 25;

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
    const reading = readRecord(record.origin.kind, record, desk.app.clock.now());
    const { event } = reading;
    const arrival = announce(desk, record, reading, (receipt) => (receipts[place] = receipt));
    if (!event.ok) {
      apart.push(reject(traced(desk.app, arrival.span), arrival, event).catch(asError).then(arrival.finish));
      continue;
    }
    const { kind, messageId, dealId } = event.value;
    const line = byDeal.get(dealId) ?? [];
    line.push(Object.assign(arrival, { event: event.value, key: idempotencyKey(kind, messageId) }));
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
  reading: Reading,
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
  return { ids: reading.ids, record, span, finish };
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
  else await Promise.all(Array.from(byDeal, ([dealId, line]) => handleDeal(desk, index, dealId, line)));
}

async function handleDeal(desk: Desk, index: ChatIndex, dealId: string, line: ValidArrival[]): Promise<void> {
  // Claims need no turn, so those of every deal share one commit.
  const claiming = Promise.all(
    line.map(({ key, span }) =>
      within(span.child('claim', { dealId }), (own) =>
        claimForDeal(traced(desk.app, own), key, dealId, index.marks.get(key)),
      ).catch(asError),
    ),
  );
  await desk.inTurn(dealId, async () => {
    const claims = await claiming;
    const claimed: ValidArrival[] = [];
    let failure: Error | undefined;
    for (const [place, arrival] of line.entries()) {
      const claim = claims[place];
      // After a failure the rest of the line waits too, which keeps the order.
      if (claim instanceof Error) failure ??= claim;
      if (claim && !failure) claimed.push(arrival);
      else arrival.finish(failure ?? ok('skipped-duplicate'));
    }
    await handleInOrder(desk, index, dealId, claimed);
  });
}

async function handleInOrder(desk: Desk, index: ChatIndex, dealId: string, line: ValidArrival[]): Promise<void> {
  const keys = line.map(({ key }) => key);
  let loaded: Loaded<Chat> | undefined;
  let failure: Error | undefined;
  for (const lot of lotsOf(line)) {
    const spans = lot.map(({ span, event }) => span.child(`handle ${event.kind}`, { dealId }));
    const app = traced(desk.app, spans[0] ?? noSpan);
    let applied: Applied | undefined;
    try {
      if (!failure) applied = await apply(app, dealId, lot, loaded ?? (await loadChat(app, index, dealId, keys)));
    } catch (error) {
      failure = asError(error);
    }
    loaded = applied?.loaded;
    for (const [place, { finish }] of lot.entries()) {
      const outcome = applied?.outcomes[place];
      spans[place]?.end(failure?.message);
      finish(outcome ? ok(outcome) : asError(failure));
    }
  }
}

/** Requests that follow one another share an append. A membership may be large, and has its own. */
function lotsOf(line: ValidArrival[]): ValidArrival[][] {
  const isRequest = ({ event }: ValidArrival): boolean => event.kind === 'document-requested';
  const lots: ValidArrival[][] = [];
  for (const arrival of line) {
    const last = lots.at(-1);
    if (last && last.length < maxLot && isRequest(arrival) && last.every(isRequest)) last.push(arrival);
    else lots.push([arrival]);
  }
  return lots;
}

interface Applied {
  loaded: Loaded<Chat>;
  outcomes: Outcome[];
}

async function apply(app: App, dealId: string, lot: ValidArrival[], known: Loaded<Chat>): Promise<Applied> {
  const rules: ((state: Chat) => Decision<DealChatEvent>)[] = [];
  for (const { event, record } of lot) {
    if (event.kind === 'document-requested') {
      const { kept, store } = keep(record);
      // Once a chat has no backlog it never has one again, so the record cannot turn out to be needed after all.
      if (!known.state.membership || known.state.parkedCount > 0) await store(app);
      rules.push((state) => requestDocument(state, { request: event.request, record: kept, at: app.clock.now() }));
    } else {
      rules.push((state) => setMembers(state, event, app.clock.now()));
    }
  }

  let decided: (readonly DealChatEvent[])[] = [];
  function decideEach(state: Chat): Decision<DealChatEvent> {
    decided = [];
    for (const rule of rules) {
      const decision = rule((state = decided.at(-1)?.reduce(chat.evolve, state) ?? state));
      if (!decision.ok) return decision;
      decided.push(decision.value);
    }
    return emit(...decided.flat());
  }
  const executed = await execute(app, chat, dealId, decideEach, known);
  if (!executed.ok) throw new Error(executed.refusal.message);
  const { state, events } = executed.value;
  reportAppended(app, dealId, state, events);
  const outcomes = decided.map(({ length }) =>
    length === 0 ? 'skipped-duplicate' : state.membership ? 'applied' : 'parked',
  );
  if (!state.membership || state.parkedCount === 0) return { loaded: executed.value, outcomes };
  await postBacklog(app, dealId);
  return { loaded: await load(app, chat, dealId, executed.value), outcomes };
}
