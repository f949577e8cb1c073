import { type Actor, botOf, personIdOf } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import * as rules from '../../domain/broadcasts/broadcast-rules.js';
import { broadcast, type BroadcastSpec, type Creation, trackingOf } from '../../domain/broadcasts/broadcast.js';
import { oversee } from '../../domain/broadcasts/oversight.js';
import { mannerOf } from '../../domain/content/telegram-content.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { scopeRefusal } from '../audiences/access.js';
import { countReachable } from '../audiences/count.js';
import { unknownList } from '../audiences/known-lists.js';
import { resolveAudience } from '../audiences/resolve.js';
import { channelRules } from '../content/channels.js';
import { ifSuspended } from '../people/suspension.js';
import type { App } from '../runtime/app.js';
import { unknownSender } from '../runtime/senders.js';
import { executeUnlessMade } from '../runtime/streams.js';
import type { Seen } from '../runtime/versions.js';
import { answer, command, partyOf } from './decide.js';
import { currentOversight } from './oversight.js';
import { takeQuota } from './quota.js';
import { ifChangedSince } from './version.js';
import type { BroadcastView } from './views.js';

export type BroadcastRequest = Pick<BroadcastSpec, 'audience' | 'content'> &
  Partial<BroadcastSpec> & { draft?: boolean };

type Answer = Promise<Result<BroadcastView>>;

/**
 * The caller supplies the id, and a repeat with the same id creates nothing more. What the settings could not
 * send is refused now, and does not fail when its time comes.
 */
export async function createBroadcast(app: App, actor: Actor, id: string, request: BroadcastRequest): Answer {
  const created = await executeUnlessMade(app, broadcast, id, async (absent) => {
    const creation = await creationOf(app, actor, request);
    if (!creation.ok) return creation;
    const { authorId, at } = creation.value;
    const overQuota = authorId === null ? undefined : await takeQuota(app, authorId, id, at);
    const decided = overQuota ?? rules.create(absent, creation.value, request.draft ?? false);
    return decided.ok ? oversee(absent, decided.value, await currentOversight(app, creation.value), at) : decided;
  });
  return created.ok ? answer(app, actor, id, created.value.state) : created;
}

async function creationOf(app: App, actor: Actor, request: BroadcastRequest): Promise<Result<Creation>> {
  const audience = await resolveAudience(app, request.audience);
  if (!audience.ok) return audience;
  const { content, channel = 'telegram', category = 'marketing', sendAt = null } = request;
  const { onUnknown = 'resend', paid = false, priority = 0, draft = false, tracking, name } = request;
  const sender = botOf(actor) ?? request.sender;
  const spec = rules.specOf({
    channel,
    sender,
    audience: audience.value,
    category,
    content,
    sendAt,
    sendAtLocal: request.sendAtLocal,
    onUnknown,
    paid,
    priority,
    tracking,
    name,
    ...mannerOf(request),
  });
  const estimate = await vet(app, actor, spec, { toSend: !draft });
  if (!estimate.ok) return estimate;
  return ok({ spec, authorId: personIdOf(actor), estimate: estimate.value, at: app.clock.now() });
}

/** A draft is open to any change. Later only priority, time and content change, and only for unsent copies. */
export async function changeBroadcast(
  app: App,
  actor: Actor,
  id: string,
  wanted: Partial<BroadcastSpec>,
  seen?: Seen,
): Answer {
  const audience = wanted.audience && (await resolveAudience(app, wanted.audience));
  if (audience && !audience.ok) return audience;
  const changes = { ...wanted, audience: audience?.value };
  const given = Object.entries<unknown>(changes).filter(([, value]) => value !== undefined);
  return command(app, actor, 'go on with a broadcast', id, async (state, at) => {
    const estimate = ifChangedSince(seen, state) ?? (await vet(app, actor, { ...state, ...Object.fromEntries(given) }));
    if (!estimate.ok) return estimate;
    return rules.change(state, changes, state.startedAt === null ? estimate.value : state.estimate, at);
  });
}

/** The saved segments that it names are copied in afresh, and that copy is final. */
export const sendDraft = (app: App, actor: Actor, id: string, seen?: Seen): Answer =>
  command(app, actor, 'go on with a broadcast', id, async (state, at) => {
    const audience =
      ifChangedSince(seen, state) ??
      (state.status === 'draft' ? await resolveAudience(app, state.audience) : ok(state.audience));
    if (!audience.ok) return audience;
    const fixed = { ...state, audience: audience.value };
    const estimate = await vet(app, actor, fixed, { toSend: true });
    return estimate.ok ? rules.send(fixed, estimate.value, at) : estimate;
  });

export const pauseBroadcast = (app: App, actor: Actor, id: string): Answer =>
  command(app, actor, 'stop a broadcast', id, (state, at) => rules.pause(state, at, partyOf(actor)));

export const resumeBroadcast = (app: App, actor: Actor, id: string): Answer =>
  command(app, actor, 'go on with a broadcast', id, (state, at, { author }) =>
    author === 'suspended' ? rules.authorSuspended() : rules.resume(state, at, partyOf(actor)),
  );

export const cancelBroadcast = (app: App, actor: Actor, id: string): Answer =>
  command(app, actor, 'stop a broadcast', id, (state, at) => rules.cancel(state, at, partyOf(actor)));

/** Checks the actor, the lists and the content, and gives the number of people it would reach. */
async function vet(app: App, actor: Actor, spec: BroadcastSpec, { toSend = false } = {}): Promise<Result<number>> {
  await app.readModels.catchUp();
  const choosing = 'choose the category, the priority or paid sending';
  const isPlain = spec.category === 'marketing' && !spec.paid && spec.priority === 0;
  if (!isPlain && !may(actor, choosing)) return forbidden(choosing);
  const refused =
    unknownSender(app, spec.channel, spec.sender) ??
    (await scopeRefusal(app, actor, 'write to a structure', spec.audience)) ??
    (await ifSuspended(app, actor)) ??
    (await unknownList(app, spec.audience));
  if (refused) return refused;
  const channel = channelRules[spec.channel];
  const accepted = await channel.accept(app, spec);
  if (!accepted.ok) return accepted;
  return (
    (toSend ? channel.lacks(app, { ...spec, tracking: trackingOf(spec) }) : undefined) ??
    ok(await countReachable(app, spec))
  );
}
