import type { ChannelName } from '../kernel/channel.js';
import { defaultSender, laneOf } from '../kernel/sender.js';
import type { Category } from './consent.js';

/** Where someone stands with each bot. Most people have started only the default one, and have neither key. */
export interface BotTies {
  /** The bots that they have started. A bot cannot write first. */
  bots?: string[];
  mutedBots?: string[];
}

export const botStandings = ['started', 'not-started', 'muted', 'blocked'] as const;

/** One thing that a file says of someone and a bot. `not-started` takes nothing away: the file may be old. */
export interface BotNews {
  bot: string;
  standing: (typeof botStandings)[number];
}

export const botsSaidTo = (standing: BotNews['standing'], news: readonly BotNews[] = []): string[] => [
  ...new Set(news.flatMap((each) => (each.standing === standing ? each.bot : []))),
];

/** What a muted bot holds back. The rest is what people need to get. */
const mutedCategories: readonly Category[] = ['marketing', 'digest'];

export const startedBots = ({ telegramId, bots }: BotTies & { telegramId: number | null }): string[] =>
  telegramId === null ? [] : (bots ?? [defaultSender]);

export const hasMuted = ({ mutedBots }: BotTies, category: Category, bot = defaultSender): boolean =>
  mutedCategories.includes(category) && (mutedBots?.includes(bot) ?? false);

/** The key in `unreachableAt`. A block is of one bot, while a dead mailbox is dead for every relay. */
export const reachKey = (channel: ChannelName, sender?: string): string =>
  channel === 'telegram' ? laneOf(channel, sender) : channel;

/** The change that leaves someone with exactly these bots, if it is one. */
export function withBots({ bots = [defaultSender] }: BotTies, wanted: readonly string[]): BotTies {
  const next = [...new Set(wanted)].sort();
  return next.join() === bots.join() ? {} : { bots: next };
}

/** The change that mutes these bots too, if it is one. */
export function withMutes({ mutedBots = [] }: BotTies, more: readonly string[]): BotTies {
  return more.every((bot) => mutedBots.includes(bot)) ? {} : { mutedBots: [...new Set([...mutedBots, ...more])] };
}
