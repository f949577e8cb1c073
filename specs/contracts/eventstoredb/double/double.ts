import { Server, ServerCredentials } from '@grpc/grpc-js';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { reservePort } from '../../../support/ports.js';
import { makeCertificate } from './certificate.js';
import { Database } from './database.js';
import { type Fault, Gate } from './gate.js';
import { readHandler } from './reads.js';
import { fromClient, shared } from './wire.js';
import { writeHandlers } from './writes.js';

export { forkDouble } from './fork.js';

export interface DoubleOptions {
  port?: number;
  /** `true` makes a certificate for this run. */
  tls?: boolean | { certFile: string; keyFile: string };
  /** Turns TLS on, as clients send no password without it. */
  credentials?: { username: string; password: string };
  /** False for a server from before that call. */
  batchAppend?: boolean;
}

const { StreamsService } = fromClient('../generated/streams_grpc_pb.js');
const { ServerFeaturesService } = fromClient('../generated/serverfeatures_grpc_pb.js');
const { SupportedMethod, SupportedMethods } = fromClient('../generated/serverfeatures_pb.js');
const { GossipService } = fromClient('../generated/gossip_grpc_pb.js');
const { ClusterInfo, EndPoint, MemberInfo } = fromClient('../generated/gossip_pb.js');

function supportedMethods() {
  const methods = Object.keys(StreamsService).map((name) =>
    new SupportedMethod().setServiceName('event_store.client.streams.streams').setMethodName(name.toLowerCase()),
  );
  return new SupportedMethods().setEventStoreServerVersion('24.10.0').setMethodsList(methods);
}

function clusterOfOne(port: number) {
  const member = new MemberInfo()
    .setInstanceId(new shared.UUID().setString(randomUUID()))
    .setState(MemberInfo.VNodeState.LEADER)
    .setIsAlive(true)
    .setHttpEndPoint(new EndPoint().setAddress('localhost').setPort(port));
  return new ClusterInfo().setMembersList([member]);
}

/** A one-node EventStoreDB in memory, on loopback. It has no projections, links, ACLs or persistent subscriptions. */
export async function startDouble(options: DoubleOptions = {}) {
  const { port = 0, credentials, tls = Boolean(credentials), batchAppend = true } = options;
  if (credentials && !tls) throw new Error('Credentials need TLS');
  const made = tls === true ? await makeCertificate() : undefined;
  const files = typeof tls === 'object' ? tls : made;
  const database = new Database();
  const gate = new Gate(credentials && `${credentials.username}:${credentials.password}`);
  gate.port = port || (await reservePort());
  let server: Server | undefined;

  /** Listens again, on the same port and with the same data. */
  async function start() {
    if (server) return;
    const next = new Server({ 'grpc.max_receive_message_length': 16 * 1024 * 1024 });
    const handlers = { ...writeHandlers(database, gate), read: readHandler(database, gate) };
    next.addService(StreamsService, batchAppend ? handlers : { ...handlers, batchAppend: undefined });
    next.addService(ServerFeaturesService, {
      getSupportedMethods: (call, done) => gate.admit(call.metadata, done, () => done(null, supportedMethods())),
    });
    next.addService(GossipService, { read: (_, done) => done(null, clusterOfOne(gate.port)) });
    const keys = files && [{ cert_chain: readFileSync(files.certFile), private_key: readFileSync(files.keyFile) }];
    const security = keys ? ServerCredentials.createSsl(null, keys) : ServerCredentials.createInsecure();
    await promisify(next.bindAsync.bind(next))(`127.0.0.1:${gate.port}`, security);
    server = next;
  }

  /** Cuts every connection, as a crash would. */
  async function stop() {
    server?.forceShutdown();
    server = undefined;
    database.restart();
  }

  async function close() {
    await stop();
    if (made) await rm(made.folder, { recursive: true, force: true });
  }

  await start().catch(async (error) => {
    await close();
    throw error;
  });
  const user = credentials && [credentials.username, credentials.password].map(encodeURIComponent).join(':');
  return {
    // TLS needs a name: Node does not send an address as the server name.
    url: files
      ? `esdb://${user ? `${user}@` : ''}localhost:${gate.port}?tlsCAFile=${encodeURIComponent(resolve(files.certFile))}`
      : `esdb://127.0.0.1:${gate.port}?tls=false`,
    port: gate.port,
    start,
    stop,
    close,
    inject: (fault: Fault) => gate.inject(fault),
    scavenge: () => database.scavenge(),
    stats: () => ({ ...gate.counts, subscriptions: gate.subscriptions.size }),
  };
}
