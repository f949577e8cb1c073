import { type BotNews, hasMuted, reachKey, startedBots } from '../../../domain/people/bots.js';
import type { Details } from '../../../domain/people/subscriber.js';
import { BadCell, plain, splitNames } from '../csv/values.js';

// Where someone stands with one bot is one column, so that one bot can be renamed or ignored by itself.

export const botTitle = (bot: string): string => `vestnik_bot_${bot}`;

export const botTitled = (title: string): string | undefined => /^vestnik_bot_(.+)$/is.exec(title)?.[1]?.toLowerCase();

export function botCell(person: Details, bot: string): string {
  return [
    person.telegramId !== null && (startedBots(person).includes(bot) ? 'started' : 'not-started'),
    hasMuted(person, 'marketing', bot) && 'muted',
    person.unreachableAt[reachKey('telegram', bot)] !== undefined && 'blocked',
  ]
    .filter(Boolean)
    .join(';');
}

/** Throws `BadCell`. */
export const readBotCell = (text: string, bot: string): BotNews[] =>
  splitNames(text).map((written) => {
    const word = plain(written);
    if (word === 'notstarted') return { bot, standing: 'not-started' };
    if (word === 'started' || word === 'muted' || word === 'blocked') return { bot, standing: word };
    throw new BadCell({ code: 'not-bot-standing' });
  });
