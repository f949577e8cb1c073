import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { post } from '../lib/api.js';
import { say } from '../lib/words.js';
import { ConfirmButton } from '../ui/buttons.js';
import { Choice } from '../ui/fields.js';

/** Settles a message or a post whose fate is unknown. `arrived` is that route's word for a success. */
export function Resolve({ route, arrived }: { route: string; arrived: 'sent' | 'published' }): VNode {
  const [outcome, setOutcome] = useState<string>(arrived);
  return (
    <ConfirmButton
      label={say('Решить', 'Resolve')}
      title={say('Дошло ли сообщение?', 'Did the message arrive?')}
      work={(key) => post(`${route}/resolve`, { outcome }, key)}
    >
      <p>
        {say(
          'Ответ провайдера потерялся. Если отправить снова, сообщение может прийти дважды.',
          'The provider’s answer was lost. If you send it again, it may arrive twice.',
        )}
      </p>
      <Choice
        label={say('Решение', 'Decision')}
        value={outcome}
        onChange={setOutcome}
        options={[
          [arrived, say('Дошло', 'It arrived')],
          ['resend', say('Отправить снова', 'Send again')],
          ['discard', say('Не отправлять', 'Leave unsent')],
        ]}
      />
    </ConfirmButton>
  );
}
