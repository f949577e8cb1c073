import { type Address, address } from '../../../domain/address.js';
import { streamOf } from '../../../domain/aggregate.js';
import { addressOf, living, subscriber } from '../../../domain/subscriber.js';
import { findAll } from '../../../projections/page.js';
import { subscribers } from '../../../projections/subscribers.js';
import type { App } from '../../app.js';
import { load } from '../../streams.js';
import { addressesIn, addressStreamId } from '../../subscribers/addresses.js';
import type { VerifyOptions } from './verify.js';

const peopleAtOnce = 50;

/** Everyone's address is claimed in their name, so no two share one. A claim that nobody holds is ordinary. */
export async function checkAddresses(app: App, { scratch, report, progress }: VerifyOptions): Promise<void> {
  async function check(id: string, held: Address): Promise<void> {
    const streamId = await addressStreamId(app, held);
    const claimant = async (): Promise<string | undefined> =>
      (await load(app, address, streamId)).state.claim?.subscriberId;
    if ((await claimant()) === id) return;
    // They may have given it up since the replay. It is a fault only if their stream stands still around the look.
    const before = await load(app, subscriber, id);
    const other = await claimant();
    const after = await load(app, subscriber, id, before);
    const holds = after.revision === before.revision && addressOf(living(after.state) ?? {}, held.kind) === held.value;
    if (!holds || other === id) return;
    const claim = `${streamOf(address, streamId)} gives to ${other ?? 'nobody'}`;
    report(`stream ${streamOf(subscriber, id)}: it holds a ${held.kind} address that ${claim}`);
  }

  let checked = 0;
  for await (const people of findAll(scratch, subscribers, { where: [], orderBy: 'id' }, peopleAtOnce)) {
    await Promise.all(people.flatMap((person) => addressesIn(person).map((held) => check(person.id, held))));
    progress('Checking addresses', (checked += people.length));
  }
}
