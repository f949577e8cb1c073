import { type Chunk, chunkId, confirm, delivery, type DeliveryEvent } from '../../domain/delivery/delivery.js';
import { subscriberOf, type Target } from '../../domain/delivery/target.js';
import {
  type Engagement,
  engagement,
  type EngagementEvent,
  type Happening,
} from '../../domain/engagement/engagement.js';
import { type Decision, emit } from '../../domain/kernel/aggregate.js';
import { noteClick } from '../../domain/people/subscriber-rules.js';
import { ledger, parseLedgerOrder } from '../../projections/delivery/ledger.js';
import { type Copy, copyOf } from '../content/links/copy.js';
import { hasExpired } from '../delivery/expiry.js';
import { changePerson } from '../people/person-stream.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';

export const engagementId = ({ job, order }: Pick<Copy, 'job' | 'order'>): string => `${job}-${order}`;

const pollMs = 25;
/** How long the sender gets to record an outcome by itself. */
const outcomeWaitMs = 500;

async function sentInLedger(app: App, { job, order }: Copy): Promise<Target | undefined> {
  const where = [
    { field: 'job', eq: job },
    { field: 'order', eq: order },
  ];
  try {
    // The news often outruns the projector, and a short wait costs less than folding the chunk.
    for (const waitMs of [0, pollMs, pollMs]) {
      if (waitMs > 0) await app.clock.sleep(waitMs);
      const [row] = await app.documents.find(ledger, { where, orderBy: 'order', limit: 1 });
      if (row?.status === 'sent') return row.target;
    }
  } catch (error) {
    if (!(error instanceof StoreUnavailable)) throw error;
    app.logger.debug({ error }, 'a copy is looked for in the log, since the read models are away');
  }
  return undefined;
}

/**
 * The target of a copy that is known to have left, as the relay's log, a bounce or an open shows. That settles a doubt
 * as sent. Writes nothing when there is none, and works without the read models. An expired job has none.
 */
export async function confirmCopy(app: App, copy: Copy): Promise<Target | undefined> {
  const { sign } = await app.installation();
  const { job, order, who } = copy;
  if (await hasExpired(app, job)) return undefined;
  const own = (target: Target | undefined): Target | undefined =>
    target && copyOf(sign, job, order, subscriberOf(target.id)).who === who ? target : undefined;
  const sent = await sentInLedger(app, copy);
  if (sent) return own(sent);

  const { chunk, place } = parseLedgerOrder(order);
  const id = chunkId(job, chunk);
  let loaded = await load(app, delivery, id);
  const deadline = app.clock.elapsed() + outcomeWaitMs;
  while (own(loaded.state.targets[place])?.state === 'sending' && app.clock.elapsed() < deadline) {
    await app.clock.sleep(pollMs);
    loaded = await load(app, delivery, id, loaded);
  }
  const decide = (state: Chunk): Decision<DeliveryEvent> => {
    const target = own(state.targets[place]);
    const at = app.clock.now();
    // The sender still waits for a reply, or has died. Its own verdict will find the attempt settled.
    if (target?.state === 'sending') return emit({ type: 'RecipientDelivered', target: target.id, messageIds: [], at });
    return target ? confirm(state, target.id, at) : emit();
  };
  const confirmed = await execute(app, delivery, id, decide, loaded);
  return confirmed.ok ? own(confirmed.value.state.targets[place]) : undefined;
}

export type EngagementRule = (state: Engagement, happening: Happening) => Decision<EngagementEvent>;

/** Only the sent are counted. A person's click is also activity of theirs. */
export async function engage(app: App, copy: Copy, rule: EngagementRule, at = app.clock.now()): Promise<void> {
  const target = await confirmCopy(app, copy);
  if (target?.state !== 'sent') return;
  const happening = { job: copy.job, target: target.id, at };
  const engaged = await execute(app, engagement, engagementId(copy), (state) => rule(state, happening));
  if (engaged.ok && engaged.value.events.some((event) => event.type === 'LinkClicked' && !event.machine)) {
    await changePerson(app, subscriberOf(target.id), (state) => noteClick(state, at));
  }
}
