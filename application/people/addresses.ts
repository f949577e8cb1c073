import { domainToUnicode } from 'node:url';
import {
  type Address,
  address,
  type AddressState,
  type DeathCause,
  declareDead,
  type Standing,
  standingOf,
} from '../../domain/people/address.js';
import { hasOtherSpellings, mailboxOf } from '../../domain/people/mailbox.js';
import type { Profile } from '../../domain/people/profile.js';
import type { App } from '../runtime/app.js';
import { execute, load, type Loaded } from '../runtime/streams.js';
import { type LoadedSubscriber, loadPerson } from './person-stream.js';

/** One stream of an address. Its `value` is in the form in which addresses are compared. */
export interface AddressStream extends Address {
  streamId: string;
  /** The stream is named after the very spelling that was asked for. */
  asSpelt: boolean;
}

export interface LookedUp extends AddressStream {
  stream: Loaded<AddressState>;
  standing: Standing;
  /** Who claimed it last, though they may have given it up since. */
  claimant?: LoadedSubscriber;
  /** Who holds it or is about to. */
  owner?: LoadedSubscriber;
}

/** As they are spelt. Always in the same order, so that two writers of one person meet at their first claim. */
export function addressesIn({ telegramId, email }: Partial<Profile>): Address[] {
  const addresses: Address[] = telegramId ? [{ kind: 'telegram', value: String(telegramId) }] : [];
  return email ? [...addresses, { kind: 'email', value: email.toLowerCase() }] : addresses;
}

/**
 * The spellings after which an address's streams may be named, with the compared form first. Format 1 named them after
 * whatever was typed, and a keyed hash cannot be renamed, so the Unicode form and the given one count too.
 */
export function spellingsOf(value: string): string[] {
  if (!hasOtherSpellings(value)) return [value.toLowerCase()];
  const mailbox = mailboxOf(value);
  const inUnicode = mailbox.replace(/[^@]*$/, (domain) => domainToUnicode(domain) || domain);
  return [...new Set([mailbox, inUnicode, value.toLowerCase()])];
}

export const addressStreamId = async (app: App, { kind, value }: Address): Promise<string> =>
  (await app.installation()).sign('address', `${kind}:${value}`);

/** In the order in which they are claimed. */
export const addressStreams = (app: App, wanted: readonly Address[]): Promise<AddressStream[]> =>
  Promise.all(
    wanted.flatMap(({ kind, value }) =>
      spellingsOf(value).map(async (spelling) => {
        const streamId = await addressStreamId(app, { kind, value: spelling });
        return { kind, value: mailboxOf(value), streamId, asSpelt: spelling === value };
      }),
    ),
  );

/** Reads every address before any subscriber, and each subscriber once: a claim's turn rests on that order. */
export async function lookUp(app: App, wanted: readonly Address[]): Promise<LookedUp[]> {
  const streams = await addressStreams(app, wanted);
  const read = await Promise.all(
    streams.map(async (each) => ({ ...each, stream: await load(app, address, each.streamId) })),
  );
  const ids = [...new Set(read.flatMap(({ stream }) => stream.state.claim?.subscriberId ?? []))];
  const people = await Promise.all(ids.map((id) => loadPerson(app, id)));
  return read.map(({ kind, value, streamId, stream, asSpelt }) => {
    const claimedBy = stream.state.claim?.subscriberId;
    // Two ids may lead to one survivor, who was then read twice. Only the first reading is used.
    const personId = people[ids.indexOf(claimedBy ?? '')]?.id;
    const claimant = people.find(({ id }) => id === personId);
    // The claim of someone who was merged away passes to the survivor, but its turn says nothing about them.
    const state = personId === claimedBy ? stream.state : { ...stream.state, claim: undefined };
    const standing = standingOf({ kind, value }, state, claimant?.state);
    const owner = standing === 'held' || standing === 'unconfirmed' ? claimant : undefined;
    return { kind, value, streamId, stream, asSpelt, standing, claimant, owner };
  });
}

export async function declareEmailDead(app: App, email: string, cause: DeathCause, at: number): Promise<void> {
  const streamId = await addressStreamId(app, { kind: 'email', value: mailboxOf(email) });
  await execute(app, address, streamId, (state) => declareDead(state, cause, at));
}

/** Of twins, the one who spells it that way. */
export async function holderOf(app: App, wanted: Address): Promise<LoadedSubscriber | undefined> {
  const held = (await lookUp(app, [wanted])).filter(({ standing }) => standing === 'held');
  return (held.find(({ asSpelt }) => asSpelt) ?? held[0])?.owner;
}

/** The id in the last claim on exactly this spelling. */
export const claimantOf = async (app: App, spelt: Address): Promise<string | undefined> =>
  (await load(app, address, await addressStreamId(app, spelt))).state.claim?.subscriberId;
