import { tapAnswerButton } from '../../../../application/engagement/answer-buttons.js';
import { answerCallback, sampleAnswerCallback } from '../../../../domain/content/telegram-content.js';
import type { Feature, Handler } from '../feature.js';
import { wordRefusal } from '../refusals.js';

const tap =
  (under: 'own copy' | 'post'): Handler =>
  async ({ app, bot, sender, person, say, tell }, data) => {
    if (!person) {
      const name = await bot.username();
      return tell(
        say(
          `Ответ не записан. Сначала нажмите /start в @${name}`,
          `Your answer was not saved. First press /start in @${name}`,
        ),
      );
    }
    const saved = await tapAnswerButton(app, person.id, data, under === 'post' ? 'anyone' : sender.id);
    await tell(saved.ok ? say('✅ Ответ записан', '✅ Your answer is saved') : wordRefusal(saved.refusal, say));
  };

export const answerButtons: Feature = {
  callbacks: {
    [answerCallback]: tap('own copy'),
    [sampleAnswerCallback]: ({ say, tell }) =>
      tell(
        say(
          'Это предпросмотр. У получателей эта кнопка записывает ответ.',
          'This is a preview. For readers, this button saves their answer.',
        ),
      ),
  },
  postCallbacks: { [answerCallback]: tap('post') },
};
