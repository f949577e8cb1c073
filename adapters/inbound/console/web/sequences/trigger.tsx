import type { VNode } from 'preact';
import type { List, Page } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Check, NumberField, SelectField, TextField } from '../ui/fields.js';
import type { Trigger } from './form.js';

const blanks: { [Type in Trigger['type']]: Trigger & { type: Type } } = {
  started: { type: 'started' },
  'list-joined': { type: 'list-joined', list: '' },
  'stage-reached': { type: 'stage-reached', stage: 1 },
  event: { type: 'event', name: '' },
};

function ListField({ value, onChange }: { value: string; onChange: (key: string) => void }): VNode {
  const lists = useGet<Page<List>>('/lists?limit=200').data?.items ?? [];
  const options = lists.map(({ key, title }): [string, string] => [key, title]);
  if (!lists.some(({ key }) => key === value))
    options.unshift([value, value || say('Выберите список…', 'Choose a list…')]);
  return (
    <SelectField
      label={say('Список', 'List')}
      names={/^trigger\.list/}
      hint={say(
        'Импорт не в счёт, если при нём не разрешить цепочки.',
        'An import does not count, unless it is told to.',
      )}
      {...{ options, value, onChange }}
    />
  );
}

export function TriggerFields({
  trigger,
  onChange,
}: {
  trigger: Trigger;
  onChange: (trigger: Trigger) => void;
}): VNode {
  return (
    <>
      <div class="inputs">
        <SelectField
          label={say('Человек входит, когда', 'A person enters when')}
          options={[
            ['started', say('запускает бота', 'they start the bot')],
            ['list-joined', say('попадает в список', 'they join a list')],
            ['stage-reached', say('переходит на этап', 'they reach a stage')],
            ['event', say('приходит событие', 'an event comes')],
          ]}
          value={trigger.type}
          onChange={(type) => onChange(blanks[type])}
        />
        {trigger.type === 'started' && (
          <TextField
            label={say('Метка', 'Tag')}
            names={/^trigger\.tag/}
            hint={say('Необязательно. Из ссылки t.me/бот?start=МЕТКА', 'Optional. From a link t.me/bot?start=TAG')}
            value={trigger.tag ?? ''}
            onChange={(tag) => onChange({ ...trigger, tag: tag.trim() || undefined })}
          />
        )}
        {trigger.type === 'list-joined' && (
          <ListField value={trigger.list} onChange={(list) => onChange({ ...trigger, list })} />
        )}
        {trigger.type === 'stage-reached' && (
          <NumberField
            label={say('Этап', 'Stage')}
            names={/^trigger\.stage/}
            value={Number.isFinite(trigger.stage) ? trigger.stage : undefined}
            onChange={(stage = NaN) => onChange({ ...trigger, stage })}
          />
        )}
        {trigger.type === 'event' && (
          <TextField
            label={say('Имя события', 'Event name')}
            names={/^trigger\.name/}
            hint={say('Его данные подставит {{data.ИМЯ}}', '{{data.NAME}} gives its data')}
            value={trigger.name}
            onChange={(name) => onChange({ ...trigger, name })}
          />
        )}
      </div>
      {trigger.type === 'event' && (
        <Check
          label={say('Входить заново при каждом событии', 'Enter again for each event')}
          value={trigger.repeat ?? false}
          onChange={(repeat) => onChange({ ...trigger, repeat })}
        />
      )}
    </>
  );
}
