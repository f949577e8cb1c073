// The adapters know only the plain settings. These make their faults name the ones that a further sender goes by.
import type { Channel } from '../../application/ports/channel.js';
import type { ChatDirectory, Lookup } from '../../application/ports/chat-directory.js';
import type { TelegramOperation } from '../../application/ports/telegram-operation.js';
import type { Reason, ReasonCode } from '../../domain/kernel/reason.js';
import { aboutSender, type SenderNaming } from '../settings/suffixes.js';

const blamed: Partial<Record<ReasonCode, string>> = {
  'proxy-failed': 'TELEGRAM_PROXY',
  'telegram-redirects': 'TELEGRAM_API_ROOT',
};

function reasonFor(bot: SenderNaming, reason: Reason): Reason {
  if (reason.cause) return { ...reason, cause: reasonFor(bot, reason.cause) };
  const plain = blamed[reason.code] ?? '';
  const setting = aboutSender(bot, plain);
  return setting === plain ? reason : { ...reason, values: { ...reason.values, setting } };
}

export const channelFor = (bot: SenderNaming, channel: Channel<TelegramOperation>): Channel<TelegramOperation> => ({
  ...channel,
  async perform(dispatch) {
    const outcome = await channel.perform(dispatch);
    return 'reason' in outcome ? { ...outcome, reason: reasonFor(bot, outcome.reason) } : outcome;
  },
  async probe(signal) {
    const probed = await channel.probe(signal);
    return probed.up ? probed : { up: false, reason: reasonFor(bot, probed.reason) };
  },
});

export const lookupFor = <Value>(bot: SenderNaming, lookup: Lookup<Value>): Lookup<Value> =>
  lookup.kind === 'unavailable' ? { ...lookup, reason: aboutSender(bot, lookup.reason) } : lookup;

export const chatsFor = (bot: SenderNaming, chats: ChatDirectory): ChatDirectory => ({
  resolve: async (chatId) => lookupFor(bot, await chats.resolve(chatId)),
  mayPost: async (chatId, userId) => lookupFor(bot, await chats.mayPost(chatId, userId)),
  admitsBot: async (chatId) => lookupFor(bot, await chats.admitsBot(chatId)),
});
