import { asset, type AssetEvent } from '../../domain/content/asset.js';
import { conversation, type ConversationEvent } from '../../domain/conversations/conversation.js';
import { reply } from '../../domain/conversations/reply.js';
import { chunkId, delivery, type DeliveryEvent } from '../../domain/delivery/delivery.js';
import { expiry, type ExpiryEvent, type JobSummary, shorten } from '../../domain/delivery/expiry.js';
import { engagement } from '../../domain/engagement/engagement.js';
import { pollCopy } from '../../domain/engagement/poll.js';
import { emit, parseStream, streamOf } from '../../domain/kernel/aggregate.js';
import { assetIdsIn, message } from '../../domain/messages/message.js';
import { outbox, type OutboxEvent } from '../../domain/webhooks/outbox.js';
import { ledgerOrder } from '../../projections/delivery/ledger.js';
import { hasAny } from '../../projections/kernel/page.js';
import { messages } from '../../projections/messages/messages.js';
import { engagementId } from '../engagement/copies.js';
import { isMarker } from '../operations/erased.js';
import { logStart, type Position } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { readLog } from '../runtime/read-log.js';
import { execute, load } from '../runtime/streams.js';
import { giveWay, type Tenure } from './pass.js';
import { actsIn } from './summary.js';

const prefixes = [expiry.prefix, conversation.prefix, outbox.prefix];
const chunksAtOnce = 10;
const streamsAtOnce = 50;

/** Deletes what the summaries in that stretch of the log stand for. Every step is safe to repeat. */
export async function sweep(
  tenure: Tenure,
  after: Position,
  upTo: Position,
  check: () => Promise<void>,
): Promise<void> {
  const { app } = tenure;
  for await (const batch of readLog(app.log, after, upTo, prefixes)) {
    const small: (() => Promise<void>)[] = [];
    for (const recorded of batch) {
      const { prefix, id } = parseStream(recorded.stream);
      if (!prefixes.includes(prefix) || recorded.position > upTo) continue;
      const { position } = recorded;
      const event = recorded.event as ExpiryEvent | ConversationEvent | OutboxEvent;
      if (event.type === 'BroadcastExpired') for (const job of event.jobs) await sweepJob(tenure, id, job, position);
      if (event.type === 'WebhooksExpired') await sweepOutbox(tenure, recorded.stream, recorded.revision - event.kept);
      if (event.type === 'MessageExpired') small.push(() => sweepMessage(app, id, position, check));
      if (event.type === 'ConversationExpired')
        small.push(...event.replies.map((each) => () => sweepReply(app, each, position)));
    }
    do {
      await giveWay(tenure);
      await Promise.all(small.splice(0, streamsAtOnce).map((step) => step()));
    } while (small.length > 0);
  }
}

/** A stream that went on after its summary is not covered by it, and stays. So does an erasure's marker. */
async function discard({ log }: App, stream: string, summary: Position): Promise<void> {
  const last = await log.last(stream);
  if (last && last.position < summary && !isMarker(last.event)) await log.discard(last);
}

async function sweepJob(tenure: Tenure, broadcastId: string, summed: JobSummary, summary: Position): Promise<void> {
  const { app } = tenure;
  const { job, chunks } = summed;
  const wasEngaged = summed.tally !== undefined;
  let known = await load(app, expiry, broadcastId);
  for (let from = 0; from < chunks; from += chunksAtOnce) {
    const to = Math.min(from + chunksAtOnce, chunks);
    const shortened = await execute(app, expiry, broadcastId, (state) => shorten(state, job, to), known);
    if (shortened.ok) known = shortened.value;
    for (let number = from; number < to; number++) {
      await giveWay(tenure);
      await sweepChunk(app, job, number, summary, wasEngaged);
    }
  }
}

/** The chunk goes last, since only it leads to the streams of its copies. */
async function sweepChunk(app: App, job: string, number: number, summary: Position, wasEngaged = true): Promise<void> {
  const stream = streamOf(delivery, chunkId(job, number));
  const events = await app.log.read(stream, 0, Number.MAX_SAFE_INTEGER);
  const ofCopies = events.flatMap((recorded) => {
    const event = recorded.event as DeliveryEvent;
    if (event.type === 'RecipientDelivered' && event.pollId) return streamOf(pollCopy, `${job}-${event.pollId}`);
    if (event.type !== 'TargetsPlanned' || !wasEngaged) return [];
    return event.targets.map((_, place) =>
      streamOf(engagement, engagementId({ job, order: ledgerOrder(number, place) })),
    );
  });
  while (ofCopies.length > 0) {
    await Promise.all(ofCopies.splice(0, streamsAtOnce).map((each) => discard(app, each, summary)));
  }
  await discard(app, stream, summary);
}

async function sweepMessage(app: App, id: string, summary: Position, check: () => Promise<void>): Promise<void> {
  const { state } = await load(app, message, id);
  for (const file of state ? assetIdsIn(state) : []) await sweepFile(app, file, check);
  await sweepChunk(app, id, 0, summary);
  await discard(app, streamOf(message, id), summary);
}

/** A private file goes with the last message that has it, since no erasure could find it afterwards. */
async function sweepFile(app: App, id: string, check: () => Promise<void>): Promise<void> {
  const stream = streamOf(asset, id);
  const last = await app.log.last(stream);
  const event = last?.event as AssetEvent | undefined;
  if (!last || event?.type !== 'AssetStored' || !event.private) return;
  if (await hasAny(app.documents, messages, { where: [{ field: 'assetIds', eq: id }], orderBy: 'createdKey' })) return;
  const acts = await actsIn(app, stream);
  await check();
  await execute(app, expiry, id, async () => {
    // A repeat after a crash, or for another message with the same file, must not keep its lines twice.
    const isTold = ((await app.log.last(streamOf(expiry, id)))?.position ?? logStart) > last.position;
    return isTold ? emit() : emit({ type: 'FileExpired' as const, acts });
  });
  await app.log.discard(last);
}

async function sweepReply(app: App, id: string, summary: Position): Promise<void> {
  await sweepChunk(app, id, 0, summary, false);
  await discard(app, streamOf(reply, id), summary);
}

async function sweepOutbox(tenure: Tenure, stream: string, firstKept: number): Promise<void> {
  const { log } = tenure.app;
  for (;;) {
    const last = (await log.read(stream, 0, streamsAtOnce)).findLast(({ revision }) => revision < firstKept);
    if (!last) return;
    await log.discard(last);
    await giveWay(tenure);
  }
}
