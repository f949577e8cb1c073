import type { VNode } from 'preact';
import { MannerFields } from '../content/manner-fields.js';
import type { Change } from '../lib/storage.js';
import { dayMs, toWallTime, useZone } from '../lib/time.js';
import { say } from '../lib/words.js';
import { Check, Choice, TimeField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import type { Draft } from './draft.js';

/** What stands under a time that is on each person's own clock. */
export const localTimeHint = (zone: string): string =>
  say(`Пояс каждого получателя, а без него ${zone}`, `Each person’s time zone, or else ${zone}`);

export const ByLocalTime = (props: { value: boolean; onChange: (value: boolean) => void }): VNode => (
  <Check
    label={say('По местному времени каждого', 'In each person’s own time')}
    hint={say('Где это время уже прошло, рассылка уйдёт сразу.', 'Where that time has passed, it goes at once.')}
    {...props}
  />
);

interface WhenProps {
  /** A wall time, or null for now. */
  value: string | null;
  onChange: (value: string | null) => void;
  hint?: string;
}

export function When({ value, onChange, hint }: WhenProps): VNode {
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
      {value !== null && <TimeField label={say('Дата и время', 'Date and time')} {...{ value, onChange, hint }} />}
    </>
  );
}

function SendingTime({ draft, change }: { draft: Draft; change: Change<Draft> }): VNode {
  const zone = useZone();
  const { sendAt: value, byLocalTime } = draft;
  return (
    <>
      <When
        value={value}
        hint={byLocalTime ? localTimeHint(zone) : undefined}
        onChange={(sendAt) => change({ sendAt })}
      />
      {value !== null && <ByLocalTime value={byLocalTime} onChange={(on) => change({ byLocalTime: on })} />}
    </>
  );
}

export const Timing = ({ draft, change }: { draft: Draft; change: Change<Draft> }): VNode => (
  <Card title={say('Отправка', 'Sending')}>
    <SendingTime draft={draft} change={change} />
    {draft.channel === 'telegram' && <MannerFields of={draft} change={change} />}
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
