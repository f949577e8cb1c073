import type { VNode } from 'preact';
import type { Change } from '../lib/storage.js';
import { useZone } from '../lib/time.js';
import { counted, say } from '../lib/words.js';
import { Check, NumberField, TextField } from '../ui/fields.js';
import { type Policy, PolicyCard } from './policy-card.js';

interface Form {
  capped: boolean;
  messages: number | undefined;
  hours: number | undefined;
  quiet: boolean;
  from: string;
  to: string;
}

const capTitle = say('Лимит сообщений', 'Frequency cap');
const quietTitle = say('Тихие часы', 'Quiet hours');

const formOf = ({ cap, quietHours }: Policy): Form => ({
  capped: cap !== null,
  ...(cap ?? { messages: 2, hours: 24 }),
  quiet: quietHours !== null,
  ...(quietHours ?? { from: '21:00', to: '09:00' }),
});

function showCap({ messages, hours }: NonNullable<Policy['cap']>): string {
  const most = counted(messages, ['сообщение', 'сообщения', 'сообщений'], ['message', 'messages']);
  const stretch = counted(hours, ['час', 'часа', 'часов'], ['hour', 'hours']);
  return say(`${most} за ${stretch}`, `${most} in ${stretch}`);
}

const facts = ({ cap, quietHours }: Policy): [string, string][] => [
  [capTitle, cap ? showCap(cap) : say('Нет', 'None')],
  [quietTitle, quietHours ? `${quietHours.from}–${quietHours.to}` : say('Нет', 'None')],
];

function Fields({ form, change }: { form: Form; change: Change<Form> }): VNode {
  const zone = useZone();
  return (
    <>
      <Check
        label={capTitle}
        hint={say(
          'На человека, от всех авторов, отдельно для каждого бота и почтового сервера. Кто исчерпал лимит, того рассылка пропускает.',
          'For one person, from all authors, on each bot and relay. A broadcast skips whoever has reached it.',
        )}
        value={form.capped}
        onChange={(capped) => change({ capped })}
      />
      {form.capped && (
        <div class="row">
          <NumberField
            label={say('Сообщений', 'Messages')}
            names={/^cap\.messages/}
            value={form.messages}
            onChange={(messages) => change({ messages })}
          />
          <NumberField
            label={say('За сколько часов', 'In how many hours')}
            names={/^cap\.hours/}
            value={form.hours}
            onChange={(hours) => change({ hours })}
          />
        </div>
      )}
      <Check
        label={quietTitle}
        hint={say(
          `По часовому поясу человека, а без него по ${zone}. Сообщения ждут, никого не пропускаем.`,
          `In each person’s time zone, or else in ${zone}. Messages wait, and nobody is skipped.`,
        )}
        value={form.quiet}
        onChange={(quiet) => change({ quiet })}
      />
      {form.quiet && (
        <div class="row">
          <TextField
            type="time"
            required
            label={say('С', 'From')}
            names={/^quietHours\.from/}
            value={form.from}
            onChange={(from) => change({ from })}
          />
          <TextField
            type="time"
            required
            label={say('До', 'Until')}
            names={/^quietHours\.to/}
            value={form.to}
            onChange={(to) => change({ to })}
          />
        </div>
      )}
      <p class="muted">
        {say(
          'Не касается срочных сообщений, отчётов, одиночных сообщений без категории, ответов в переписке, постов, отзывов и исправлений.',
          'Neither applies to urgent messages, reports, single messages without a category, answers in a conversation, posts, recalls or corrections.',
        )}
      </p>
    </>
  );
}

export const Limits = (): VNode => (
  <PolicyCard<Form>
    name="limits"
    title={say('Что получает человек', 'What a person receives')}
    facts={facts}
    formOf={formOf}
    changesOf={({ capped, messages = 0, hours = 0, quiet, from, to }) => ({
      cap: capped ? { messages, hours } : null,
      quietHours: quiet ? { from, to } : null,
    })}
  >
    {(form, change) => <Fields form={form} change={change} />}
  </PolicyCard>
);
