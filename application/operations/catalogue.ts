import { z } from 'zod';
import type { AddressEvent } from '../../domain/address.js';
import { type DomainEvent, parseStream } from '../../domain/aggregate.js';
import type { AmendmentEvent } from '../../domain/amendment.js';
import type { BroadcastEvent } from '../../domain/broadcast.js';
import type { RecordPiece } from '../../domain/dead-letter.js';
import type { DeliveryEvent } from '../../domain/delivery.js';
import type { RequestEvent } from '../../domain/idempotency.js';
import type { InstallationEvent } from '../../domain/installation.js';
import type { LaneEvent } from '../../domain/lane.js';
import type { ProgressEvent } from '../../domain/progress.js';
import type { ErasureEvent } from '../../domain/subscriber-erasures.js';
import type { InviteIssued } from '../../domain/subscriber-invite.js';
import type { SubscriberEvent } from '../../domain/subscriber.js';
import type { UploadEvent } from '../../domain/telegram-upload.js';
import { projections } from '../../projections/all.js';
import type { RestoreEvent } from '../installation.js';

type Shapes = ReadonlyMap<string, z.ZodType>;

/** The fields that readers rely on. The compiler asks for a line here when an event type is added. */
const shapes = <Event extends DomainEvent>(fields: Record<Event['type'], z.ZodRawShape>): Shapes =>
  new Map(Object.entries<z.ZodRawShape>(fields).map(([type, shape]) => [type, z.object(shape)]));

const text = z.string();
const number = z.number();
const record = z.object({});
const [at, target, reason, targets] = [number, text, text, z.array(text)];
const from = z.enum(['waiting', 'sending']);
const creation = { spec: z.object({ channel: text, audience: record, content: record }), estimate: number, at };

/** Every category of stream that Vestnik writes. One that a projection reads counts as ours even if it is not here. */
const catalogue = new Map(
  Object.entries({
    installation: shapes<InstallationEvent | RestoreEvent>({
      InstallationCreated: { secret: text, format: number },
      RestoreBegun: { checksum: text },
      RestoreFinished: {},
    }),
    subscriber: shapes<SubscriberEvent>({
      SubscriberJoined: { joinKey: text, profile: record, at },
      SubscriberChanged: { changes: record, at },
      SubscriberSeen: { at },
      SubscriberUnreachable: { channel: text, at },
      ConsentGiven: { category: text },
      ConsentWithdrawn: { category: text },
      SubscriberErased: { joinKey: text, fieldNames: z.array(text) },
    }),
    address: shapes<AddressEvent>({ AddressClaimed: { subscriberId: text, turn: number }, AddressSuppressed: {} }),
    erasure: shapes<ErasureEvent>({
      ErasureRequested: { subscriberId: text },
      ErasureFinished: { subscriberId: text },
    }),
    invite: shapes<InviteIssued>({ InviteIssued: { leaderId: text } }),
    broadcast: shapes<BroadcastEvent>({
      BroadcastDrafted: creation,
      BroadcastScheduled: creation,
      BroadcastChanged: { changes: record, estimate: number, at },
      BroadcastStarted: { estimate: number, at },
      BroadcastPaused: {},
      BroadcastResumed: {},
      BroadcastFailed: { cause: text },
      BroadcastCancelled: { at },
      BroadcastCompleted: { at },
      BroadcastReopened: {},
      BroadcastRecalled: { at },
      BroadcastCorrected: { content: record, version: number, at },
    }),
    amendment: shapes<AmendmentEvent>({ AmendmentFailed: { cause: text }, AmendmentResumed: {} }),
    delivery: shapes<DeliveryEvent>({
      TargetsPlanned: { targets, cursor: text.nullable() },
      AttemptsStarted: { targets, contentVersion: number },
      RecipientDelivered: { target, messageIds: z.array(z.unknown()), at },
      RecipientFailed: { target, from, reason },
      RecipientUnknown: { target, from, reason },
      RecipientsSkipped: { targets, reason },
      AttemptReleased: { target, reachedProvider: z.boolean() },
      AttemptRefused: { target, notBefore: number, at },
      AttemptInDoubt: { target, notBefore: number },
      DeliveryConfirmed: { target, from: text, at },
      DoubtForgiven: { target },
      RecipientsRequeued: { targets, from: text },
      RecipientResolved: { target, as: z.enum(['sent', 'skipped']) },
    }),
    progress: shapes<ProgressEvent>({
      ProgressRequested: { job: text, readerId: text, round: number },
      ProgressMessageSent: { messageId: number },
      ProgressClosed: { broadcastRevision: number },
    }),
    request: shapes<RequestEvent>({
      RequestClaimed: { fingerprint: text, resourceId: text },
      RequestCompleted: {},
      RequestRefused: {},
    }),
    record: shapes<RecordPiece>({ RecordPieceKept: { text } }),
    upload: shapes<UploadEvent>({ FileUploaded: { fileId: text } }),
    lane: shapes<LaneEvent>({ WaitImposed: { until: number } }),
    probe: shapes({ WritesRecovered: {} }),
  }),
);

/** Tells our streams from those of other applications on the same EventStoreDB. */
export function isOurs(stream: string): boolean {
  const { category } = parseStream(stream);
  return stream.includes('-') && (catalogue.has(category) || projections.some((each) => each.category === category));
}

/** What is wrong with a stored event, as far as the catalogue can tell. It never quotes a value. */
export function flawOf(stream: string, event: unknown): string | undefined {
  const type = (event as Partial<DomainEvent> | null)?.type;
  if (typeof type !== 'string') return 'the event has no type';
  const known = catalogue.get(parseStream(stream).category);
  if (!known) return undefined;
  const parsed = known.get(type)?.safeParse(event);
  if (!parsed) return `${type} is an unknown event`;
  return parsed.error && `${type} is malformed: ${parsed.error.issues.map(({ path }) => path.join('.')).join(', ')}`;
}
