import type { Broadcast } from '../../domain/broadcasts/broadcast.js';
import type { LeftOut } from '../../domain/broadcasts/roll-call.js';
import { type Eligibility, eligibility } from '../../domain/delivery/eligibility.js';
import { outOfReachBy } from '../../projections/audiences/segment.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { findAll } from '../../projections/kernel/page.js';
import { barredSources } from '../../projections/people/source-policies.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import { audienceTest, candidateFilter } from '../audiences/members.js';
import type { App } from '../runtime/app.js';

const asOf = (app: App, { startedAt }: Broadcast): number => startedAt ?? app.clock.now();

async function eligibilityFor(
  app: App,
  broadcast: Broadcast,
): Promise<(person: SubscriberRow, inAudience: boolean) => Eligibility> {
  const { channel, sender, category } = broadcast;
  const policy = { barredSources: await barredSources(app.documents, category) };
  return (person, inAudience) => {
    const message = { kind: 'broadcast', channel, sender, category, inAudience } as const;
    return eligibility(person, message, policy, app.clock.now());
  };
}

/** Whether someone, as they are now, would get this broadcast. */
export async function wouldGet(app: App, broadcast: Broadcast, person: SubscriberRow): Promise<Eligibility> {
  const inAudience = await audienceTest(app, broadcast.audience, asOf(app, broadcast), [person]);
  return (await eligibilityFor(app, broadcast))(person, inAudience(person));
}

/** Reads only the people whom the broadcast cannot reach. Those in its ledger have a reason of their own there. */
export async function countLeftOut(app: App, id: string, broadcast: Broadcast): Promise<LeftOut> {
  const { channel, sender, category } = broadcast;
  const audience = candidateFilter(broadcast.audience, asOf(app, broadcast));
  const eligibilityOf = await eligibilityFor(app, broadcast);
  const barred = await barredSources(app.documents, category);
  const parts: Filter[] = [[outOfReachBy(channel, category, sender), { field: 'source', notIn: barred }]];
  if (barred.length > 0) parts.push([{ field: 'source', in: barred }]);

  const leftOut: LeftOut = {};
  for (const part of parts) {
    for await (const people of findAll(app.documents, subscribers, {
      where: [...audience, ...part],
      orderBy: 'joinKey',
    })) {
      const planned = await app.documents.getMany(
        ledger,
        people.map((person) => ledgerId(id, person.id)),
      );
      const unplanned = people.filter((each) => !planned.has(ledgerId(id, each.id)));
      const inAudience = await audienceTest(app, broadcast.audience, asOf(app, broadcast), unplanned);
      for (const person of unplanned.filter(inAudience)) {
        const answer = eligibilityOf(person, true);
        if ('skip' in answer) leftOut[answer.skip.code] = (leftOut[answer.skip.code] ?? 0) + 1;
      }
      // SQLite answers without I/O, so only this pause lets the sender run.
      await app.clock.sleep(0);
    }
  }
  return leftOut;
}
