import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { chunkId, delivery, resolve, retryFailed } from '../../domain/delivery/delivery.js';
import type { Resolution } from '../../domain/delivery/target.js';
import { emit, streamOf } from '../../domain/kernel/aggregate.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { accept, cancel, message, type MessageBody, type MessageSpec, resume } from '../../domain/messages/message.js';
import { obstacleTo } from '../../domain/people/reachability.js';
import { addressOf, subscriber } from '../../domain/people/subscriber.js';
import { channelRules } from '../content/channels.js';
import { getPerson } from '../people/same-person.js';
import type { App } from '../runtime/app.js';
import { unknownSender } from '../runtime/senders.js';
import { execute, executeUnlessMade } from '../runtime/streams.js';
import { eraseMessages } from './erasure.js';
import { getMessage, messageView, type MessageView } from './queries.js';

export type MessageRequest = MessageBody & { subscriberId: string } & Partial<
    Pick<MessageSpec, 'sender' | 'category' | 'sendAt' | 'onUnknown'>
  >;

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
  // An erasure that ran since the person was looked up may have missed this message.
  if ((await app.log.last(streamOf(subscriber, state.subscriberId)))?.event.type === 'SubscriberErased') {
    await eraseMessages(app, state.subscriberId, [id]);
    return getMessage(app, actor, id);
  }
  return ok(messageView(id, state, undefined));
}

async function specOf(app: App, request: MessageRequest): Promise<Result<MessageSpec>> {
  const { subscriberId, category = null, sendAt = null, onUnknown = 'resend' } = request;
  const unknown = unknownSender(app, request.channel, request.sender);
  if (unknown) return unknown;
  await app.readModels.catchUp();
  const person = await getPerson(app, subscriberId);
  const field = 'subscriberId';
  if (!person || person.erased)
    return refuse('invalid', 'subscriber-not-found', 'There is no such subscriber', { field });
  if (addressOf(person, request.channel) === null) {
    return refuse('invalid', 'no-address', `This subscriber has no ${request.channel} address`, { field });
  }
  if (obstacleTo(person, request.channel, request.sender) === 'bot-not-started') {
    return refuse('invalid', 'bot-not-started', 'This subscriber has not started this bot; name one that they have', {
      field: 'sender',
    });
  }
  const checked = await channelRules[request.channel].accept(app, { content: request.content, paid: false });
  if (!checked.ok) return checked;
  return ok({ ...request, subscriberId: person.id, category, sendAt, onUnknown });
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
    const resumed = await execute(app, message, id, resume);
    return resumed.ok ? execute(app, delivery, chunkId(id, 0), (chunk) => retryFailed(chunk, [subscriberId])) : resumed;
  });

export const resolveMessage = (app: App, actor: Actor, id: string, resolution: Resolution): Answer =>
  changing(app, actor, id, async ({ subscriberId }) => {
    const resumed = await execute(app, message, id, resolution === 'resend' ? resume : () => emit());
    return resumed.ok
      ? execute(app, delivery, chunkId(id, 0), (chunk) => resolve(chunk, subscriberId, resolution))
      : resumed;
  });

async function changing(
  app: App,
  actor: Actor,
  id: string,
  change: (view: MessageView) => Promise<Result<unknown>>,
): Answer {
  const before = await getMessage(app, actor, id);
  const changed = before.ok ? await change(before.value) : before;
  return changed.ok ? getMessage(app, actor, id) : changed;
}
