import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Draft } from '../compose/draft.js';
import { ChannelFields, ContentEditor } from '../compose/message-fields.js';
import { ConditionsBadge, SegmentFields } from '../compose/segment.js';
import { optionsOf } from '../lib/labels.js';
import type { Change } from '../lib/storage.js';
import { categories } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Check, NumberField, SelectField, TextField } from '../ui/fields.js';
import { ListPicker } from '../ui/list-picker.js';
import type { ChangesForm, StepForm, Wait } from './form.js';
import { unitOf, units } from './words.js';

function SendFields({ draft, change }: { draft: Draft; change: Change<Draft> }): VNode {
  const { channel, trackClicks } = draft;
  return (
    <>
      <div class="row">
        <ChannelFields draft={draft} change={change} />
      </div>
      <ContentEditor draft={draft} change={change} />
      <div class="inputs">
        <SelectField
          label={say('Категория', 'Category')}
          hint={say('Отказ от неё завершает цепочку.', 'Refusing it ends the sequence.')}
          options={optionsOf(categories)}
          value={draft.category}
          onChange={(category) => change({ category })}
        />
      </div>
      <Check
        label={say('Считать переходы по ссылкам', 'Count clicks on links')}
        value={trackClicks[channel]}
        onChange={(clicks) => change({ trackClicks: { ...trackClicks, [channel]: clicks } })}
      />
    </>
  );
}

function WaitFields({ wait, change }: { wait: Wait; change: Change<Wait> }): VNode {
  const [unit, setUnit] = useState(unitOf(wait.seconds));
  const count = wait.seconds / unit;
  return (
    <div class="inputs">
      <NumberField
        label={say('Ждать', 'Wait')}
        names={/^seconds/}
        value={count || undefined}
        onChange={(typed = 0) => change({ seconds: Math.round(typed * unit) })}
      />
      <SelectField
        label={say('Единица', 'Unit')}
        options={units.map(([size, , name]) => [String(size), name])}
        value={String(unit)}
        onChange={(size) => {
          setUnit(Number(size));
          change({ seconds: Math.round(count * Number(size)) });
        }}
      />
      <TextField
        label={say('Затем до', 'Then until')}
        type="time"
        names={/^until/}
        hint={say('Необязательно. По часам человека.', 'Optional. By the person’s own clock.')}
        value={wait.until ?? ''}
        onChange={(until) => change({ until: until || undefined })}
      />
    </div>
  );
}

function SetFields({ set, change }: { set: ChangesForm; change: Change<ChangesForm> }): VNode {
  const { fields } = set;
  const orNone = (keys: string[]): string[] | undefined => (keys.length > 0 ? keys : undefined);
  return (
    <>
      {fields.map(([name, value], place) => (
        <div key={place} class="inputs">
          <TextField
            label={say('Поле', 'Field')}
            names={/^fields/}
            value={name}
            onChange={(typed) => change({ fields: fields.with(place, [typed, value]) })}
          />
          <TextField
            label={say('Значение', 'Value')}
            hint={say('Пустое удаляет поле.', 'Blank removes the field.')}
            value={String(value ?? '')}
            onChange={(typed) => change({ fields: fields.with(place, [name, typed || null]) })}
          />
        </div>
      ))}
      <div class="row">
        <button type="button" onClick={() => change({ fields: [...fields, ['', null]] })}>
          {say('Добавить поле', 'Add a field')}
        </button>
      </div>
      <div class="inputs">
        <ListPicker
          label={say('Добавить в списки', 'Add to lists')}
          value={set.lists ?? []}
          onChange={(keys) => change({ lists: orNone(keys) })}
        />
        <ListPicker
          label={say('Убрать из списков', 'Take off lists')}
          value={set.removeLists ?? []}
          onChange={(keys) => change({ removeLists: orNone(keys) })}
        />
        <NumberField
          label={say('Этап воронки', 'Funnel stage')}
          names={/^funnelStage$/}
          value={set.funnelStage}
          onChange={(funnelStage) => change({ funnelStage })}
        />
      </div>
    </>
  );
}

export function StepFields({ step, change }: { step: StepForm; change: Change<StepForm> }): VNode {
  const { send, wait, set } = step;
  return (
    <>
      {send && <SendFields draft={send} change={(more) => change({ send: { ...send, ...more } })} />}
      {wait && <WaitFields wait={wait} change={(more) => change({ wait: { ...wait, ...more } })} />}
      {set && <SetFields set={set} change={(more) => change({ set: { ...set, ...more } })} />}
      <details>
        <summary>
          {say('Только для некоторых', 'Only for some')}
          {step.if && <ConditionsBadge />}
        </summary>
        <div class="stack">
          <p class="muted">{say('Остальные пропускают этот шаг.', 'The others pass this step by.')}</p>
          <SegmentFields segment={step.if ?? {}} onChange={(segment) => change({ if: segment })} />
        </div>
      </details>
    </>
  );
}
