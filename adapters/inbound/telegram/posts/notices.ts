import type { DueNotice } from '../../../../application/posts/notices.js';
import { type Bot, takesTaps } from '../feature.js';
import { reasonLine } from '../reasons.js';
import type { Screen } from '../screen.js';
import { showTime } from '../typed-time.js';
import { gist } from '../wizard/message-content.js';
import { lines, type Say, type Words } from '../words.js';
import { actionsOf, badges, chatLineOf, postButtons } from './post-status.js';

const headlines: Record<DueNotice['kind'], Words> = {
  failed: ['⚠️ Пост не опубликован', '⚠️ A post was not published'],
  unknown: ['❓ Telegram не подтвердил публикацию', '❓ Telegram did not confirm a post'],
  skipped: ['⏭ Пост из серии пропущен', '⏭ A post of a series was skipped'],
  'pin-failed': ['📌 Пост опубликован, но не закреплён', '📌 A post was published, but not pinned'],
};

export async function postNotice(bot: Bot, { kind, reason, post }: DueNotice, say: Say): Promise<Screen> {
  const { app, settings } = bot;
  const actions = kind === post.status ? actionsOf(post).filter((one) => one !== 'drop' && one !== 'recall') : [];
  const byApi = !takesTaps(bot) && actions.length > 0;
  const request = `POST /api/v1/publications/${post.id}/${kind === 'unknown' ? 'resolve' : 'retry'}`;
  return {
    text: lines(
      say(...headlines[kind]),
      await chatLineOf(app, post.chatId),
      `🕐 ${showTime(post.sendAt, settings.timezone)}`,
      gist(post.content, say),
      reasonLine(reason, say, 500),
      kind === 'failed' && post.status !== 'failed' && `${say('Сейчас', 'Now')}: ${say(...badges[post.status])}`,
      kind === 'unknown' &&
        say(
          '\nПосмотрите в канале: пост появился? Сам бот повторять его не станет.',
          '\nLook in the channel: did it appear? The bot will not repeat it by itself.',
        ),
      byApi && `\n${say('Решите в консоли или через API', 'Decide in the console, or through the API')}: ${request}`,
    ),
    buttons: byApi ? [] : (await postButtons(app, post, actions, say)).map((one) => [one]),
  };
}
