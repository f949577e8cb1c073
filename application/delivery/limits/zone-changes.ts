import { delivery, liftForNewZone } from '../../../domain/delivery/delivery.js';
import { parseStream } from '../../../domain/kernel/aggregate.js';
import { laneOf } from '../../../domain/kernel/sender.js';
import { subscriber, type SubscriberEvent } from '../../../domain/people/subscriber.js';
import { deferredTargets } from '../../../projections/delivery/deferred-targets.js';
import { jobsByAlarm } from '../../../projections/delivery/queue.js';
import { findAll } from '../../../projections/kernel/page.js';
import { type App, causedBy } from '../../runtime/app.js';
import type { Reactor } from '../../runtime/reactor.js';
import { execute } from '../../runtime/streams.js';
import { deferJob } from '../jobs/deferrals.js';

/** Any beyond these wait for the next zone to open. */
const maxJobsWoken = 1000;

/** Has the sender look again at what waits for someone whose zone has changed, since their time may have come. */
export const zoneChangesReactor: Reactor = {
  name: 'zone-changes',
  reactsTo: { [subscriber.prefix]: ['SubscriberChanged'] },
  matters: ({ event }) => 'timezone' in (event as Extract<SubscriberEvent, { type: 'SubscriberChanged' }>).changes,
  async reactToAll(app, causes) {
    await app.readModels.catchUp();
    for (const cause of causes) await liftDeferrals(causedBy(app, cause), parseStream(cause.stream).id);
    await wakeUnplanned(app);
  },
};

async function liftDeferrals(app: App, subscriberId: string): Promise<void> {
  const where = [
    { field: 'subscriberId', eq: subscriberId },
    { field: 'until', gt: app.clock.now() },
  ];
  for await (const rows of findAll(app.documents, deferredTargets, { where, orderBy: 'id' })) {
    for (const { chunkId, target } of rows) {
      await execute(app, delivery, chunkId, (chunk) => liftForNewZone(chunk, target));
    }
  }
}

/** A large job that has planned some is left until its next zone opens, since it would walk its whole ledger. */
async function wakeUnplanned(app: App): Promise<void> {
  const query = { after: app.clock.now(), rank: 'bulk', limit: maxJobsWoken } as const;
  for (const { channel, name } of app.senders) {
    for (const job of await jobsByAlarm(app.documents, laneOf(channel, name), 'resumesAt', query)) {
      if (job.deferredUnder !== null && job.chunks === 0) await deferJob(app, job, { until: 0 });
    }
  }
}
