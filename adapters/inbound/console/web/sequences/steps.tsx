import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { ApiError, newKey } from '../lib/api.js';
import { say } from '../lib/words.js';
import { Refusal } from '../ui/fields.js';
import { useListTitles } from '../ui/names.js';
import type { StepForm } from './form.js';
import { days, message } from './starters.js';
import { StepFields } from './step-fields.js';
import { describeStep, stepNumbered } from './words.js';

interface Props {
  steps: StepForm[];
  onChange: (steps: StepForm[]) => void;
  /** The key of the one step that is unfolded. */
  open: string | undefined;
  onOpen: (key: string | undefined) => void;
  /** About the open step, with its field named as in that step alone. */
  refusal?: ApiError;
}

const kinds: [title: string, blank: Omit<StepForm, 'key'>][] = [
  [say('Сообщение', 'A message'), message()],
  [say('Ожидание', 'A wait'), days(1)],
  [say('Изменение', 'A change'), { set: { fields: [['', null]] } }],
];

/** The place of the step that a refusal is about, and the refusal as that step's own fields know it. */
export function stepRefused(error: ApiError | undefined): { place: number; refusal: ApiError } | undefined {
  const [, place, field] = /^steps\.(\d+)\.?(?:(?:send|wait|set)\.)?(.*)/.exec(error?.field ?? '') ?? [];
  if (!error || place === undefined) return undefined;
  return { place: Number(place), refusal: new ApiError(error.message, error.status, { ...error.particulars, field }) };
}

export function Steps({ steps, onChange, open, onOpen, refusal }: Props): VNode {
  const titleOfList = useListTitles();
  // An upload may end long after it began, when the steps have changed.
  const latest = useRef(steps);
  latest.current = steps;
  const change = (key: string, more: Partial<StepForm>): void =>
    onChange(latest.current.map((step) => (step.key === key ? { ...step, ...more } : step)));
  const moved = (step: StepForm, to: number): StepForm[] =>
    steps.filter((each) => each !== step).toSpliced(to, 0, step);

  function add(blank: Omit<StepForm, 'key'>): void {
    const key = newKey();
    onChange([...steps, { ...blank, key }]);
    onOpen(key);
  }
  return (
    <>
      <ol class="course">
        {steps.map((step, place) => {
          const { key } = step;
          const tool = (sign: string, action: string, disabled: boolean, then: () => StepForm[]): VNode => (
            <button
              type="button"
              aria-label={`${stepNumbered(place)}: ${action}`}
              title={action}
              disabled={disabled}
              onClick={() => onChange(then())}
            >
              {sign}
            </button>
          );
          return (
            <li key={key} class="stack">
              <div class="step-head">
                <button
                  type="button"
                  class="step-title"
                  aria-expanded={open === key}
                  onClick={() => onOpen(open === key ? undefined : key)}
                >
                  {describeStep(step, titleOfList)}{' '}
                  {step.if && <span class="badge">{say('по условию', 'conditional')}</span>}
                </button>
                {tool('↑', say('выше', 'move up'), place === 0, () => moved(step, place - 1))}
                {tool('↓', say('ниже', 'move down'), place === steps.length - 1, () => moved(step, place + 1))}
                {tool('×', say('убрать', 'remove'), steps.length === 1, () => steps.toSpliced(place, 1))}
              </div>
              {open === key && (
                <Refusal.Provider value={refusal}>
                  <StepFields step={step} change={(more) => change(key, more)} />
                </Refusal.Provider>
              )}
            </li>
          );
        })}
      </ol>
      <div class="row" role="group" aria-label={say('Добавить шаг', 'Add a step')}>
        <span class="muted">{say('Добавить шаг:', 'Add a step:')}</span>
        {kinds.map(([title, blank]) => (
          <button key={title} type="button" onClick={() => add(blank)}>
            {title}
          </button>
        ))}
      </div>
    </>
  );
}
