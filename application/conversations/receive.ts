import type { TelegramContent } from '../../domain/content/telegram-content.js';
import { erase, receive, reply } from '../../domain/conversations/reply.js';
import { replyTo } from '../../domain/engagement/engagement.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { copyOf } from '../content/links/copy.js';
import { engage } from '../engagement/copies.js';
import { cutStreams, isErased } from '../people/cut-streams.js';
import { currentPolicy } from '../policy/policy.js';
import type { App } from '../runtime/app.js';
import { admit, type Allowance } from '../runtime/allowance.js';
import { execute, load } from '../runtime/streams.js';
import { digest } from '../runtime/tokens.js';
import { answeredCopy } from './answered-copy.js';
import { leaderFor } from './leaders.js';

export interface Written {
  /** The bot that they wrote to. */
  sender: string;
  /** Telegram's ids: of their message, and of the one that they used Reply on. */
  messageId: number;
  repliesTo?: number;
  content: TelegramContent;
}

/** Two full albums fit into a minute. */
const allowances: Allowance[] = [
  { name: 'replies-a-minute', requests: 20, windowMs: 60_000 },
  { name: 'replies-a-day', requests: 200, windowMs: dayMs },
];

const calmPace: Allowance = { name: 'replies-unhurried', requests: 3, windowMs: 60_000 };

/** Keeps what a person wrote. Safe to repeat, since the id comes from Telegram's own. */
export async function receiveReply(
  app: App,
  person: SubscriberRow,
  written: Written,
): Promise<'kept' | 'too-many' | 'off'> {
  const { sender, messageId, repliesTo, content } = written;
  const { replies: route } = await currentPolicy(app);
  if (route === 'off') return 'off';
  const { sign } = await app.installation();
  // Another Telegram account, or another bot under the same name, may reuse a message's id.
  const id = digest(sign, 'reply', JSON.stringify([sender, person.id, person.telegramId, messageId, content]), 32);
  const known = await load(app, reply, id);
  for (const allowance of known.state ? [] : allowances) {
    if (!(await admit(app, allowance, person.id))) return 'too-many';
  }

  const copy = await answeredCopy(app, person, sender, repliesTo);
  const broadcastId = copy?.job ?? null;
  const leaderId = route === 'leader' ? await leaderFor(app, person, sender, broadcastId) : null;
  const inBurst = leaderId !== null && !(await admit(app, calmPace, person.id));
  const facts = { subscriberId: person.id, sender, broadcastId, leaderId, inBurst, messageId, at: app.clock.now() };
  await execute(app, reply, id, (state) => receive(state, facts, content), known);
  if (await isErased(app, person.id)) await cutStreams(app, person.id, reply, [id], erase);
  if (copy) await engage(app, copyOf(sign, copy.job, copy.order, copy.target.id), replyTo);
  return 'kept';
}
