import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { chunkId, delivery, resolve, retryFailed } from '../../domain/delivery/delivery.js';
import type { Resolution } from '../../domain/delivery/target.js';
import { emit } from '../../domain/kernel/aggregate.js';
import { extended } from '../../domain/kernel/extended.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { accept, cancel, message, type MessageBody, type MessageSpec, resume } from '../../domain/messages/message.js';
import { noteAct } from '../access/acts.js';
import { acceptAttachments } from '../content/attachments.js';
import { channelRules } from '../content/channels.js';
import { keepLedger } from '../delivery/expiry.js';
import { maxLagMs } from '../delivery/jobs/preparation.js';
import { isErased } from '../people/cut-streams.js';
import type { App } from '../runtime/app.js';
import { unknownSender } from '../runtime/senders.js';
import { execute, executeUnlessMade } from '../runtime/streams.js';
import { addresseeOf, type Recipient } from './addressee.js';
import { eraseMessages } from './erasure.js';
import { getMessage, messageView, type MessageView } from './queries.js';

export type MessageRequest = MessageBody &
  Recipient &
  Partial<Pick<MessageSpec, 'sender' | 'category' | 'sendAt' | 'onUnknown'>>;

type Answer = Promise<Result<MessageView>>;

/** The caller supplies the id, and a repeat with the same id sends nothing more. */
export async function sendMessage(app: App, actor: Actor, id: string, request: MessageRequest): Answer {
  if (!may(actor, 'handle single messages')) return forbidden('handle single messages');
  const accepted = await executeUnlessMade(app, message, id, async (absent) => {
    const spec = await specOf(app, request);
    return spec.ok ? accept(absent, spec.value, app.clock.now()) : spec;
  });
  if (!accepted.ok) return accepted;
  const { state, events } = accepted.value;
  if (!state || events.length === 0) return getMessage(app, actor, id);
  if (await isErased(app, state.subscriberId)) {
    await eraseMessages(app, state.subscriberId, [{ ...state, id }]);
    return getMessage(app, actor, id);
  }
  return ok(messageView(id, state, undefined));
}

async function specOf(app: App, request: MessageRequest): Promise<Result<MessageSpec>> {
  const { channel, sender, content, data = {}, attachments = [] } = request;
  const unknown = unknownSender(app, channel, sender);
  if (unknown) return unknown;
  const check = (): Promise<Result<null>> => channelRules[channel].accept(app, { content, paid: false, data });
  // Waiting for the projector would take most of a call's time, so only a refusal is checked against the newest rows.
  await app.readModels.recent(maxLagMs);
  const first = await check();
  const checked = first.ok ? first : await app.readModels.catchUp().then(check);
  const attached = checked.ok ? await acceptAttachments(app, attachments) : checked;
  // The addressee comes last, so that a refused message leaves no new subscriber behind.
  const addressee = attached.ok ? await addresseeOf(app, request, channel, sender) : attached;
  if (!addressee.ok) return addressee;
  // The address stays in the subscriber's stream alone.
  const { to, category = null, sendAt = null, onUnknown = 'resend', ...kept } = { to: undefined, ...request };
  return ok(extended(kept, { subscriberId: addressee.value, category, sendAt, onUnknown }));
}

/** An attempt that has begun is not stopped. */
export const cancelMessage = (app: App, actor: Actor, id: string): Answer =>
  changing(app, actor, id, ({ status, stoppedBy }) =>
    status === 'pending' || status === 'cancelled' || stoppedBy !== null
      ? execute(app, message, id, cancel)
      : Promise.resolve(
          refuse('conflict', `message-${status}`, `A message whose status is ${status} cannot be cancelled`),
        ),
  );

export const retryMessage = (app: App, actor: Actor, id: string): Answer =>
  changing(app, actor, id, async ({ subscriberId }) => {
    const resumed = (await keepLedger(app, id)) ?? (await execute(app, message, id, resume));
    if (!resumed.ok) return resumed;
    const retried = await execute(app, delivery, chunkId(id, 0), (chunk) => retryFailed(chunk, [subscriberId]));
    // A message that had stopped gets its line in the audit trail from its own event.
    if (appended(retried) && !appended(resumed)) await noteAct(app, 'message.retried', id);
    return retried;
  });

export const resolveMessage = (app: App, actor: Actor, id: string, resolution: Resolution): Answer =>
  changing(app, actor, id, async ({ subscriberId }) => {
    const resumed = await execute(app, message, id, resolution === 'resend' ? resume : () => emit());
    if (!resumed.ok) return resumed;
    const resolved = await execute(app, delivery, chunkId(id, 0), (chunk) => resolve(chunk, subscriberId, resolution));
    if (appended(resolved)) await noteAct(app, 'message.resolved', id);
    return resolved;
  });

const appended = (executed: Result<{ events: unknown[] }>): boolean => executed.ok && executed.value.events.length > 0;

async function changing(
  app: App,
  actor: Actor,
  id: string,
  change: (view: MessageView) => Promise<Result<unknown>>,
): Answer {
  if (!may(actor, 'handle single messages')) return forbidden('handle single messages');
  const before = await getMessage(app, actor, id);
  const changed = before.ok ? await change(before.value) : before;
  return changed.ok ? getMessage(app, actor, id) : changed;
}
