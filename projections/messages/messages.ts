import { channelTraits } from '../../domain/broadcasts/broadcast.js';
import { accountOf } from '../../domain/delivery/booking.js';
import { singleTargetTerms } from '../../domain/delivery/retry-terms.js';
import type { Envelope } from '../../domain/kernel/envelope.js';
import { extended } from '../../domain/kernel/extended.js';
import { laneOf } from '../../domain/kernel/sender.js';
import {
  assetIdsIn,
  type Message,
  message,
  type MessageEvent,
  type MessageSpec,
} from '../../domain/messages/message.js';
import { changeJob, endCutJob, jobs, type JobTerms, putJob, timesOf } from '../delivery/jobs.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { type Change, projection, upsert } from '../kernel/projection.js';

export type MessageRow = Message & { id: string; createdKey: string; assetIds?: string[] };

export const messages: Collection<MessageRow> = {
  name: 'messages',
  fields: { createdKey: 'string', subscriberId: 'string', assetIds: 'strings' },
  indexes: [['createdKey'], ['subscriberId', 'createdKey'], ['assetIds', 'createdKey']],
};

export const messageProjection = projection(message, {
  version: 'messages-7',
  collections: [messages, jobs],
  project: (event, { id, envelope }) => [
    upsert(messages, id, (row) => {
      const next = message.evolve(row, event);
      if (!next) return undefined;
      const assetIds = assetIdsIn(next);
      return { ...next, id, createdKey: sortable(next.createdAt) + id, ...(assetIds.length > 0 && { assetIds }) };
    }),
    jobChange(id, event, envelope),
  ],
});

function jobChange(id: string, event: MessageEvent, envelope?: Envelope): Change {
  switch (event.type) {
    case 'MessageAccepted': {
      const terms = termsOf(event.spec, event.at);
      return putJob(id, { ...terms, ...(envelope && { account: accountOf(terms.lane, envelope.by) }) });
    }
    case 'MessageErased':
      return endCutJob(id, termsOf(event.spec, event.createdAt));
    case 'MessageStopped':
      return changeJob(id, () => ({ control: 'hold' }));
    case 'MessageResumed':
      return changeJob(id, () => ({ control: 'self-ending' }));
    case 'MessageCancelled':
      return changeJob(id, () => ({ control: 'stop' }));
  }
}

function termsOf(spec: MessageSpec, at: number): JobTerms {
  const { channel, sender, subscriberId, sendAt, onUnknown } = spec;
  const terms = {
    lane: laneOf(channel, sender),
    ...singleTargetTerms(onUnknown),
    ...timesOf(sendAt, at),
    priority: 0,
    paid: false,
  };
  // A chat takes one message a second, so only the first of a person's messages is ever worth a look.
  const strand = channelTraits[channel].pacedByAddress ? `messaging ${subscriberId}` : undefined;
  return extended(terms, { strand, kind: 'message', rank: 'prompt', control: 'self-ending' });
}
