import { excerpt, type Say, type Words } from './words.js';

const known: [RegExp, Words][] = [
  [
    /can't be deleted|48 hours/i,
    [
      'Telegram не даёт удалить сообщение: прошло больше 48 часов, или у бота нет такого права.',
      'Telegram will not delete the message: it is over 48 hours old, or the bot lacks the right.',
    ],
  ],
  [/to edit not found/i, ['Сообщение уже удалено.', 'The message has been deleted.']],
  [/blocked by the user|USER_IS_BLOCKED/i, ['Получатель заблокировал бота.', 'The recipient has blocked the bot.']],
  [/user is deactivated/i, ['Получатель удалил аккаунт.', 'The recipient has deleted their account.']],
  [/bot was kicked|bot is not a member/i, ['Бота нет в этом чате.', 'The bot is not in this chat.']],
  [/rights to (manage )?pin/i, ['У бота нет права закреплять сообщения.', 'The bot has no right to pin messages.']],
  [/TOPIC_CLOSED/i, ['Тема форума закрыта.', 'The forum topic is closed.']],
  [/sender stopped during/i, ['Сервис остановился во время отправки.', 'The service stopped during the send.']],
  [/^The connection to Telegram broke/, ['Связь с Telegram оборвалась.', 'The connection to Telegram broke.']],
  [
    /administrator rights|not enough rights|no write access/i,
    ['У бота нет права публиковать в этом чате.', 'The bot has no right to post in this chat.'],
  ],
  [/^expired/i, ['Срок поста истёк до отправки.', 'The post expired before it could be sent.']],
  [
    /previous occurrence/i,
    ['Предыдущий пост серии всё ещё отправлялся.', 'The previous post of the series was still being tried.'],
  ],
  [/chat not found/i, ['Telegram не знает такого чата.', 'Telegram knows no such chat.']],
];

/** A stored reason, in the reader's language if it is a common one, and else as it was stored. */
export function wordReason(reason: string, say: Say, max = 200): string {
  const words = known.find(([pattern]) => pattern.test(reason))?.[1];
  return words ? say(...words) : excerpt(reason, max);
}
