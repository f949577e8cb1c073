import type { VNode } from 'preact';
import { fillText } from '../../../../../domain/content/template-text.js';
import { number, say } from '../lib/words.js';
import { Choice } from '../ui/fields.js';
import { commonTools, MarkupField, type Tool } from './markup-field.js';
import { fallbackHint, type Modes, useModes, VisualField, visualTitle } from './visual-field.js';

const tools: Tool[] = [
  ...commonTools,
  [say('Спойлер', 'Spoiler'), say('Спойлер', 'Spoiler'), '<tg-spoiler>', '</tg-spoiler>'],
  [say('Цитата', 'Quote'), say('Цитата', 'Quote'), '<blockquote>', '</blockquote>'],
];

interface Props {
  /** Telegram's HTML. */
  value: string;
  onChange: (value: string) => void;
  personal: boolean;
  isCaption: boolean;
}

/** As Telegram counts: in code points, without the markup. A placeholder counts as its fallback. */
function lengthOf(html: string, personal: boolean): number {
  const text = html.replace(/<[a-z/][^<>]*>/gi, '').replace(/&(#x?[\da-f]+|lt|gt|amp|quot);/gi, '&');
  return Array.from(personal ? fillText(text, ({ fallback }) => fallback) : text).length;
}

function Count({ value, personal, isCaption }: Props): VNode {
  const [length, limit] = [lengthOf(value, personal), isCaption ? 1024 : 4096];
  return (
    <small class={`count ${length > limit ? 'error' : 'muted'}`}>
      {number(length)} / {number(limit)}
      {isCaption && say(' в подписи', ' in a caption')}
      {personal && value.includes('{{') && say(', не считая значений полей', ', before the fields’ values')}
    </small>
  );
}

export function TelegramText(props: Props): VNode {
  const { value, onChange, personal } = props;
  const [{ telegram: mode }, choose] = useModes();
  const field = {
    label: say('Текст', 'Text'),
    names: /^content(\.(html|text|entities).*)?$/,
    hint: personal ? fallbackHint : '',
  };
  return (
    <div class="writing">
      <Choice<Modes['telegram']>
        label={say('Редактор', 'Editor')}
        options={[
          ['visual', visualTitle],
          ['html', 'HTML'],
        ]}
        value={mode}
        onChange={(telegram) => choose({ telegram })}
      />
      {mode === 'html' ? (
        <MarkupField {...field} {...{ tools, personal, value, onChange }} />
      ) : (
        <VisualField {...field}>
          {({ VisualTelegram }, wiring) => (
            <VisualTelegram label={field.label} {...{ wiring, personal, value, onChange }} />
          )}
        </VisualField>
      )}
      <Count {...props} />
    </div>
  );
}
