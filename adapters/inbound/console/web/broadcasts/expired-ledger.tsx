import type { VNode } from 'preact';
import { say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Time } from '../ui/marks.js';

export const ExpiredLedger = ({ at }: { at: string }): VNode => (
  <Card title={say('Получатели', 'Recipients')}>
    <p>
      {say('Список получателей удалён по сроку хранения', 'The list of recipients has expired')}: <Time at={at} />.
    </p>
    <small class="muted">
      {say(
        'Итоги и отчёты сохранены, а ссылки в отправленных сообщениях работают. Повторить, отозвать или исправить рассылку больше нельзя, как и построить по ней сегмент.',
        'The counts and reports are kept, and the links in the sent messages work. The broadcast can no longer be retried, recalled or corrected, and no segment can ask about it.',
      )}
    </small>
  </Card>
);
