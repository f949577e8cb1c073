import type { VNode } from 'preact';
import type { Change } from '../lib/storage.js';
import { dayMs, toWallTime, useZone } from '../lib/time.js';
import { say } from '../lib/words.js';
import { Check, Choice, TimeField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import type { Draft } from './draft.js';

/** A wall time, or null for now. */
export function When({ value, onChange }: { value: string | null; onChange: (value: string | null) => void }): VNode {
  const tomorrow = `${toWallTime(Date.now() + dayMs, useZone()).slice(0, 10)}T10:00`;
  return (
    <>
      <Choice
        label={say('Когда', 'When')}
        value={value === null ? 'now' : 'later'}
        options={[
          ['now', say('Сейчас', 'Now')],
          ['later', say('Позже', 'Later')],
        ]}
        onChange={(when) => onChange(when === 'now' ? null : tomorrow)}
      />
      {value !== null && <TimeField label={say('Дата и время', 'Date and time')} value={value} onChange={onChange} />}
    </>
  );
}

export const Timing = ({ draft, change }: { draft: Draft; change: Change<Draft> }): VNode => (
  <Card title={say('Отправка', 'Sending')}>
    <When value={draft.sendAt} onChange={(sendAt) => change({ sendAt })} />
    {draft.channel === 'telegram' ? (
      <Check
        label={say('Платная рассылка', 'Paid broadcast')}
        hint={say('Намного быстрее, по 0,1 звезды за сообщение.', 'Much faster, at 0.1 Star a message.')}
        value={draft.paid}
        onChange={(paid) => change({ paid })}
      />
    ) : (
      <Check
        label={say('Считать открытия', 'Track opens')}
        value={draft.trackOpens}
        onChange={(trackOpens) => change({ trackOpens })}
      />
    )}
    <Check
      label={say('Считать переходы по ссылкам', 'Track clicks')}
      value={draft.trackClicks[draft.channel]}
      onChange={(on) => change({ trackClicks: { ...draft.trackClicks, [draft.channel]: on } })}
    />
    <Check
      label={say('Спросить меня, если неясно, дошло ли', 'Ask me when a message may not have arrived')}
      hint={say(
        'Иначе оно уйдёт снова, с пометкой о возможном повторе.',
        'Otherwise it is sent again and marked as a possible duplicate.',
      )}
      value={draft.onUnknown === 'hold'}
      onChange={(hold) => change({ onUnknown: hold ? 'hold' : 'resend' })}
    />
  </Card>
);
