import { act, notedActions } from '../../domain/access/act.js';
import { keys } from '../../domain/access/keys.js';
import { users } from '../../domain/access/users.js';
import { savedSegment } from '../../domain/audiences/saved-segment.js';
import { broadcast } from '../../domain/broadcasts/broadcast.js';
import { deadRuns } from '../../domain/broadcasts/dead-run.js';
import { broadcastActs } from '../../domain/broadcasts/history.js';
import { asset } from '../../domain/content/asset.js';
import { brand } from '../../domain/content/brand.js';
import { mailTemplate } from '../../domain/content/mail-template.js';
import { conversation } from '../../domain/conversations/conversation.js';
import { deadLetter } from '../../domain/deals/dead-letter.js';
import { chat } from '../../domain/deals/deal-chat.js';
import { reactor } from '../../domain/kernel/reactor.js';
import { botSettings } from '../../domain/leaders/bot-settings.js';
import { message } from '../../domain/messages/message.js';
import { erasures } from '../../domain/people/erasures.js';
import { field } from '../../domain/people/field.js';
import { list } from '../../domain/people/list.js';
import { merges } from '../../domain/people/merge.js';
import { sourcePolicy } from '../../domain/people/source-policy.js';
import { subscriber } from '../../domain/people/subscriber.js';
import { policy } from '../../domain/policy/policy.js';
import { post } from '../../domain/posts/post.js';
import { series } from '../../domain/posts/series.js';
import { customEvent } from '../../domain/sequences/custom-event.js';
import { sequence } from '../../domain/sequences/sequence.js';
import { endpoint } from '../../domain/webhooks/endpoint.js';
import { projection } from '../kernel/projection.js';
import { audited, auditTrail, entryFor } from './trail.js';

const changedKeys = (event: object): string[] => ('changes' in event ? Object.keys(event.changes ?? {}) : []);

/** Every event that the trail shows. The console words each action, and does not compile until it words a new one. */
const sources = [
  audited(
    users,
    {
      UserAdded: 'user.added',
      UserRenamed: 'user.renamed',
      UserRoleChanged: 'user.role-changed',
      UserDisabled: 'user.disabled',
      UserEnabled: 'user.enabled',
      UserRemoved: 'user.removed',
      SetupLinkIssued: 'user.link-issued',
      PasswordSet: 'user.password-set',
    },
    { subjectOf: ({ id }) => id, particularsOf: (event) => ('role' in event ? [event.role] : []) },
  ),
  audited(
    keys,
    { KeyIssued: 'key.issued', KeyRevoked: 'key.revoked' },
    { subjectOf: ({ id }) => id, particularsOf: (event) => ('scopes' in event ? event.scopes : []) },
  ),
  audited(policy, { PolicyChanged: 'policy.changed' }, { particularsOf: changedKeys }),
  audited(botSettings, { BotSettingsChanged: 'bot.changed' }, { particularsOf: changedKeys }),
  audited(brand, { BrandChanged: 'brand.changed' }, { particularsOf: changedKeys }),
  audited(
    subscriber,
    {
      SubscriberJoined: 'subscriber.added',
      SubscriberChanged: 'subscriber.changed',
      SubscriberReachable: 'subscriber.unsuppressed',
      LeaderSuspended: 'subscriber.suspended',
      LeaderReinstated: 'subscriber.reinstated',
      ConsentGiven: 'subscriber.consent-given',
      ConsentWithdrawn: 'subscriber.consent-withdrawn',
    },
    { particularsOf: changedKeys, cutBy: 'SubscriberErased' },
  ),
  audited(erasures, { ErasureRequested: 'subscriber.erased' }, { subjectOf: ({ subscriberId }) => subscriberId }),
  audited(
    merges,
    { MergeRequested: 'subscriber.merged' },
    { subjectOf: (event, id) => ('survivorId' in event ? event.survivorId : id) },
  ),
  audited(list, { ListCreated: 'list.created', ListChanged: 'list.changed', ListDeleted: 'list.deleted' }),
  audited(field, { FieldHidden: 'field.hidden', FieldShown: 'field.shown' }),
  audited(sourcePolicy, { SourcePolicySet: 'source.policy-set' }),
  audited(savedSegment, { SegmentSaved: 'segment.saved', SegmentDeleted: 'segment.deleted' }),
  audited(asset, { AssetStored: 'file.uploaded' }, { cutBy: 'AssetErased' }),
  audited(mailTemplate, { TemplateSaved: 'template.saved', TemplateDeleted: 'template.deleted' }),
  audited(broadcast, broadcastActs, { particularsOf: changedKeys }),
  audited(deadRuns, { DeadRunJudged: 'broadcast.dead-run-judged' }),
  audited(
    message,
    { MessageAccepted: 'message.sent', MessageCancelled: 'message.cancelled', MessageResumed: 'message.retried' },
    { cutBy: 'MessageErased' },
  ),
  audited(conversation, { ConversationClosed: 'conversation.closed', ConversationReopened: 'conversation.reopened' }),
  audited(
    post,
    {
      PublicationScheduled: 'publication.scheduled',
      PublicationChanged: 'publication.changed',
      PublicationCancelled: 'publication.cancelled',
      PublicationRetried: 'publication.retried',
      PublicationRecalled: 'publication.recalled',
      PublicationCorrected: 'publication.corrected',
    },
    { particularsOf: changedKeys },
  ),
  audited(
    series,
    {
      SeriesStarted: 'series.started',
      SeriesChanged: 'series.changed',
      SeriesPaused: 'series.paused',
      SeriesResumed: 'series.resumed',
      SeriesEnded: 'series.ended',
    },
    { particularsOf: changedKeys },
  ),
  audited(sequence, {
    SequenceSaved: 'sequence.saved',
    SequenceResumed: 'sequence.resumed',
    SequencePaused: 'sequence.paused',
    SequenceDeleted: 'sequence.deleted',
    AdmissionOrdered: 'sequence.audience-enrolled',
  }),
  audited(
    customEvent,
    { CustomEventReceived: 'subscriber.event-sent' },
    { subjectOf: ({ subscriberId }) => subscriberId, cutBy: 'CustomEventErased' },
  ),
  audited(chat, { DocumentCardsClosed: 'deal.cards-closed' }),
  audited(deadLetter, { DeadLetterReplayed: 'dead-letter.replayed', DeadLetterDiscarded: 'dead-letter.discarded' }),
  audited(
    endpoint,
    {
      EndpointAdded: 'webhook.added',
      EndpointChanged: 'webhook.changed',
      EndpointSecretRotated: 'webhook.secret-rotated',
      EndpointRemoved: 'webhook.deleted',
    },
    { particularsOf: changedKeys },
  ),
  audited(reactor, { ReactorResumed: 'reactor.resumed' }),
];

const noted = projection(act, {
  version: 'audit-act-1',
  collections: [auditTrail],
  project: ({ action, subjectId }, source) =>
    source.envelope ? [entryFor(act.prefix, source, source.envelope, { action, subjectId, particulars: [] })] : [],
});

export const auditProjections = [noted, ...sources.map((source) => source.projection)];

export type AuditAction = (typeof notedActions)[number] | (typeof sources)[number]['actions'][number];

export const auditActions = [
  ...new Set<AuditAction>([...notedActions, ...sources.flatMap(({ actions }): AuditAction[] => actions)]),
];
