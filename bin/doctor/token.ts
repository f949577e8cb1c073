import type { TelegramSettings } from '../settings/telegram.js';
import { askTelegram } from './ask-telegram.js';
import { type Check, fine, problem } from './check.js';

export const tokenCheck = (telegram: TelegramSettings): Check => ({
  subject: 'Telegram',
  async run() {
    const me = await askTelegram(telegram, 'getMe');
    const proxy = telegram.proxy && new URL(telegram.proxy).host;
    const way = proxy ? `, asked through the proxy at ${proxy}` : '';
    if (me.reason === undefined) return [fine(`the token is that of @${me.answer.username}${way}`)];
    const advice = proxy
      ? `check that the proxy at ${proxy} runs, and the scheme and login in its address`
      : 'check the network, the firewall and TELEGRAM_API_ROOT; where Telegram is blocked, set TELEGRAM_PROXY';
    return me.rejected
      ? [problem(`the token is rejected: ${me.reason}`, 'copy the current one from @BotFather to TELEGRAM_BOT_TOKEN')]
      : [problem(`it cannot be reached: ${me.reason}`, advice)];
  },
});
