import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { say } from '../lib/words.js';
import { Field } from '../ui/fields.js';
import { FieldMenu } from './field-menu.js';

export type Tool = [title: string, face: ComponentChildren, before: string, after: string];

export const commonTools: Tool[] = [
  [say('Жирный', 'Bold'), <b>B</b>, '<b>', '</b>'],
  [say('Курсив', 'Italic'), <i>I</i>, '<i>', '</i>'],
  [say('Подчёркнутый', 'Underline'), <u>U</u>, '<u>', '</u>'],
  [say('Ссылка', 'Link'), say('Ссылка', 'Link'), '<a href="https://">', '</a>'],
];

interface Props {
  label: string;
  hint: string;
  names: RegExp;
  tools: Tool[];
  value: string;
  onChange: (value: string) => void;
  /** A channel post has no one reader, so it takes no placeholders. */
  personal?: boolean;
}

export function MarkupField({ tools, value, onChange, personal = true, ...field }: Props): VNode {
  const area = useRef<HTMLTextAreaElement>(null);

  function surround(before: string, after: string): void {
    const input = area.current;
    if (!input) return;
    const { selectionStart: start, selectionEnd: end } = input;
    input.setRangeText(before + input.value.slice(start, end) + after, start, end);
    input.focus();
    input.setSelectionRange(start + before.length, end + before.length);
    onChange(input.value);
  }
  return (
    <Field {...field}>
      {(wiring) => (
        <div class="editor">
          <div class="row">
            {tools.map(([title, face, before, after]) => (
              <button
                key={title}
                type="button"
                title={title}
                aria-label={title}
                onClick={() => surround(before, after)}
              >
                {face}
              </button>
            ))}
            {personal && <FieldMenu onPick={(placeholder) => surround(placeholder, '')} />}
          </div>
          <textarea
            {...wiring}
            ref={area}
            rows={8}
            value={value}
            onInput={(event) => onChange(event.currentTarget.value)}
          />
        </div>
      )}
    </Field>
  );
}
