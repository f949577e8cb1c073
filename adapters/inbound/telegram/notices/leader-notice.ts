import { countNewcomers, someNewcomers } from '../../../../application/leaders/newcomers.js';
import { teamSizeOf } from '../../../../application/leaders/queries.js';
import type { About } from '../../../../domain/notices/notice.js';
import { type Bot, takesTaps } from '../feature.js';
import { type Button, button, type Screen } from '../screen.js';
import { listButton } from '../screens/broadcast-status.js';
import { nameOf } from '../screens/partners.js';
import { lines, type Say, type Words } from '../words.js';

type News = Extract<About, { kind: 'leader' }>['news'];

const news: Record<News, Words> = {
  appointed: [
    '🎉 Вас назначили лидером. Приглашайте людей по своей ссылке и пишите своей структуре.',
    '🎉 You have been appointed a leader. Invite people with your link, and write to your structure.',
  ],
  suspended: [
    '⏸ Администратор приостановил ваши рассылки. Те, что ждали отправки, задержаны, а новые создать нельзя. Ваши посты тоже не выйдут.',
    '⏸ An administrator has suspended your broadcasts. Those that were waiting are held, and you cannot make new ones. Nor will your posts go out.',
  ],
  reinstated: [
    '▶️ Вы снова можете делать рассылки. Задержанные продолжатся.',
    '▶️ You can make broadcasts again. Those that were held go on.',
  ],
};

const offering = (bot: Bot, ...buttons: Button[]): Screen['buttons'] =>
  takesTaps(bot) ? buttons.map((each) => [each]) : [];

export function leaderNotice(bot: Bot, what: News, say: Say): Screen {
  const first = [
    button(say('🔗 Ссылка-приглашение', '🔗 Invite link'), 'vestnik:invite'),
    button(say('📣 Новая рассылка', '📣 New broadcast'), 'bc:new'),
  ];
  return { text: say(...news[what]), buttons: offering(bot, ...(what === 'appointed' ? first : [listButton(say)])) };
}

/** Undefined when they have all left or been erased since. Names are read now, so the log keeps none. */
export async function teamNote(
  bot: Bot,
  about: Extract<About, { kind: 'newcomers' }>,
): Promise<((say: Say) => Screen) | undefined> {
  const count = await countNewcomers(bot.app, about.id, about);
  if (count === 0) return undefined;
  const [named, size] = [await someNewcomers(bot.app, about.id, about), await teamSizeOf(bot.app, about.id)];
  const more = count - named.length;
  return (say) => ({
    text: lines(
      say(`👥 Новых в вашей структуре: ${count}`, `👥 New in your structure: ${count}`),
      ...named.map((person) => `• ${nameOf(person, say)}`),
      more > 0 && say(`и ещё ${more}`, `and ${more} more`),
      say(`Всего в структуре: ${size}`, `In all: ${size}`),
    ),
    buttons: offering(bot, button(say('👥 Партнёры', '👥 Partners'), 'vestnik:partners')),
  });
}
