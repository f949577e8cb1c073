import { takesText, type TelegramContent } from '../../../../domain/content/telegram-content.js';
import type { Step } from '../feature.js';
import type { Screen } from '../screen.js';
import { lines, type Say, type Words } from '../words.js';
import { afterContentSteps } from './content-steps.js';
import { faultOf } from './faults.js';
import { contentOf, gist } from './message-content.js';
import { previewStep, type SendPreview } from './preview-step.js';

const rewrite: Step = {
  name: 'content',
  async screen(turn) {
    const { draft, flow, say, offer } = turn;
    const { content = {} } = draft;
    return {
      text: lines(
        await flow.describe(turn),
        gist(content, say, 200),
        '',
        !takesText(content)
          ? say('В таком сообщении можно изменить только кнопки.', 'Only the buttons of such a message can be changed.')
          : content.media
            ? say(
                '✍️ Пришлите новую подпись целиком. Вложения останутся.',
                '✍️ Send the whole new caption. The media stay.',
              )
            : say('✍️ Пришлите новый текст целиком.', '✍️ Send the whole new text.'),
      ),
      buttons: [
        (content.media?.length ?? 0) > 1
          ? []
          : [offer('buttons', '🔗 Изменить только кнопки', '🔗 Change only the buttons')],
        content.media && content.text ? [offer('uncaption', '🧹 Убрать подпись', '🧹 Remove the caption')] : [],
      ],
    };
  },
  taps: {
    edit: () => ({ to: 'content', changes: { previewed: false } }),
    uncaption: ({ draft: { content } }) =>
      content?.media && {
        to: 'ready',
        changes: { content: { ...content, text: '', entities: undefined }, previewed: false },
      },
  },
  async capture(turn, message) {
    const written = contentOf(message);
    if (!written || written.media || written.poll) {
      const notice = turn.say(
        '⚠️ Нужен только текст: вложения в отправленном сообщении не меняются.',
        '⚠️ Send only text: the media of a sent message cannot be changed.',
      );
      return { to: 'content', notice };
    }
    const content = { ...turn.draft.content, text: written.text, entities: written.entities };
    const notice = await faultOf(turn, content);
    return notice ? { to: 'content', notice } : { to: 'ready', changes: { content, previewed: false } };
  },
};

/** A preview from which one tap finishes the flow. */
export function applyStep(label: Words, send?: SendPreview): Step {
  const preview = previewStep(
    ({ offer }) => [[offer('apply', ...label)], [offer('edit', '✏️ Изменить текст', '✏️ Change the text')]],
    send,
  );
  return {
    ...preview,
    taps: { ...preview.taps, apply: ({ draft }) => (draft.previewed ? { to: 'finish' } : undefined) },
  };
}

/** They begin at the step `content`, with the draft's `content` as it was sent, and finish the flow after a preview. */
export const correctionSteps = (send?: SendPreview): Step[] => [
  rewrite,
  ...afterContentSteps,
  applyStep(['✅ Исправить отправленное', '✅ Correct what was sent'], send),
];

/** A correction keeps what it leaves out, so buttons that were taken away must be named as none. */
export const asCorrection = ({ text, entities, buttons = [] }: TelegramContent = {}): TelegramContent => ({
  text,
  entities,
  buttons,
});

export const correctionStarted = (content: TelegramContent, say: Say): Screen => ({
  text: lines(say('✏️ Исправление начато', '✏️ Correction started'), gist(content, say)),
});
