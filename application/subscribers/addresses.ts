import { type Address, address, type AddressState, type Standing, standingOf } from '../../domain/address.js';
import { addressKinds, addressOf, type Profile, subscriber, type SubscriberState } from '../../domain/subscriber.js';
import type { App } from '../app.js';
import { load, type Loaded } from '../streams.js';

export interface LoadedSubscriber extends Loaded<SubscriberState> {
  id: string;
}

export interface LookedUp extends Address {
  streamId: string;
  stream: Loaded<AddressState>;
  standing: Standing;
  /** Who holds it or is about to. */
  owner?: LoadedSubscriber;
}

/** Always in the same order, so that two writers of one person meet at their first claim. */
export const addressesIn = (profile: Partial<Profile>): Address[] =>
  addressKinds.flatMap((kind) => {
    const value = addressOf(profile, kind);
    return value ? [{ kind, value }] : [];
  });

export const addressStreamId = async (app: App, { kind, value }: Address): Promise<string> =>
  (await app.installation()).sign('address', `${kind}:${value}`);

export const loadSubscriber = async (app: App, id: string): Promise<LoadedSubscriber> => ({
  id,
  ...(await load(app, subscriber, id)),
});

export async function lookUp(app: App, wanted: Address): Promise<LookedUp> {
  const streamId = await addressStreamId(app, wanted);
  const stream = await load(app, address, streamId);
  const claimant = stream.state.claim && (await loadSubscriber(app, stream.state.claim.subscriberId));
  const standing = standingOf(wanted, stream.state, claimant?.state);
  const owner = standing === 'held' || standing === 'unconfirmed' ? claimant : undefined;
  return { ...wanted, streamId, stream, standing, owner };
}

export async function holderOf(app: App, wanted: Address): Promise<LoadedSubscriber | undefined> {
  const { standing, owner } = await lookUp(app, wanted);
  return standing === 'held' ? owner : undefined;
}
