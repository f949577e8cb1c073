import type { DeliveryEvent } from '../../domain/delivery/delivery.js';
import {
  answers,
  changes,
  commands,
  limitActs,
  oversightActs,
  portCalls,
  sequenceActs,
  webhookActs,
} from './history.js';
import type { Stage } from './stage.js';

const named = (group: string, names: readonly string[]) => names.map((name) => `${group}: ${name}`);

const byEvent: Record<string, string> = {
  RecipientDelivered: 'sent',
  RecipientFailed: 'failed',
  RecipientsSkipped: 'skipped',
  RecipientUnknown: 'unknown',
  AttemptRefused: 'singled out',
  DoubtForgiven: 'doubt forgiven',
  AttemptInDoubt: 'resend after a doubt',
  JobDeferred: 'job deferred',
  WaitImposed: 'lane waited',
  BroadcastFailed: 'broadcast stopped',
  BroadcastReopened: 'broadcast reopened',
  PublicationPublished: 'post published',
  PublicationInDoubt: 'post in doubt',
  PublicationFailed: 'post failed',
  PublicationPinned: 'post pinned',
  OccurrenceCreated: 'occurrence made',
  OccurrenceSkipped: 'occurrence skipped',
  EnrolmentFinished: 'sequence finished',
  EnrolmentLeft: 'sequence left',
  SequenceStopped: 'sequence stopped',
  DocumentCardPosted: 'card posted',
  ParkedRequestDeadLettered: 'dead letter',
};

/** What a run must reach, or its silence proves little. */
export const required = [
  ...named('action', ['broadcast', 'campaign', 'message', 'post', 'series', 'CRM event', ...commands, ...changes]),
  ...named('fault', [
    'crash at a port call',
    'freeze at a port call',
    'fail at a port call',
    'crash between calls',
    'freeze between calls',
    'clean restart',
    'frozen holder woke',
    'append landed and timed out',
    'append landed late',
    'clock skew',
    'lagging projections',
    'batch half written',
    'batch redelivered',
    'read models dropped',
    'rebuilt during sending',
    'clock set back',
    'outage of the log',
    'outage of the documents',
  ]),
  ...named('provider', ['delivered', ...answers, 'probe failed']),
  ...named('outcome', [
    ...Object.values(byEvent),
    'failed at the third refusal',
    'stopped by unexplained errors',
    'unknown after three doubts',
    'attempt found open',
    'attempt taken back',
    'doubt put down to an outage',
    'second copy received',
    'a message waited for its turn',
    'copy edited',
    'copy deleted',
  ]),
  'action: by a further sender',
  'action: sequence',
  ...named('sequence', sequenceActs),
  ...named('oversight', oversightActs),
  ...named('limits', [...limitActs, 'skipped at the cap', 'reached in the morning', 'reached at their local time']),
  'lane: handed over',
  ...named('webhooks', [...webhookActs, 'a dead endpoint', 'retried', 'repeated after a fault']),
  ...named('backlog', ['one-chat', 'backing-off', 'a-later-time']),
  ...named('CRM event', ['applied', 'parked', 'skipped-duplicate']),
  ...named('trapped call', portCalls),
];

export function noteOutcomes({ events, outside, reached }: Stage) {
  const doubts = new Map<string, number>();
  const note = (outcome: string) => reached.add(`outcome: ${outcome}`);
  for (const { stream, event } of events) {
    const told = event as DeliveryEvent;
    if (byEvent[event.type]) note(byEvent[event.type]);
    if ('reason' in told && told.reason?.code === 'sender-stopped') note('attempt found open');
    if (told.type === 'AttemptReleased' && !told.reachedProvider && !told.reason) note('attempt taken back');
    if (told.type === 'RecipientFailed' && told.notBefore) note('failed at the third refusal');
    if (event.type === 'BroadcastFailed' && JSON.stringify(event).includes('Bad Request')) {
      note('stopped by unexplained errors');
    }
    if (told.type === 'AttemptInDoubt') doubts.set(stream + told.target, (doubts.get(stream + told.target) ?? 0) + 1);
    if (told.type === 'RecipientUnknown' && doubts.get(stream + told.target)! >= 2) note('unknown after three doubts');
    if (told.type === 'AttemptInDoubt' && told.forgiven) note('doubt put down to an outage');
  }
  for (const { answer, type, received } of outside.arrivals) {
    reached.add(`provider: ${answer}`);
    if (received && type === 'telegram-edit') note('copy edited');
    if (received && type === 'telegram-delete') note('copy deleted');
  }
  const toPeople = outside.copies.filter(({ address }) => !address.startsWith('-'));
  if (new Set(toPeople.map(({ job, address }) => job + address)).size < toPeople.length) note('second copy received');
}
