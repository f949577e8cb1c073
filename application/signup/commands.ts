import { operator } from '../../domain/access/actor.js';
import { emit } from '../../domain/kernel/aggregate.js';
import type { Language } from '../../domain/kernel/language.js';
import { hourMs } from '../../domain/kernel/wall-clock.js';
import type { List } from '../../domain/people/list.js';
import { mailboxOf } from '../../domain/people/mailbox.js';
import { checkProfile, type ProfileChanges, usableName } from '../../domain/people/profile.js';
import { askToReturn, confirm, standingOfLink } from '../../domain/people/sign-up.js';
import { save } from '../../domain/people/subscriber-rules.js';
import { addressOf, living, type Subscriber } from '../../domain/people/subscriber.js';
import { sendMessage } from '../messages/commands.js';
import { lookUp } from '../people/addresses.js';
import { enrol } from '../people/enrol.js';
import { erasePeople } from '../people/erasure.js';
import { joining } from '../people/joining.js';
import { findList } from '../people/list-names.js';
import { changePerson } from '../people/person-stream.js';
import { admit, type Allowance } from '../runtime/allowance.js';
import { actingAs, type App } from '../runtime/app.js';
import { readToken, tokenOf } from './link.js';
import { confirmationMail } from './mail.js';

type PublicList = List & { key: string };

interface SignUp {
  email: string;
  name: string;
  language: Language;
  /** Who is asking, as far as the network tells. */
  client: string;
  linkTo: (token: string) => string;
}

export const perClient: Allowance = { name: 'client', requests: 20, windowMs: hourMs };
export const perAddress: Allowance = { name: 'address', requests: 3, windowMs: 24 * hourMs };
export const maxNameChars = 100;

/** A private list looks the same as none. */
export async function publicList(app: App, name: string): Promise<PublicList | undefined> {
  const found = await findList(app, name);
  return found?.public ? found : undefined;
}

/** The outcome never depends on who is subscribed. Of someone who exists, it changes nothing. */
export async function signUp(
  app: App,
  list: PublicList,
  request: SignUp,
): Promise<'accepted' | 'bad-email' | 'too-many'> {
  const { email, language } = request;
  if (checkProfile({ email })) return 'bad-email';
  if (!(await admit(app, perClient, request.client))) return 'too-many';
  // A stranger must not learn that others asked for this address either.
  if (!(await admit(app, perAddress, withoutTag(mailboxOf(email))))) return 'accepted';

  const name = usableName(request.name.slice(0, maxNameChars));
  const asking = await applicant(app, { email, name, language, confirmation: 'pending' });
  // No mail goes to someone who is deleted, or to an address that is dead.
  if (!asking || asking.person.deleted || asking.person.unreachableAt.email !== undefined) return 'accepted';

  const { subscriberId } = asking;
  const url = request.linkTo(await tokenOf(app, { ...asking, link: { list: list.key, issuedAt: app.clock.now() } }));
  const content = confirmationMail(language, list.title, url);
  const sent = await sendMessage(app, operator, app.random.uuid(), {
    channel: 'email',
    subscriberId,
    category: null,
    content,
  });
  if (!sent.ok) app.logger.error({ subscriberId, code: sent.refusal.code }, 'a confirmation mail was refused');
  return 'accepted';
}

/** Tags after a plus would let one mailbox be flooded under many addresses. */
const withoutTag = (email: string): string => email.replace(/\+[^@]*/, '');

/** The subscriber to whom the confirmation mail goes. */
async function applicant(
  app: App,
  profile: ProfileChanges & { email: string },
): Promise<{ subscriberId: string; person: Subscriber } | undefined> {
  const { email } = profile;
  const arrival = joining(app, 'signup');
  const enrolled = await enrol(app, {
    addresses: { email },
    decide: (state) => (state ? emit() : save(state, { profile }, arrival)),
  });
  if (enrolled.ok) return { subscriberId: enrolled.value.id, person: enrolled.value.state };

  const streams = await lookUp(app, [{ kind: 'email', value: email.toLowerCase() }]);
  const dead = streams.some(({ stream }) => stream.state.deadSince !== undefined);
  if (enrolled.refusal.code !== 'subscriber-erased' || dead) return undefined;
  const subscriberId = app.random.uuid();
  const asked = await changePerson(app, subscriberId, (state) => askToReturn(state, profile, arrival));
  const person = asked.ok ? living(asked.value.state) : undefined;
  return person && { subscriberId, person };
}

/** The list that a link would confirm. It changes nothing, because mail scanners fetch links. */
export async function previewConfirmation(app: App, token: string): Promise<PublicList | undefined> {
  const invitation = await readToken(app, token);
  if (!invitation || standingOfLink(invitation.person, invitation.link) === 'spent') return undefined;
  return publicList(app, invitation.link.list);
}

/** Undefined when the link does not work, or no longer does. */
export async function confirmSignUp(app: App, token: string): Promise<PublicList | undefined> {
  const invitation = await readToken(app, token);
  const list = invitation && (await publicList(app, invitation.link.list));
  if (!list) return undefined;
  const { link, subscriberId, person } = invitation;
  const confirmed = await enrol(actingAs(app, { kind: 'person', id: subscriberId, admin: false }), {
    // Someone who is coming back after an erasure may have done so already, by the link in another mail.
    ...(person.returning ? { newId: subscriberId } : { id: subscriberId }),
    addresses: { email: person.email },
    ownRequest: true,
    reconsent: true,
    decide(state) {
      const same = addressOf(living(state) ?? {}, 'email') === addressOf(person, 'email');
      return confirm(same ? state : undefined, link, app.clock.now());
    },
  });
  if (confirmed.ok && person.returning && confirmed.value.id !== subscriberId) await erasePeople(app, [subscriberId]);
  return confirmed.ok ? list : undefined;
}
