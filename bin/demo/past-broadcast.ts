import { channelRules } from '../../application/content/channels.js';
import { engagementId } from '../../application/engagement/copies.js';
import type { App } from '../../application/runtime/app.js';
import { execute } from '../../application/runtime/streams.js';
import { broadcast, type BroadcastSpec, trackingOf } from '../../domain/broadcasts/broadcast.js';
import { rollCall } from '../../domain/broadcasts/roll-call.js';
import { chunkId, delivery, type DeliveryEvent } from '../../domain/delivery/delivery.js';
import { engagement, type EngagementEvent } from '../../domain/engagement/engagement.js';
import { type Aggregate, type DomainEvent, emit } from '../../domain/kernel/aggregate.js';
import type { ChannelName } from '../../domain/kernel/channel.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { hourMs } from '../../domain/kernel/wall-clock.js';
import { ledgerOrder } from '../../projections/delivery/ledger.js';

export type Fate = 'failed' | 'sent' | 'opened' | 'clicked' | 'replied' | 'unsubscribed';

export interface PastBroadcast {
  spec: BroadcastSpec;
  authorId: string | null;
  at: number;
  /** At most a chunk's worth. */
  recipients: { id: string; fate: Fate }[];
}

const refusals: Record<ChannelName, Reason> = {
  email: { code: 'mailbox-full', detail: '552 5.2.2 Over quota' },
  telegram: { code: 'too-many-requests', detail: 'Too Many Requests: retry after 30' },
};

const gapMs = 40;

/** Records a broadcast as if it had been sent then. No sender may be running, or it would take up the half-written job. */
export async function recordPast(app: App, { spec, authorId, at, recipients }: PastBroadcast): Promise<void> {
  const record = <State, Event extends DomainEvent>(
    to: Aggregate<State, Event>,
    id: string,
    events: Event[],
  ): Promise<unknown> => execute(app, to, id, () => emit(...events));
  const job = app.random.uuid();
  const targets = recipients.map(({ id }) => id);
  const [estimate, end] = [targets.length, at + targets.length * gapMs];
  const outcomes = recipients.map(({ id: target, fate }, place): DeliveryEvent => {
    const then = at + place * gapMs;
    const reason = refusals[spec.channel];
    return fate === 'failed'
      ? { type: 'RecipientFailed', target, from: 'sending', reason, booking: { at: then } }
      : { type: 'RecipientDelivered', target, messageIds: [], at: then };
  });
  await record(broadcast, job, [
    { type: 'BroadcastScheduled', spec, authorId, estimate, at },
    { type: 'BroadcastStarted', estimate, at },
  ]);
  await record(delivery, chunkId(job, 0), [
    { type: 'TargetsPlanned', targets, cursor: null },
    { type: 'AttemptsStarted', targets, contentVersion: 1, at },
    ...outcomes,
  ]);
  await record(rollCall, job, [
    { type: 'RollCalled', listed: estimate, leftOut: {}, revision: 1, final: true, at: end },
  ]);
  await record(broadcast, job, [{ type: 'BroadcastCompleted', at: end }]);

  const [link] = await channelRules[spec.channel].links(app, spec.content);
  await Promise.all(
    recipients.map(({ id: target, fate }, place) => {
      // Most people answer within hours, and a few on the next day.
      const happening = { job, target, at: end + Math.round(((place % 7) ** 2 + 0.2) * hourMs) };
      const events: EngagementEvent[] = [];
      if (fate !== 'failed' && fate !== 'sent' && trackingOf(spec).opens)
        events.push({ type: 'CopyOpened', ...happening, machine: false });
      if (fate === 'clicked' && link)
        events.push({
          type: 'LinkClicked',
          ...happening,
          link: link.id,
          machine: false,
          firstOfLink: true,
          firstOfCopy: true,
        });
      if (fate === 'replied') events.push({ type: 'CopyRepliedTo', ...happening });
      if (fate === 'unsubscribed') events.push({ type: 'RecipientUnsubscribed', ...happening, scope: 'category' });
      return record(engagement, engagementId({ job, order: ledgerOrder(0, place) }), events);
    }),
  );
}
