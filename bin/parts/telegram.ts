import { createBot } from '../../adapters/inbound/telegram/bot.js';
import { forwardedUpdateRoutes, webhookRoutes } from '../../adapters/inbound/http/telegram-updates.js';
import { telegramChannel } from '../../adapters/outbound/telegram/channel.js';
import { telegramChatDirectory } from '../../adapters/outbound/telegram/chat-directory.js';
import { createTelegramClient } from '../../adapters/outbound/telegram/client.js';
import { amendmentJob } from '../../application/amendments/job.js';
import { locateBroadcastCopies } from '../../application/broadcasts/amend.js';
import type { App } from '../../application/app.js';
import { telegramFiles } from '../../application/assets/telegram-files.js';
import { broadcastJob } from '../../application/broadcasts/job.js';
import { telegramChatLimits } from '../../application/delivery/chat-limits.js';
import { createLane } from '../../application/delivery/lane.js';
import { announceReplies } from '../../application/delivery/reserved-share.js';
import { runSender } from '../../application/delivery/sender.js';
import { messageJob } from '../../application/messages/job.js';
import { publicationJobs } from '../../application/publications/jobs.js';
import type { Part, Role } from '../part.js';
import type { Settings, TelegramSettings } from '../settings.js';
import { outletsOf } from '../settings/email.js';

export function telegramPart(app: App, settings: Settings, telegram: TelegramSettings, roles: readonly Role[]): Part {
  const connection = createTelegramClient(telegram);
  const { client, close } = connection;
  const files = telegramFiles(app, telegram.token.replace(/:.*/s, ''));
  const lane = createLane(app, {
    id: 'telegram',
    channel: telegramChannel(connection, { timeoutMs: telegram.timeoutMs, files }),
    addressLimits: telegramChatLimits(),
    rate: telegram.rate,
    paidRate: telegram.paidRate,
    maxInFlight: telegram.maxInFlight,
    reservedShare: telegram.botShare,
  });
  const part: Required<Part> = { workers: [], routes: [], lanes: [lane.id], troubles: {}, close };

  if (roles.includes('sender')) {
    const kinds = {
      broadcast: broadcastJob(app, outletsOf(settings)),
      'broadcast-amendment': amendmentJob(app, locateBroadcastCopies(app)),
      message: messageJob(app),
      ...publicationJobs(app),
    };
    part.workers.push((signal) => runSender(app, lane, kinds, signal));
  }
  const { updates, adminTelegramIds, segments } = telegram;
  if (roles.includes('bot')) {
    const { timezone, publicUrl } = settings;
    const bot = createBot({
      app,
      lane,
      client,
      chats: telegramChatDirectory(connection),
      settings: { updates, adminTelegramIds, segments, timezone, publicUrl },
    });
    const replying = async (): Promise<boolean> =>
      updates !== 'polling' || ((await app.leases.inspect('telegram-updates'))?.holder.startsWith(app.node) ?? false);
    part.workers.push(bot.run);
    if (updates !== 'off') part.workers.push(announceReplies(app, lane, replying));
    part.troubles.telegramUpdates = bot.trouble;
    if (updates === 'webhook') part.routes.push(...webhookRoutes(bot));
    if (updates === 'forwarded') part.routes.push(...forwardedUpdateRoutes(bot));
  }
  return part;
}
