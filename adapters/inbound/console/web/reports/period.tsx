import type { VNode } from 'preact';
import { useFilter } from '../lib/route.js';
import { dayMs, fromWallTime, todayIn, useZone } from '../lib/time.js';
import { locale, say } from '../lib/words.js';
import { Field, SelectField } from '../ui/fields.js';

/** Days such as `2027-01-10`, in the service's zone. Both are included. */
export interface Days {
  first: string;
  last: string;
}

/** As the API takes it. */
export type Period = Record<'from' | 'to', string>;

export const addDays = (day: string, count: number): string =>
  new Date(Date.parse(day) + count * dayMs).toISOString().slice(0, 10);

export const daysBetween = (first: string, last: string): number => (Date.parse(last) - Date.parse(first)) / dayMs;

export const showDay = (day: string): string =>
  new Date(day).toLocaleDateString(locale, { timeZone: 'UTC', dateStyle: 'medium' });

/** A year that is still being typed is outside these. */
const bounds = { min: '2000-01-01', max: '2099-12-31' };

const isDay = (day: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(day) && !Number.isNaN(Date.parse(day)) && day >= bounds.min && day <= bounds.max;

/** Undefined unless both days are real and in order. */
export const periodOf = ({ first, last }: Days, zone: string): Period | undefined =>
  isDay(first) && isDay(last) && first <= last
    ? { from: fromWallTime(`${first}T00:00`, zone), to: fromWallTime(`${addDays(last, 1)}T00:00`, zone) }
    : undefined;

function presetsOn(today: string): (Days & { title: string })[] {
  const monthOf = (day: string): string => `${day.slice(0, 8)}01`;
  const endOfLastMonth = addDays(monthOf(today), -1);
  return [
    { title: say('30 дней', 'Last 30 days'), first: addDays(today, -29), last: today },
    { title: say('7 дней', 'Last 7 days'), first: addDays(today, -6), last: today },
    { title: say('Этот месяц', 'This month'), first: monthOf(today), last: today },
    { title: say('Прошлый месяц', 'Last month'), first: monthOf(endOfLastMonth), last: endOfLastMonth },
    { title: say('Этот год', 'This year'), first: `${today.slice(0, 4)}-01-01`, last: today },
  ];
}

/** The days live in the address, so that a report can be reloaded or passed on. */
export function useDays(): [Days, (days: Days) => void] {
  const today = todayIn(useZone());
  const [first, setFirst] = useFilter('from', addDays(today, -29), { drifts: true });
  const [last, setLast] = useFilter('to', today, { drifts: true });
  function set(days: Days): void {
    setFirst(days.first);
    setLast(days.last);
  }
  return [{ first, last }, set];
}

export function PeriodFields({ days, onChange }: { days: Days; onChange: (days: Days) => void }): VNode {
  const presets = presetsOn(todayIn(useZone()));
  const preset = presets.find(({ first, last }) => first === days.first && last === days.last);
  const options = presets.map(({ title }): [string, string] => [title, title]);
  const dayField = (end: keyof Days, label: string): VNode => (
    <Field label={label}>
      {(wiring) => (
        <input
          {...wiring}
          {...bounds}
          type="date"
          value={days[end]}
          onInput={({ currentTarget }) => onChange({ ...days, [end]: currentTarget.value })}
        />
      )}
    </Field>
  );
  return (
    <div class="filters period">
      <SelectField
        label={say('Период', 'Period')}
        value={preset?.title ?? ''}
        options={preset ? options : [['', say('Свой', 'Custom')], ...options]}
        onChange={(chosen) => onChange(presets.find(({ title }) => title === chosen) ?? days)}
      />
      {dayField('first', say('Первый день', 'First day'))}
      {dayField('last', say('Последний день', 'Last day'))}
    </div>
  );
}
