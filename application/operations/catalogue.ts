import { z } from 'zod';
import type { ActNoted } from '../../domain/access/act.js';
import type { KeyEvent } from '../../domain/access/keys.js';
import type { UserEvent } from '../../domain/access/users.js';
import type { AmendmentEvent } from '../../domain/amendments/amendment.js';
import type { SavedSegmentEvent } from '../../domain/audiences/saved-segment.js';
import type { BroadcastEvent } from '../../domain/broadcasts/broadcast.js';
import type { DeadRunEvent } from '../../domain/broadcasts/dead-run.js';
import type { QuotaTaken } from '../../domain/broadcasts/quota.js';
import type { RollCalled } from '../../domain/broadcasts/roll-call.js';
import type { ButtonEvent } from '../../domain/content/answer-button.js';
import type { AssetEvent } from '../../domain/content/asset.js';
import type { BrandChanged } from '../../domain/content/brand.js';
import type { LinkEvent } from '../../domain/content/link.js';
import type { TemplateEvent } from '../../domain/content/mail-template.js';
import type { UploadEvent } from '../../domain/content/telegram-upload.js';
import type { WebCopyStored } from '../../domain/content/web-copy.js';
import type { ConversationEvent } from '../../domain/conversations/conversation.js';
import type { ReplyEvent } from '../../domain/conversations/reply.js';
import type { DealClaimEvent } from '../../domain/deals/claim.js';
import type { DeadLetterEvent, RecordPiece } from '../../domain/deals/dead-letter.js';
import type { DealChatEvent } from '../../domain/deals/deal-chat.js';
import type { BackCountEvent } from '../../domain/delivery/back-count.js';
import type { DeferralEvent } from '../../domain/delivery/deferral.js';
import type { DeliveryEvent } from '../../domain/delivery/delivery.js';
import type { ExpiryEvent } from '../../domain/delivery/expiry.js';
import type { LaneEvent } from '../../domain/delivery/lane.js';
import type { EngagementEvent } from '../../domain/engagement/engagement.js';
import type { PollEvent } from '../../domain/engagement/poll.js';
import type { PostClicked } from '../../domain/engagement/post-clicks.js';
import { type DomainEvent, parseStream } from '../../domain/kernel/aggregate.js';
import type { RequestEvent } from '../../domain/kernel/idempotency.js';
import type { InstallationEvent } from '../../domain/kernel/installation.js';
import type { ReactorEvent } from '../../domain/kernel/reactor.js';
import { reasonCodes } from '../../domain/kernel/reason.js';
import type { RetentionEvent } from '../../domain/kernel/retention.js';
import type { BotSettingsChanged } from '../../domain/leaders/bot-settings.js';
import type { MessageEvent } from '../../domain/messages/message.js';
import type { NoticeEvent } from '../../domain/notices/notice.js';
import type { ProgressEvent } from '../../domain/notices/progress.js';
import type { AddressEvent } from '../../domain/people/address.js';
import type { ErasureEvent } from '../../domain/people/erasures.js';
import type { FieldEvent } from '../../domain/people/field.js';
import type { InviteIssued } from '../../domain/people/invite.js';
import type { ListEvent } from '../../domain/people/list.js';
import type { MergeEvent } from '../../domain/people/merge.js';
import type { SourcePolicySet } from '../../domain/people/source-policy.js';
import type { SubscriberEvent } from '../../domain/people/subscriber.js';
import type { PolicyChanged } from '../../domain/policy/policy.js';
import type { PostEvent } from '../../domain/posts/post.js';
import type { SeriesEvent } from '../../domain/posts/series.js';
import type { TelegramChatEvent } from '../../domain/posts/telegram-chat.js';
import type { KeptTotalsEvent } from '../../domain/reports/kept-totals.js';
import type { CustomEventEvent } from '../../domain/sequences/custom-event.js';
import type { EnrolmentEvent } from '../../domain/sequences/enrolment.js';
import type { SequenceEvent } from '../../domain/sequences/sequence.js';
import type { EndpointEvent } from '../../domain/webhooks/endpoint.js';
import type { OutboxEvent } from '../../domain/webhooks/outbox.js';
import type { RestoreEvent } from '../runtime/installation.js';
import type { KnownEvents } from './upcasters.js';

