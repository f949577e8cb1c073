import { ContainerModule } from 'inversify';
import type { TelegramClient } from '../../adapters/outbound/telegram/client.js';
import { telegramFiles } from '../../application/content/telegram/files.js';
import { telegramChatLimits } from '../../application/delivery/pacing/chat-limits.js';
import { createLane, type Lane } from '../../application/delivery/pacing/lane.js';
import type { ChatDirectory, Lookup } from '../../application/ports/chat-directory.js';
import { laneOf } from '../../domain/kernel/sender.js';
import type { Named } from '../settings/settings.js';
import type { TelegramSettings } from '../settings/telegram.js';
import { channelFor, chatsFor, lookupFor } from './naming-settings.js';
import { App, Lanes, Senders, Settings, token } from './tokens.js';

/** One bot's way to Telegram. */
interface BotLine {
  settings: Named<TelegramSettings>;
  connection: TelegramClient;
  chats: ChatDirectory;
  download: (fileId: string) => Promise<Lookup<Buffer>>;
  lane: Lane;
}

export const BotLines = token<BotLine[]>('bot lines');

export const telegram = new ContainerModule(({ bind }) => {
  bind(BotLines)
    .toResolvedValue(openLines, [App, Settings])
    .inSingletonScope()
    .onDeactivation((lines) => lines.forEach(({ connection }) => connection.close()));
  bind(Lanes).toResolvedValue((lines: BotLine[]) => lines.map(({ lane }) => lane), [BotLines]);
  bind(Senders).toDynamicValue((context) => {
    const lineOf = async (name: string): Promise<BotLine | undefined> =>
      (await context.getAsync(BotLines)).find(({ settings }) => settings.name === name);
    return context.get(Settings).bots.map(({ name }) => ({
      channel: 'telegram',
      name,
      chats: async () => (await lineOf(name))?.chats,
      download: async (fileId) => (await lineOf(name))?.download(fileId) ?? { kind: 'none' },
    }));
  });
});

async function openLines(app: App, { bots }: Settings): Promise<BotLine[]> {
  if (bots.length === 0) {
    app.logger.warn({ channel: 'telegram' }, 'Telegram is off: TELEGRAM_BOT_TOKEN is not set');
    return [];
  }
  const { createTelegramClient } = await import('../../adapters/outbound/telegram/client.js');
  const { telegramChannel } = await import('../../adapters/outbound/telegram/channel.js');
  const { telegramChatDirectory } = await import('../../adapters/outbound/telegram/chat-directory.js');
  const { downloadFile } = await import('../../adapters/outbound/telegram/download.js');
  return bots.map((settings) => {
    const { token, timeoutMs, rate, paidRate, maxInFlight, botShare } = settings;
    const connection = createTelegramClient(settings);
    const files = telegramFiles(app, token.replace(/:.*/s, ''));
    const lane = createLane(app, {
      id: laneOf('telegram', settings.name),
      channel: channelFor(settings, telegramChannel(connection, { timeoutMs, files })),
      addressLimits: telegramChatLimits(),
      rate,
      paidRate,
      maxInFlight,
      reservedShare: botShare,
    });
    const chats = chatsFor(settings, telegramChatDirectory(connection));
    const download: BotLine['download'] = async (fileId) => lookupFor(settings, await downloadFile(connection, fileId));
    return { settings, connection, chats, download, lane };
  });
}
