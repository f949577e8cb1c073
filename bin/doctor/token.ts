import { askTelegram } from './ask-telegram.js';
import { type Check, fine, problem, warning } from './check.js';

export const tokenCheck: Check = {
  subject: 'Telegram',
  async run({ settings: { telegram } }) {
    if (!telegram) return [warning('it is off', 'to use it, set TELEGRAM_BOT_TOKEN to the token from @BotFather')];
    const me = await askTelegram(telegram, 'getMe');
    if (me.reason === undefined) return [fine(`the token is that of @${me.answer.username}`)];
    return me.rejected
      ? [problem(`the token is rejected: ${me.reason}`, 'copy the current one from @BotFather to TELEGRAM_BOT_TOKEN')]
      : [problem(`it cannot be reached: ${me.reason}`, 'check the network, the firewall and TELEGRAM_API_ROOT')];
  },
};
