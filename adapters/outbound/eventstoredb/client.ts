import { type BaseOptions, EventStoreDBClient, type Position as Offsets } from '@eventstore/db-client';
import grpc from '@eventstore/db-client/generated/streams_grpc_pb.js';
import { randomInt } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { openBatchCall, openSubscription, type Service, type SubscriptionCall } from './calls.js';
import { type SharedAppends, sharedAppends } from './shared-appends.js';
import { type Address, connectionString } from './url.js';

/** The unpublished members of client 6.2 that are used or replaced below. docs/dependencies.md says how to upgrade it. */
interface Internals {
  supports: () => Promise<boolean>;
  handleError: () => Promise<void>;
  createChannel: () => Promise<{ close(): void }>;
  getGRPCClient: (service: unknown, name: string) => Promise<Service>;
  callArguments: (options: BaseOptions, call: { deadline: number }) => unknown[];
}

export interface Dialled {
  client: EventStoreDBClient;
  append: SharedAppends['append'];
  subscribe: (after: Offsets | 'start') => Promise<SubscriptionCall>;
  hangUp: () => Promise<void>;
}

/** A client with a TCP connection of its own, made on first use. It never reconnects: the caller dials again. */
export function dial(address: Address, callOptions: BaseOptions): Dialled {
  // gRPC obeys `https_proxy`, which is meant for the outside world, and the client passes on no option against that.
  // This list of exceptions holds an empty suffix, which every host has, even one that is discovered later.
  if (!process.env.grpc_proxy) process.env.no_grpc_proxy = ',';
  const options = {
    ...address.options,
    throwOnAppendFailure: 'true',
    maxDiscoverAttempts: '1',
    // gRPC shares one connection among clients with equal settings, even a dead one with a back-off of minutes.
    keepAliveTimeout: String(randomInt(10_000, 60_000)),
  };
  const client = EventStoreDBClient.connectionString(connectionString({ ...address, options }));
  const internals = client as unknown as Internals;

  // Makes `appendToStream` a plain Append. A failure of its BatchAppend rejects the appends of every client.
  internals.supports = () => Promise.resolve(false);
  // The client's reconnection closes the channel under calls that are starting, and leaks their rejections.
  internals.handleError = () => Promise.resolve();
  // Its `dispose` leaves channels open.
  const channels: ReturnType<Internals['createChannel']>[] = [];
  const { createChannel } = internals;
  internals.createChannel = () => {
    const channel = createChannel();
    channels.push(channel);
    return channel;
  };

  const service = (): Promise<Service> => internals.getGRPCClient(grpc.StreamsClient, 'streams');
  const settings = (): unknown[] => internals.callArguments(callOptions, { deadline: Infinity });
  const { append, close } = sharedAppends(async () => openBatchCall(await service(), settings()));
  const subscribe: Dialled['subscribe'] = async (after) => openSubscription(await service(), settings(), after);

  async function hangUp(): Promise<void> {
    await close();
    // A failed discovery leaves nothing to close, and the call that needed it has reported it.
    const settled = await Promise.allSettled(channels);
    // Calls that waited for the channel must start first: on a closed one they throw where nobody can catch it.
    await nextTurn();
    for (const channel of settled) if (channel.status === 'fulfilled') channel.value.close();
  }

  return { client, append, subscribe, hangUp };
}
