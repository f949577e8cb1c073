import type { ReadReq, ReadResp } from '@eventstore/db-client/generated/streams_pb.js';
import type { ServerWritableStream } from '@grpc/grpc-js';
import { randomUUID } from 'node:crypto';
import type { Database, Stored } from './database.js';
import type { Gate } from './gate.js';
import { identifier, nameOf, pb, type RpcError, shared, streamDeleted } from './wire.js';

type Call = ServerWritableStream<ReadReq, ReadResp>;

const pageSize = 32;

export function eventResponse(event: Stored, structuredId: boolean) {
  const id = new shared.UUID();
  if (structuredId) {
    const [high, low] = event.id.replaceAll('-', '').match(/.{16}/g)!;
    const signed = (hex) => `${BigInt.asIntN(64, BigInt(`0x${hex}`))}`;
    id.setStructured(
      new shared.UUID.Structured().setMostSignificantBits(signed(high)).setLeastSignificantBits(signed(low)),
    );
  } else id.setString(event.id);
  const record = new pb.ReadResp.ReadEvent.RecordedEvent()
    .setId(id)
    .setStreamIdentifier(identifier(event.stream))
    .setStreamRevision(`${event.revision}`)
    .setCommitPosition(`${event.offset}`)
    .setPreparePosition(`${event.offset}`)
    .setCustomMetadata(event.metadata)
    .setData(event.data);
  const ticks = `${event.createdMs}0000`;
  record.getMetadataMap().set('type', event.type).set('content-type', event.contentType).set('created', ticks);
  return new pb.ReadResp().setEvent(new pb.ReadResp.ReadEvent().setEvent(record).setCommitPosition(`${event.offset}`));
}

function matcher(filter: ReadReq.Options.FilterOptions | undefined): (event: Stored) => boolean {
  const expression = filter?.getEventType() ?? filter?.getStreamIdentifier();
  if (!expression) return () => true;
  const field = filter!.hasEventType() ? 'type' : 'stream';
  const prefixes = expression.getPrefixList();
  const regex = new RegExp(expression.getRegex());
  return (event) =>
    prefixes.length > 0 ? prefixes.some((prefix) => event[field].startsWith(prefix)) : regex.test(event[field]);
}

/** A stream and $all are both walked by a rising key: the revision or the offset. */
function sourceOf(database: Database, options: ReadReq.Options) {
  const stream = options.getStream();
  if (stream) {
    const name = nameOf(stream.getStreamIdentifier());
    return {
      name,
      from: stream.hasStart() ? 'start' : stream.hasEnd() ? 'end' : Number(stream.getRevision()),
      page: (from: number, count: number, backwards: boolean) => database.read(name, from, count, backwards),
      key: (event: Stored) => event.revision,
      before: (event: Stored) => event.revision - 1,
    } as const;
  }
  const all = options.getAll()!;
  return {
    name: '$all',
    from: all.hasStart() ? 'start' : all.hasEnd() ? 'end' : Number(all.getPosition()!.getCommitPosition()),
    page: (from: number, count: number, backwards: boolean) => database.readAll(from, count, backwards),
    key: (event: Stored) => event.offset,
    before: (event: Stored) => event.offset,
  } as const;
}

export const readHandler = (database: Database, gate: Gate) => (call: Call) => {
  const options = call.request.getOptions()!;
  const source = sourceOf(database, options);
  const matches = matcher(options.getFilter());
  let over = false;
  let wake = () => {};
  const nudge = () => wake();
  const woken = () => new Promise<void>((resolve) => (wake = resolve));

  function stall() {
    over = true;
    wake();
  }
  function finish(error?: RpcError) {
    stall();
    if (error) call.emit('error', error);
    else call.end();
  }
  async function send(response: ReadResp) {
    if (over || call.write(response)) return;
    while (!over && call.writableNeedDrain) await woken();
  }
  async function sendEvent(event: Stored) {
    gate.counts.eventsSent++;
    await send(eventResponse(event, !options.getUuidOption()?.hasString()));
  }

  async function read() {
    gate.counts.reads++;
    const backwards = options.getReadDirection() === pb.ReadReq.Options.ReadDirection.BACKWARDS;
    let from = source.from === 'start' ? 0 : source.from === 'end' ? Infinity : source.from;
    for (let left = Number(options.getCount()); left > 0 && !over;) {
      const page = source.page(from, pageSize, backwards);
      if (page === 'deleted') return finish(streamDeleted(source.name));
      if (page === 'not-found') {
        const missing = new pb.ReadResp.StreamNotFound().setStreamIdentifier(identifier(source.name));
        await send(new pb.ReadResp().setStreamNotFound(missing));
        break;
      }
      const last = page.at(-1);
      if (!last) break;
      for (const event of page) if (matches(event) && left-- > 0) await sendEvent(event);
      from = backwards ? source.before(last) : source.key(last) + 1;
    }
    finish();
  }

  async function subscribe() {
    gate.counts.subscribes++;
    const filter = options.getFilter();
    const interval = filter ? (filter.getMax() || pageSize) * filter.getCheckpointintervalmultiplier() : Infinity;
    const newest = source.page(Infinity, 1, true);
    const end = typeof newest !== 'string' && newest[0] ? source.key(newest[0]) : -1;
    let after = source.from === 'start' ? -1 : source.from === 'end' ? end : source.from;
    let [scanned, live] = [0, false];
    const checkpoint = () => {
      const reached = new pb.ReadResp.Checkpoint().setCommitPosition(`${after}`).setPreparePosition(`${after}`);
      return send(new pb.ReadResp().setCheckpoint(reached));
    };

    const confirmation = new pb.ReadResp.SubscriptionConfirmation().setSubscriptionId(randomUUID());
    await send(new pb.ReadResp().setConfirmation(confirmation));
    while (!over) {
      const page = source.page(after + 1, pageSize, false);
      if (page === 'deleted') return finish(streamDeleted(source.name));
      if (page !== 'not-found' && page.length > 0) {
        for (const event of page) {
          if (matches(event)) await sendEvent(event);
          after = source.key(event);
          if (++scanned % interval === 0) await checkpoint();
        }
      } else if (live) {
        await woken();
      } else {
        live = true;
        if (filter && scanned > 0) await checkpoint();
        await send(new pb.ReadResp().setCaughtUp(new pb.ReadResp.CaughtUp()));
      }
    }
  }

  const subscription = { drop: finish, stall };
  call.on('drain', nudge);
  for (const ending of ['cancelled', 'close']) {
    call.on(ending, () => {
      stall();
      gate.subscriptions.delete(subscription);
      database.watchers.delete(nudge);
    });
  }
  void gate.admit(call.metadata, finish, () => {
    if (over) return;
    if (!options.hasSubscription()) return read();
    gate.subscriptions.add(subscription);
    database.watchers.add(nudge);
    return subscribe();
  });
};
