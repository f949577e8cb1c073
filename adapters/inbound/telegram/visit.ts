import type { PostingApp } from '../../../application/publications/access.js';
import type { Person } from '../../../application/subscribers/telegram-people.js';
import type { Actor } from '../../../domain/actor.js';
import type { Refusal } from '../../../domain/result.js';
import type { Bot } from './feature.js';
import { wordRefusal } from './refusals.js';
import { reply, type Screen } from './screen.js';
import type { Receipt } from './updates/receipt.js';
import type { Incoming, Sender } from './updates/update.js';
import { type Say, sayIn } from './words.js';

/** One update from one person, and the ways to answer it. */
export interface Visit {
  bot: Bot;
  app: PostingApp;
  sender: Sender;
  /** Absent until they join. */
  person: Person | undefined;
  actor: Extract<Actor, { kind: 'person' }>;
  say: Say;
  /** The id of the message whose button was tapped. */
  tapped: number | undefined;
  /** Sends a screen, or edits the message `over` into it. Gives the message's id, or undefined if it was not shown. */
  show: (screen: Screen, over?: number) => Promise<number | undefined>;
  /** A passing note: over the chat after a tap, else as a message. */
  tell: (text: string) => Promise<void>;
  refuse: (refusal: Refusal) => Promise<void>;
}

export interface Arrival {
  incoming: Incoming;
  receipt: Receipt | undefined;
  /** While true, the update takes effect but shows nothing. */
  muted: () => boolean;
}

export function createVisit(bot: Bot, { incoming, receipt, muted }: Arrival, person: Person | undefined): Visit {
  const { sender } = incoming;
  const say = sayIn(sender.language ?? person?.language);
  const show: Visit['show'] = async (screen, over) => {
    receipt?.give();
    return muted() ? undefined : reply(bot, sender.id, screen, over);
  };
  return {
    bot,
    app: bot.app,
    sender,
    person,
    // No subscriber has the empty id, so a stranger owns nothing; an administrator need not have joined.
    actor: { kind: 'person', id: person?.id ?? '', admin: bot.settings.adminTelegramIds.includes(sender.id) },
    say,
    tapped: incoming.kind === 'tap' ? incoming.messageId : undefined,
    show,
    async tell(text) {
      if (!receipt?.give(text)) await show({ text });
    },
    async refuse(refusal) {
      await show({ text: `⚠️ ${wordRefusal(refusal, say)}` });
    },
  };
}
