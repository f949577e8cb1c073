import { type Actor, authorOf, operator, personIdOf } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { TelegramContent } from '../../domain/content/telegram-content.js';
import { close, conversation, read, reopen } from '../../domain/conversations/conversation.js';
import { reply } from '../../domain/conversations/reply.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { message } from '../../domain/messages/message.js';
import { startedBots } from '../../domain/people/bots.js';
import { obstacleTo } from '../../domain/people/reachability.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { sendMessage } from '../messages/commands.js';
import type { MessageView } from '../messages/queries.js';
import { asTheyAreNow } from '../people/current-actor.js';
import { getPerson } from '../people/same-person.js';
import { ifSuspended } from '../people/suspension.js';
import { currentPolicy } from '../policy/policy.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';
import { conversationOf, type ConversationState, partsOf } from './conversation.js';

type Answered = Promise<Result<MessageView>>;

/** Goes through the bot that they last wrote to. The caller supplies the id, and a repeat sends nothing more. */
export async function answer(
  app: App,
  actor: Actor,
  id: string,
  subscriberId: string,
  content: TelegramContent,
): Answered {
  if (!may(actor, 'answer in the inbox')) return forbidden('answer in the inbox');
  const found = await partsOf(app, subscriberId);
  if (!found.ok) return found;
  const { person, parts } = found.value;
  return sendAnswer(app, actor, id, person, conversationOf(parts)?.sender ?? startedBots(person)[0], content);
}

/** A leader's answer to a reply that was passed on to them. */
export async function answerRelayed(
  app: App,
  actor: Actor,
  id: string,
  replyId: string,
  content: TelegramContent,
): Promise<Result<SubscriberRow>> {
  const found = await writerOfRelayed(app, actor, replyId);
  if (!found.ok) return found;
  const { person, sender } = found.value;
  const sent = (await ifSuspended(app, actor)) ?? (await sendAnswer(app, actor, id, person, sender, content));
  return sent.ok ? ok(person) : sent;
}

/** Whoever wrote that reply, if it went to this leader and they are still theirs. Any other id looks the same as none. */
export async function writerOfRelayed(
  app: App,
  actor: Actor,
  replyId: string,
): Promise<Result<{ person: SubscriberRow; sender: string }>> {
  if ((await currentPolicy(app)).replies !== 'leader') {
    return refuse('forbidden', 'leader-replies-off', 'Leaders do not answer replies at present');
  }
  const written = /^[\da-f]{32}$/.test(replyId) ? (await load(app, reply, replyId)).state : undefined;
  await app.readModels.catchUp();
  const person = written && (await getPerson(app, written.subscriberId));
  const leader = written?.leaderId ? await getPerson(app, written.leaderId) : undefined;
  const subject = { leaderIds: person?.leaders.filter((id) => id === leader?.id && id === personIdOf(actor)) };
  return written && person && may(await asTheyAreNow(app, actor), "answer a partner's reply", subject)
    ? ok({ person, sender: written.sender })
    : refuse('forbidden', 'not-own-conversation', 'This message is not from someone in your structure');
}

async function sendAnswer(
  app: App,
  actor: Actor,
  id: string,
  person: SubscriberRow,
  sender: string | undefined,
  content: TelegramContent,
): Answered {
  const isRepeat = (await app.log.last(streamOf(message, id))) !== undefined;
  const obstacle = obstacleTo(person, 'telegram', sender);
  if (!isRepeat && (obstacle === 'unreachable' || obstacle === 'deleted')) {
    return refuse(
      'conflict',
      'person-unreachable',
      'This person has blocked the bot or was deleted, so no answer can reach them',
    );
  }
  // The right to answer is not the right to send any single message, which is why the service itself sends it.
  const request = { channel: 'telegram', subscriberId: person.id, sender, content, answerBy: authorOf(actor) } as const;
  return sendMessage(app, operator, id, request);
}

export type Mark = 'read' | 'close' | 'reopen';

const rules = { read, close, reopen };

const movedOn = (): Refused =>
  refuse('conflict', 'conversation-moved-on', 'They have written again. Read that before you close the conversation');

/** `seen` is how many replies the caller knew of. A newer one stays unread, and keeps the conversation open. */
export async function markConversation(
  app: App,
  actor: Actor,
  subscriberId: string,
  mark: Mark,
  seen = Infinity,
): Promise<Result<ConversationState>> {
  if (!may(actor, 'answer in the inbox')) return forbidden('answer in the inbox');
  const before = await partsOf(app, subscriberId);
  if (!before.ok) return before;
  const known = conversationOf(before.value.parts);
  if (!known) return refuse('not-found', 'conversation-not-found', 'This person has no conversation');
  if (seen < known.replies) return mark === 'close' ? movedOn() : ok(known);
  for (const { id, replies } of before.value.parts) {
    await execute(app, conversation, id, (state) => rules[mark](state, replies));
  }
  const after = await partsOf(app, subscriberId);
  return after.ok ? ok(conversationOf(after.value.parts) ?? known) : after;
}