type Shapes = ReadonlyMap<string, z.ZodType>;

/** The fields that readers rely on. The compiler asks for a line here when an event type is added. */
const shapes = <Event extends DomainEvent>(fields: Record<Event['type'], z.ZodRawShape>): Shapes =>
  new Map(Object.entries<z.ZodRawShape>(fields).map(([type, shape]) => [type, z.object(shape)]));

const text = z.string();
const number = z.number();
const record = z.object({});
const [at, target, targets] = [number, text, z.array(text)];
const reason = z.object({ code: z.enum(reasonCodes) });
const from = z.enum(['waiting', 'sending']);
const creation = { spec: z.object({ channel: text, audience: record, content: record }), estimate: number, at };
const [job, flag] = [text, z.boolean()];
const post = { job, spec: record, sendAt: number, at };
const payload = z.object({ dealId: text, documentId: text, documentType: text, title: text, dueAt: number.nullable() });
const card = z.object({
  seq: number,
  cardType: text,
  actionStatus: text,
  sourceEventId: text,
  addresseeId: text.nullable(),
  payload,
  createdAt: number,
});
const origin = z.object({ kind: text, topic: text });
const keptRecord = z.union([
  z.object({ origin, packed: text }),
  z.object({ origin, recordId: text, pieces: number }),
  z.object({ origin, customEventId: text }),
]);
const letter = z.object({ code: text, reason, record: keptRecord, at });
const sending = z.array(text);
const place = z.object({ step: text, status: text });

