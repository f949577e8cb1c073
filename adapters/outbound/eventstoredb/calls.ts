import type { Position as Offsets } from '@eventstore/db-client';
import shared from '@eventstore/db-client/generated/shared_pb.js';
import grpc from '@eventstore/db-client/generated/streams_grpc_pb.js';
import streams, { type ReadReq } from '@eventstore/db-client/generated/streams_pb.js';
import type { Duplex, Readable } from 'node:stream';
import { decodeAppended, decodeRead, encodeAppend } from './wire.js';

// The two gRPC calls that carry every event are made on the client's channel, but with the messages of wire.ts.

/** Takes `AppendRequest`s and gives `AppendAnswer`s. */
export type BatchCall = Duplex & { cancel(): void };

/** Gives what is `Heard`. */
export type SubscriptionCall = Readable & { cancel(): void };

type Coder = (message: never) => unknown;

export interface Service {
  makeBidiStreamRequest(path: string, encode: Coder, decode: Coder, ...settings: unknown[]): BatchCall;
  makeServerStreamRequest(path: string, encode: Coder, decode: Coder, ...sent: unknown[]): SubscriptionCall;
}

const { batchAppend, read } = grpc.StreamsService;

export const openBatchCall = (service: Service, settings: unknown[]): BatchCall =>
  service.makeBidiStreamRequest(batchAppend.path, encodeAppend, decodeAppended, ...settings);

export const openSubscription = (service: Service, settings: unknown[], after: Offsets | 'start'): SubscriptionCall =>
  service.makeServerStreamRequest(read.path, read.requestSerialize, decodeRead, allButSystemEvents(after), ...settings);

function allButSystemEvents(after: Offsets | 'start'): ReadReq {
  const { Options } = streams.ReadReq;
  const all = new Options.AllOptions();
  if (after === 'start') all.setStart(new shared.Empty());
  else {
    const { commit, prepare } = after;
    all.setPosition(new Options.Position().setCommitPosition(String(commit)).setPreparePosition(String(prepare)));
  }
  const filter = new Options.FilterOptions()
    .setEventType(new Options.FilterOptions.Expression().setRegex('^[^$].*'))
    .setCount(new shared.Empty())
    .setCheckpointintervalmultiplier(1);
  const options = new Options()
    .setAll(all)
    .setFilter(filter)
    .setSubscription(new Options.SubscriptionOptions())
    .setUuidOption(new Options.UUIDOption().setString(new shared.Empty()));
  return new streams.ReadReq().setOptions(options);
}
