import { hourMs } from '../../domain/kernel/wall-clock.js';
import type { ConfirmationLink } from '../../domain/people/sign-up.js';
import { living, type Subscriber } from '../../domain/people/subscriber.js';
import { spellingsOf } from '../people/addresses.js';
import { loadPerson } from '../people/person-stream.js';
import type { App } from '../runtime/app.js';
import { sameDigest } from '../runtime/tokens.js';
import { linkLifeHours } from './mail.js';

export const linkLifeMs = linkLifeHours * hourMs;

export interface Invitation {
  link: ConfirmationLink;
  subscriberId: string;
  person: Subscriber;
}

const signatureOf = async (app: App, payload: string, email: string): Promise<string> =>
  (await app.installation()).sign('signup', `${payload}\n${email.toLowerCase()}`);

/** The address is signed but not held: the token is stored with its mail, and dies when the address changes. */
export async function tokenOf(app: App, { link, subscriberId, person }: Invitation): Promise<string> {
  const payload = Buffer.from([link.issuedAt + linkLifeMs, link.list, subscriberId].join('\n')).toString('base64url');
  return `${payload}.${await signatureOf(app, payload, person.email ?? '')}`;
}

/** Undefined for one that is forged, damaged or out of date. */
export async function readToken(app: App, token: string): Promise<Invitation | undefined> {
  const [, payload = '', signature = ''] = /^([\w-]+)\.([\w-]{43})$/.exec(token) ?? [];
  const [expiry, list, signedId] = Buffer.from(payload, 'base64url').toString().split('\n');
  const expiresAt = Number(expiry);
  if (!list || !signedId || !(expiresAt > app.clock.now())) return undefined;
  const { id: subscriberId, state } = await loadPerson(app, signedId);
  const person = living(state);
  if (!person?.email || person.deleted) return undefined;
  // After a merge of twins, the survivor may spell the address in another way than the one that was signed.
  const signatures = await Promise.all(spellingsOf(person.email).map((email) => signatureOf(app, payload, email)));
  const genuine = signatures.some((each) => sameDigest(signature, each));
  return genuine ? { link: { list, issuedAt: expiresAt - linkLifeMs }, subscriberId, person } : undefined;
}
