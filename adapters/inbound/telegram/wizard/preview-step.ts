import { previewBroadcast } from '../../../../application/broadcasts/preview.js';
import type { Step, Turn } from '../feature.js';
import { shortReason } from '../reasons.js';
import { refusalNotice } from '../refusals.js';
import type { Button } from '../screen.js';
import { lines } from '../words.js';
import type { Move } from './draft.js';
import { optionLines } from './options-step.js';

export type SendPreview = typeof previewBroadcast;

const emojiWarning = ({ draft, say }: Turn): string[] =>
  draft.content?.entities?.some(({ type }) => type === 'custom_emoji')
    ? [
        say(
          '⚠️ Особые эмодзи станут обычными, если у бота нет имени с Fragment или, кроме каналов, владельца с Premium.',
          '⚠️ Custom emoji turn plain unless the bot has a username from Fragment or, outside channels, an owner with Premium.',
        ),
      ]
    : [];

/** Sends the author their own copy, with the given buttons on a panel below it. */
export const previewStep = (panel: (turn: Turn) => Button[][], send = previewBroadcast): Step => ({
  name: 'preview',
  screen: async (turn) => ({
    text: lines(
      turn.say('👆 Так сообщение увидят получатели.', '👆 This is how the readers will see it.'),
      ...emojiWarning(turn),
      ...optionLines(turn),
      '',
      await turn.flow.describe(turn),
    ),
    buttons: panel(turn),
  }),
  taps: {
    async preview({ app, bot, actor, draft, say }): Promise<Move | undefined> {
      if (!draft.content || draft.target === undefined) return undefined;
      const sent = await send(app, bot.lane, actor, draft.content, draft.options);
      const changes = { previewed: sent.ok && sent.value.delivered };
      if (!sent.ok) return { to: 'content', changes, notice: refusalNotice(sent.refusal, say) };
      if (sent.value.delivered) return { to: 'preview', changes, place: 'below' };
      const reason = shortReason(sent.value.reason, say, 300);
      return sent.value.contentRefused
        ? {
            to: 'content',
            changes,
            notice: say(`⚠️ Telegram не принял сообщение: ${reason}`, `⚠️ Telegram refused the message: ${reason}`),
          }
        : {
            to: 'ready',
            changes,
            notice: say(
              `⚠️ Предпросмотр не дошёл, повторите: ${reason}`,
              `⚠️ The preview did not get through; try again: ${reason}`,
            ),
          };
    },
    back: ({ draft }) => (draft.previewed ? { to: 'preview' } : undefined),
  },
});
