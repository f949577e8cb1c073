import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { SegmentFields } from '../compose/segment.js';
import { ApiError, newKey } from '../lib/api.js';
import type { Answer } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Refusal, TextField } from '../ui/fields.js';

type Preset = Answer<'GET /bots/{name}/settings'>['segments'][number];

export type PresetForm = Omit<Preset, 'days'> & { days: string };

const maxPresets = 12;

export const presetForm = ({ days = [], ...preset }: Preset): PresetForm => ({ ...preset, days: days.join(', ') });

/** A title in one language serves for both. */
export function presetOf({ key, title: { ru, en }, segment, days }: PresetForm, place: number): Preset {
  const periods = days.split(/[\s,;]+/).filter(Boolean);
  if (!periods.every((period) => /^\d+$/.test(period))) {
    const message = say('Напишите числа через запятую: 7, 30', 'Write numbers with commas between: 7, 30');
    throw new ApiError(message, 422, { field: `segments.${place}.days` });
  }
  const title = { ru: ru.trim() || en, en: en.trim() || ru };
  return { key, title, segment, days: periods.length > 0 ? [...new Set(periods.map(Number))] : undefined };
}

interface Props {
  presets: PresetForm[];
  onChange: (presets: PresetForm[]) => void;
}

function PresetFields({ presets, onChange, place, preset }: Props & { place: number; preset: PresetForm }): VNode {
  const { title, segment = {}, days } = preset;
  const [open, setOpen] = useState(title.ru === '');
  const refusal = useContext(Refusal);
  const isAtFault = refusal?.field?.startsWith(`segments.${place}.`) ?? false;
  const others = presets.filter((each) => each !== preset);
  const change = (changes: Partial<PresetForm>): void =>
    onChange(presets.map((each) => (each === preset ? { ...each, ...changes } : each)));
  return (
    <details open={open || isAtFault} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{say(title.ru, title.en) || title.ru || title.en || say('Новый сегмент', 'New segment')}</summary>
      <Refusal.Provider value={isAtFault ? refusal : undefined}>
        <div class="stack">
          <div class="inputs">
            <TextField
              label={say('Название по-русски', 'Title in Russian')}
              names={/\.title/}
              value={title.ru}
              onChange={(ru) => change({ title: { ...title, ru } })}
            />
            <TextField
              label={say('Название по-английски', 'Title in English')}
              value={title.en}
              onChange={(en) => change({ title: { ...title, en } })}
            />
          </div>
          <SegmentFields segment={segment} onChange={(changed) => change({ segment: changed })} />
          <TextField
            label={say('Периоды неактивности на выбор, дней', 'Periods of inactivity to choose from, in days')}
            hint={say('Необязательно. До шести, например 7, 30.', 'Optional. Up to six, such as 7, 30.')}
            names={/\.days/}
            value={days}
            onChange={(typed) => change({ days: typed })}
          />
          <div class="row">
            <button
              type="button"
              disabled={place === 0}
              onClick={() => onChange([...others.slice(0, place - 1), preset, ...others.slice(place - 1)])}
            >
              {say('Выше', 'Move up')}
            </button>
            <button type="button" disabled={others.length === 0} onClick={() => onChange(others)}>
              {say('Убрать сегмент', 'Remove the segment')}
            </button>
          </div>
        </div>
      </Refusal.Provider>
    </details>
  );
}

/** A preset keeps its key through every edit, since buttons that were sent name it. */
export const Presets = ({ presets, onChange }: Props): VNode => (
  <>
    <p class="muted">
      {say(
        'Лидер выбирает один из них, и сегмент сужает его собственную структуру. Уже созданные рассылки не меняются.',
        'A leader chooses one of these, and it narrows their own team. Broadcasts that were already made do not change.',
      )}
    </p>
    {presets.map((preset, place) => (
      <PresetFields key={preset.key} {...{ presets, onChange, place, preset }} />
    ))}
    <div class="row">
      <button
        type="button"
        disabled={presets.length >= maxPresets}
        onClick={() => onChange([...presets, { key: newKey().slice(0, 12), title: { ru: '', en: '' }, days: '' }])}
      >
        {say('Добавить сегмент', 'Add a segment')}
      </button>
    </div>
  </>
);
