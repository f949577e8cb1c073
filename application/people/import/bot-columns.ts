import { type BotNews, botStandings, hasMuted, reachKey, startedBots } from '../../../domain/people/bots.js';
import type { Details } from '../../../domain/people/subscriber.js';
import { plain, splitNames } from '../csv/values.js';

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

/** Undefined if the cell has a word that is none of these. */
export function readBotCell(text: string, bot: string): BotNews[] | undefined {
  const said = splitNames(text).map((word) => botStandings.find((standing) => plain(standing) === plain(word)));
  return said.every((standing) => standing !== undefined) ? said.map((standing) => ({ bot, standing })) : undefined;
}