/** Every kind of stream that Vestnik writes. A backup from a shared store leaves out any that is not here. */
const catalogue = new Map(
  Object.entries({
    installation: shapes<InstallationEvent | RestoreEvent>({
      InstallationCreated: { secret: text, format: number },
      FormatUpgraded: { format: number },
      RestoreBegun: { checksum: text },
      RestoreFinished: {},
    }),
    users: shapes<UserEvent>({
      UserAdded: { id: text, login: text, role: text, link: record, at },
      UserRenamed: { id: text },
      UserRoleChanged: { id: text, role: text },
      UserDisabled: { id: text },
      UserEnabled: { id: text },
      UserRemoved: { id: text },
      SetupLinkIssued: { id: text, link: record },
      PasswordSet: { id: text, passwordHash: text },
    }),
    keys: shapes<KeyEvent>({
      KeyIssued: { id: text, name: text, scopes: z.array(text), tokenHash: text, at },
      KeyRevoked: { id: text, at },
    }),
    act: shapes<ActNoted>({ ActNoted: { action: text, subjectId: text } }),
    subscriber: shapes<SubscriberEvent>({
      SubscriberJoined: { joinKey: text, profile: record, at },
      SubscriberChanged: { changes: record, at },
      SubscriberSeen: { at },
      BotStarted: { at },
      SubscriberUnreachable: { channel: text, at },
      SubscriberClicked: { at },
      SubscriberReachable: { channel: text },
      SignUpConfirmed: { link: text, changes: record },
      SubscriberMerging: { into: text },
      SubscriberAbsorbed: { ids: z.array(text), changes: record, unreachableAt: record, memory: record },
      SubscriberMergedAway: { into: text },
      LeaderSuspended: {},
      LeaderReinstated: {},
      ConsentGiven: { category: text },
      ConsentWithdrawn: { category: text },
      SubscriberErased: { joinKey: text, fieldNames: z.array(text) },
    }),
    address: shapes<AddressEvent>({
      AddressClaimed: { subscriberId: text, turn: number },
      AddressSuppressed: {},
      AddressRevived: {},
    }),
    merge: shapes<MergeEvent>({ MergeRequested: { survivorId: text, otherId: text }, MergeFinished: {} }),
    erasure: shapes<ErasureEvent>({
      ErasureRequested: { subscriberId: text },
      ErasureExtended: { streams: z.array(text) },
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
      BroadcastFailed: { cause: reason },
      BroadcastCancelled: { at },
      BroadcastCompleted: { at },
      BroadcastReopened: {},
      BroadcastRecalled: { at },
      BroadcastCorrected: { content: record, version: number, at },
      ApprovalRequested: { number, at },
      BroadcastApproved: { at },
      BroadcastRejected: { reason: text, at },
      ApprovalWaived: { at },
      ApprovalLapsed: {},
    }),
    quota: shapes<QuotaTaken>({ QuotaTaken: { broadcastId: text } }),
    botsettings: shapes<BotSettingsChanged>({ BotSettingsChanged: { changes: record } }),
    rollcall: shapes<RollCalled>({ RollCalled: { listed: number, leftOut: record, revision: number, final: flag } }),
    amendment: shapes<AmendmentEvent>({ AmendmentFailed: { cause: reason }, AmendmentResumed: {} }),
    delivery: shapes<DeliveryEvent>({
      TargetsPlanned: { targets, cursor: text.nullable() },
      AttemptsStarted: { targets, contentVersion: number },
      PlaceGivenBack: { target, countedOn: text },
      RecipientsDeferred: { targets, until: number, notBefore: number, under: text, at },
      DeferralsLifted: { targets },
      RecipientDelivered: { target, messageIds: z.array(z.unknown()), at },
      RecipientFailed: { target, from, reason },
      RecipientUnknown: { target, from, reason },
      RecipientsSkipped: { targets, reason },
      AttemptReleased: { target, reachedProvider: z.boolean() },
      AttemptRefused: { target, notBefore: number, at },
      AttemptInDoubt: { target, notBefore: number },
      DeliveryConfirmed: { target, from: text, at },
      DoubtForgiven: { target },
      MessageIdsLearned: { target, messageIds: z.array(number) },
      RecipientsRequeued: { targets, from: text },
      RecipientResolved: { target, as: z.enum(['sent', 'skipped']) },
    }),
    progress: shapes<ProgressEvent>({
      ProgressRequested: { job: text, readerId: text, round: number },
      ProgressMessageSent: { messageId: number },
      ProgressClosed: { broadcastRevision: number },
    }),
    notice: shapes<NoticeEvent>({ NoticeRaised: { sender: text, about: record, at }, NoticeSettled: {} }),
    endpoint: shapes<EndpointEvent>({
      EndpointAdded: { spec: z.object({ url: text, events: z.array(text), active: flag }), seed: text, at },
      EndpointChanged: { changes: record },
      EndpointSecretRotated: { seed: text, overlapUntil: number, at },
      EndpointGone: {},
      EndpointRemoved: {},
    }),
    outbox: shapes<OutboxEvent>({
      WebhooksQueued: { events: z.array(z.object({ id: text, type: text, at, data: record })), at },
      WebhooksAttempted: { attempts: z.array(z.object({ id: text, at, reason: reason.optional() })) },
      WebhooksExpired: { kept: number },
      WebhooksReplayed: { ids: z.array(text), at },
    }),
    reactor: shapes<ReactorEvent>({
      ReactorStarted: {},
      ReactorAdvanced: { to: z.object({ stream: text, revision: number, id: text }) },
      ReactorHeld: {},
      ReactorResumed: {},
    }),
    request: shapes<RequestEvent>({
      RequestClaimed: { fingerprint: text, resourceId: text },
      RequestCompleted: {},
      RequestRefused: {},
    }),
    chat: shapes<DealChatEvent>({
      ChatMembersSet: {
        key: text,
        membership: z.object({ members: z.array(z.object({ userId: text })), asOf: number }),
        at,
      },
      OutdatedMembersIgnored: { key: text },
      DocumentCardPosted: { key: text, card, wasParked: flag },
      DocumentCardsClosed: { documentId: text, messageIds: z.array(text), status: z.enum(['Completed', 'Cancelled']) },
      RequestParked: { key: text, request: z.object({ messageId: text, payload }), record: keptRecord, at },
      ParkedRequestDeadLettered: { key: text, messageId: text, letterId: text, letter },
      ClosedRequestDropped: { messageId: text },
    }),
    claim: shapes<DealClaimEvent>({ KeyClaimed: { dealId: text, turn: number } }),
    deadletter: shapes<DeadLetterEvent>({
      DeadLetterRecorded: { letter },
      DeadLetterCopied: {},
      DeadLetterReplayed: {},
      DeadLetterDiscarded: {},
    }),
    publication: shapes<PostEvent>({
      PublicationScheduled: post,
      OccurrenceSkipped: { ...post, reason },
      PublicationChanged: { job, changes: record, at },
      PublicationClaimed: { attempt: number, address: text, at },
      PublicationPublished: { job, messageIds: z.array(number), at },
      PublicationFailed: { job, reason, at },
      PublicationInDoubt: { job, reason, at },
      PublicationCancelled: { job, at },
      PublicationRetried: { job, sendAt: number, at },
      PublicationPinned: { job },
      PinFailed: { job, reason, at },
      PublicationRecalled: { job, at },
      PublicationCorrected: { job, content: record, version: number, at },
      NoticeGiven: { number },
    }),
    series: shapes<SeriesEvent>({
      SeriesStarted: { spec: record, repeat: record, nextAt: number, at },
      SeriesChanged: { changes: record, at },
      SeriesPaused: {},
      SeriesResumed: { nextAt: number },
      SeriesEnded: {},
      OccurrenceDue: { instant: number, skipped: flag },
      OccurrenceCreated: {},
    }),
    telegramchat: shapes<TelegramChatEvent>({
      ChatNoted: { facts: z.object({ id: number }) },
      ChatMoved: { to: number },
    }),
    message: shapes<MessageEvent>({
      MessageAccepted: { spec: z.object({ channel: text, subscriberId: text, content: record }), at },
      MessageStopped: { cause: reason },
      MessageResumed: {},
      MessageCancelled: {},
      MessageErased: { spec: z.object({ channel: text, subscriberId: text, content: record }), createdAt: number },
    }),
    sequence: shapes<SequenceEvent>({
      SequenceSaved: { definition: z.object({ trigger: record, steps: z.array(record) }), removed: record, at },
      SequenceResumed: { sending },
      SequencePaused: { sending },
      SequenceStopped: { sending, cause: reason },
      SequenceDeleted: { sending },
      AdmissionOrdered: { admission: z.object({ id: text, audience: record, at }) },
      AdmissionFinished: {},
    }),
    enrolment: shapes<EnrolmentEvent>({
      Enrolled: { place, at },
      EnrolmentMoved: { place, at },
      EnrolmentFinished: { at },
      EnrolmentLeft: { why: text, at },
    }),
    customevent: shapes<CustomEventEvent>({
      CustomEventReceived: { subscriberId: text, name: text, data: record, at },
      RefusedEventKept: { subscriberId: text, text, at },
      CustomEventErased: { subscriberId: text, at },
    }),
    engagement: shapes<EngagementEvent>({
      CopyOpened: { job, target, at },
      LinkClicked: { job, target, link: text, at },
      CopyBounced: { job, target, class: text, at },
      CopyComplainedOf: { job, target, at },
      RecipientUnsubscribed: { job, target, at },
      CopyRepliedTo: { job, target, at },
    }),
    reply: shapes<ReplyEvent>({
      ReplyReceived: { subscriberId: text, sender: text, content: record, at },
      RelayStopped: { cause: reason },
      ReplyErased: { subscriberId: text, sender: text, at },
    }),
    conversation: shapes<ConversationEvent>({
      ConversationRead: { upTo: number },
      ConversationClosed: { upTo: number },
      ConversationReopened: {},
      ConversationExpired: { replies: z.array(text), answers: z.array(text), relays: record, lastAt: number },
    }),
    deadrun: shapes<DeadRunEvent>({
      DeadRunFound: { domain: text, dead: number, tried: number, at },
      DeadRunJudged: { domain: text, verdict: text, at },
    }),
    list: shapes<ListEvent>({
      ListCreated: { title: text, at },
      ListChanged: { changes: record },
      ListTitleClaimed: { key: text },
      ListDeleted: {},
    }),
    segment: shapes<SavedSegmentEvent>({ SegmentSaved: { name: text, segment: record, at }, SegmentDeleted: {} }),
    field: shapes<FieldEvent>({ FieldHidden: {}, FieldShown: {} }),
    policy: shapes<SourcePolicySet>({ SourcePolicySet: { allowed: z.array(text).nullable() } }),
    servicepolicy: shapes<PolicyChanged>({ PolicyChanged: { changes: record, at } }),
    template: shapes<TemplateEvent>({ TemplateSaved: { name: text, content: record, at }, TemplateDeleted: {} }),
    brand: shapes<BrandChanged>({ BrandChanged: { changes: record, at } }),
    webcopy: shapes<WebCopyStored>({ WebCopyStored: { copy: z.object({ source: record }) } }),
    button: shapes<ButtonEvent>({ ButtonStored: { set: record } }),
    poll: shapes<PollEvent>({ PollCounted: { job, votes: record, change: record, updateId: number, at } }),
    postclicks: shapes<PostClicked>({ PostClicked: { clicks: record, at } }),
    link: shapes<LinkEvent>({ LinkStored: { url: text } }),
    asset: shapes<AssetEvent>({
      AssetPieceStored: { base64: text },
      AssetStored: { contentType: text, size: number },
      AssetErased: {},
    }),
    record: shapes<RecordPiece>({ RecordPieceKept: { text } }),
    upload: shapes<UploadEvent>({ FileUploaded: { fileId: text } }),
    deferral: shapes<DeferralEvent>({ JobDeferred: { until: number, requeues: number } }),
    backcount: shapes<BackCountEvent>({
      EarlierCopiesCounted: { copies: z.array(z.tuple([job, target, at])) },
      CountedBack: { capSetAt: number, hours: number },
    }),
    lane: shapes<LaneEvent>({ WaitImposed: { until: number } }),
    expiry: shapes<ExpiryEvent>({
      LedgerWanted: { at },
      BroadcastExpired: { jobs: z.array(z.object({ job, counts: record, chunks: number, breakdowns: record })), at },
      MessageExpired: { status: text, origin: record, acts: z.array(record), at },
      FileExpired: { acts: z.array(record) },
      LedgerShortened: { job, beforeChunk: number },
    }),
    totals: shapes<KeptTotalsEvent>({ TotalsMarked: { owner: text }, TotalsKept: { cells: z.array(record) } }),
    retention: shapes<RetentionEvent>({ RoundBegun: {}, RoundSealed: {}, RoundFinished: {} }),
    probe: shapes({ WritesRecovered: {} }),
  }),
);

export const streamPrefixes = [...catalogue.keys()];

/** Tells our streams from those of other applications on the same EventStoreDB. */
export function isOurs(stream: string): boolean {
  return stream.includes('-') && catalogue.has(parseStream(stream).prefix);
}

export const knownEvents: KnownEvents = new Map(
  Array.from(catalogue, ([prefix, types]) => [prefix, new Set(types.keys())]),
);

/** What is wrong with a stored event, as far as the catalogue can tell. It never quotes a value. */
export function flawOf(stream: string, event: unknown): string | undefined {
  const type = (event as Partial<DomainEvent> | null)?.type;
  if (typeof type !== 'string') return 'the event has no type';
  const known = catalogue.get(parseStream(stream).prefix);
  if (!known) return undefined;
  const parsed = known.get(type)?.safeParse(event);
  if (!parsed) return `${type} is an unknown event`;
  return parsed.error && `${type} is malformed: ${parsed.error.issues.map(({ path }) => path.join('.')).join(', ')}`;
}
