import { delivery, liftForNewZone } from '../../../domain/delivery/delivery.js';
import { parseStream } from '../../../domain/kernel/aggregate.js';
import { subscriber, type SubscriberEvent } from '../../../domain/people/subscriber.js';
import { deferredTargets } from '../../../projections/delivery/deferred-targets.js';
import { findAll } from '../../../projections/kernel/page.js';
import type { Reactor } from '../../runtime/reactor.js';
import { execute } from '../../runtime/streams.js';

/** Has the sender look again at what waits for someone whose zone has changed, since their time may have come. */
export const zoneChangesReactor: Reactor = {
  name: 'zone-changes',
  reactsTo: { [subscriber.prefix]: ['SubscriberChanged'] },
  matters: ({ event }) => 'timezone' in (event as Extract<SubscriberEvent, { type: 'SubscriberChanged' }>).changes,
  async react(app, { stream }) {
    await app.readModels.catchUp();
    const where = [
      { field: 'subscriberId', eq: parseStream(stream).id },
      { field: 'until', gt: app.clock.now() },
    ];
    for await (const rows of findAll(app.documents, deferredTargets, { where, orderBy: 'id' })) {
      for (const { chunkId, target } of rows) {
        await execute(app, delivery, chunkId, (chunk) => liftForNewZone(chunk, target));
      }
    }
  },
};
