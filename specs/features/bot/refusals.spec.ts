import assert from 'node:assert/strict';
import { wordRefusal } from '../../../adapters/inbound/telegram/refusals.js';
import { sayIn } from '../../../adapters/inbound/telegram/words.js';
import { refuseField } from '../../../domain/kernel/fault.js';
import { refuse } from '../../../domain/kernel/result.js';
import { chatWith, structure, toConfirm, withRig } from './support.js';

const [russian, english] = [sayIn('ru'), sayIn('en')];

describe("the bot's wording of refusals", () => {
  it('keeps English from a Russian reader, even for a code that it does not list', () => {
    const { refusal } = refuse('conflict', 'made-up', 'The sentence of the API');
    assert.equal(wordRefusal(refusal, russian), 'Сейчас это сделать нельзя (made-up).');
    assert.equal(wordRefusal(refusal, english), 'The sentence of the API');
  });

  it('words the fault that a refusal names', () => {
    const { refusal } = refuseField('invalid', 'invalid-subscriber', 'fields', {
      code: 'too-many',
      values: { limit: 200 },
    });
    assert.match(wordRefusal(refusal, russian), /^[^a-z]*200[^a-z]*$/i);
  });

  it(
    'tells a leader in Russian why an answer did not go',
    withRig(async ({ sandbox, start }) => {
      const service = await start();
      await service.ok('PATCH', '/policy', { replies: 'leader' });
      const { leader } = await structure(service, 100);
      const relayed = await leader.after(() => chatWith(sandbox, 101).user.send('Вопрос'), /Вопрос/);
      const answer = (text: string, expected: RegExp) =>
        leader.after(() => leader.user.replyTo(relayed.message_id, text), expected);

      await answer('{{data.x}}', /Для подстановки \{\{data\.x\}\} нет значения/);
      await service.ok('POST', '/subscribers', { id: 'p-101', telegramId: null });
      await answer('Ответ', /У этого человека не указан Telegram/);
    }),
  );

  it(
    "reports in Russian that a person's values spoilt their copy",
    withRig(async ({ start }) => {
      const { leader } = await structure(await start(), 100, [{ name: 'А'.repeat(1000) }]);
      await toConfirm(leader, '{{name}} '.repeat(5).trim());
      await leader.tap('bc:confirm', /после подстановки полей \(текст слишком длинный\): 1/);
    }),
  );
});
