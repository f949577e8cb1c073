import type { VNode } from 'preact';
import type { Poll } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Check, TextField } from '../ui/fields.js';

const maxOptions = 12;

export function PollFields({ poll, onChange }: { poll: Poll; onChange: (poll: Poll | undefined) => void }): VNode {
  const { question, options, multiple = false } = poll;
  const change = (changes: Partial<Poll>): void => onChange({ ...poll, ...changes });
  return (
    <>
      <TextField
        label={say('Вопрос', 'Question')}
        names={/^content\.poll\.question/}
        value={question}
        onChange={(typed) => change({ question: typed })}
      />
      {options.map((option, place) => (
        <div class="inputs" key={place}>
          <TextField
            label={`${say('Вариант', 'Option')} ${place + 1}`}
            names={new RegExp(`^content.poll.options.${place}$`)}
            value={option}
            onChange={(typed) => change({ options: options.with(place, typed) })}
          />
          {options.length > 2 && (
            <button type="button" onClick={() => change({ options: options.toSpliced(place, 1) })}>
              {say('Убрать', 'Remove')}
            </button>
          )}
        </div>
      ))}
      <Check
        label={say('Можно выбрать несколько', 'Allow several answers')}
        value={multiple}
        onChange={(on) => change({ multiple: on })}
      />
      <div class="row">
        <button
          type="button"
          disabled={options.length >= maxOptions}
          onClick={() => change({ options: [...options, ''] })}
        >
          {say('Добавить вариант', 'Add an option')}
        </button>
        <button type="button" onClick={() => onChange(undefined)}>
          {say('Убрать опрос', 'Remove the poll')}
        </button>
      </div>
    </>
  );
}
