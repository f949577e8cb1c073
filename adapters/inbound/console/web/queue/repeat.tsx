import type { VNode } from 'preact';
import type { Publication } from '../lib/types.js';
import { say } from '../lib/words.js';
import { NumberField, SelectField, TextField } from '../ui/fields.js';

export type Repeat = NonNullable<Publication['repeat']>;

const presets: [cron: string, title: string][] = [
  ['0 10 * * *', say('Каждый день в 10:00', 'Every day at 10:00')],
  ['0 10 * * 1-5', say('По будням в 10:00', 'On weekdays at 10:00')],
  ['0 10 * * 1', say('По понедельникам в 10:00', 'On Mondays at 10:00')],
];

export const daily: Repeat = { cron: '0 10 * * *' };

export const describeRepeat = ({ cron, timezone = '', everyMinutes = 0 }: Repeat): string =>
  cron === undefined
    ? say(`Каждые ${everyMinutes} мин`, `Every ${everyMinutes} min`)
    : `${presets.find(([each]) => each === cron)?.[1] ?? cron} (${timezone})`;

export function RepeatFields({
  value: { cron, timezone, everyMinutes },
  onChange,
}: {
  value: Repeat;
  onChange: (repeat: Repeat) => void;
}): VNode {
  const chosen = cron === undefined ? 'interval' : presets.some(([each]) => each === cron) ? cron : '';
  return (
    <div class="inputs">
      <SelectField
        label={say('Как часто', 'How often')}
        value={chosen}
        onChange={(option) => onChange(option === 'interval' ? { everyMinutes: 60 } : { cron: option, timezone })}
        options={[
          ...presets,
          ['', say('Своё расписание', 'Another schedule')],
          ['interval', say('Через равные промежутки', 'At an interval')],
        ]}
      />
      {cron === undefined ? (
        <NumberField
          label={say('Минут между постами', 'Minutes between posts')}
          names={/^repeat/}
          value={everyMinutes}
          onChange={(minutes) => onChange({ everyMinutes: minutes })}
        />
      ) : (
        <TextField
          label={say('Расписание cron', 'Cron schedule')}
          names={/^repeat/}
          hint={say('Минута, час, день, месяц, день недели', 'Minute, hour, day, month, weekday')}
          value={cron}
          onChange={(typed) => onChange({ cron: typed, timezone })}
        />
      )}
    </div>
  );
}
