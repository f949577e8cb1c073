import type { VNode } from 'preact';
import { optionsOf } from '../lib/labels.js';
import type { Broadcast, Condition, Page, SavedSegment, Segment } from '../lib/types.js';
import { useFields } from '../lib/use-fields.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { BehaviourFields } from '../segments/behaviour.js';
import { isBlank } from '../segments/describe.js';
import { NumberField, SelectField } from '../ui/fields.js';
import { ConditionFields } from './condition.js';

interface Props {
  segment: Segment;
  onChange: (segment?: Segment) => void;
}

/** What the conditions can name. It is read once, however many alternatives there are. */
interface Choices {
  fields: string[];
  saved: string[];
  earlier: Broadcast[];
}

export function SegmentFields(props: Props): VNode {
  const saved = useGet<Page<SavedSegment>>('/segments?limit=1000').data?.items ?? [];
  const broadcasts = useGet<Page<Broadcast>>('/broadcasts?limit=50').data?.items ?? [];
  const choices = {
    fields: useFields().shown,
    saved: saved.map(({ name }) => name),
    earlier: broadcasts.filter(({ startedAt, status }) => startedAt !== null || status === 'scheduled'),
  };
  return <Conditions {...props} choices={choices} />;
}

function Alternatives({
  of,
  choices,
  onChange,
}: {
  of: Segment[];
  choices: Choices;
  onChange: (anyOf?: Segment[]) => void;
}): VNode {
  const title = say('Подходит хотя бы одно', 'Any of these');
  return (
    <div class="alternatives" role="group" aria-label={title}>
      <div class="row spread">
        <strong>{title}</strong>
        <button type="button" onClick={() => onChange([...of, {}])}>
          {say('Ещё вариант', 'Add an alternative')}
        </button>
      </div>
      {of.map((segment, place) => {
        const name = `${say('Вариант', 'Alternative')} ${place + 1}`;
        return (
          <div key={place} class="stack" role="group" aria-label={name}>
            <div class="row spread">
              <span class="muted">{name}</span>
              <button type="button" onClick={() => onChange(of.length > 1 ? of.toSpliced(place, 1) : undefined)}>
                {say('Убрать вариант', 'Remove the alternative')}
              </button>
            </div>
            <Conditions
              nested
              {...{ segment, choices }}
              onChange={(changed = {}) => onChange(of.with(place, changed))}
            />
            {isBlank(segment) && (
              <small class="notice warn">
                {say('Пока здесь нет условия, подходят все.', 'Until it has a condition, everyone matches.')}
              </small>
            )}
          </div>
        );
      })}
    </div>
  );
}

function Conditions({ segment, choices, nested, onChange }: Props & { choices: Choices; nested?: boolean }): VNode {
  const { saved, engagement, anyOf } = segment;
  const [latest] = choices.earlier;
  const names = [...new Set([...choices.saved, ...(saved === undefined ? [] : [saved])])];
  const fields = segment.fields ?? {};
  const unused = choices.fields
    .filter((name) => !Object.hasOwn(fields, name))
    .map((name): [string, string] => [name, name]);

  function set(changes: Segment): void {
    const changed = { ...segment, ...changes };
    onChange(isBlank(changed) ? undefined : changed);
  }
  const setField = (name: string, value: Condition): void => set({ fields: { ...fields, [name]: value } });
  function removeField(name: string): void {
    const rest = Object.entries(fields).filter(([each]) => each !== name);
    set({ fields: rest.length > 0 ? Object.fromEntries(rest) : undefined });
  }
  return (
    <>
      <div class="inputs">
        <NumberField
          label={say('Этап от', 'Stage from')}
          names={/funnelStageMin/}
          value={segment.funnelStageMin}
          onChange={(funnelStageMin) => set({ funnelStageMin })}
        />
        <NumberField
          label={say('Этап до', 'Stage to')}
          names={/funnelStageMax/}
          value={segment.funnelStageMax}
          onChange={(funnelStageMax) => set({ funnelStageMax })}
        />
        <NumberField
          label={say('Неактивны, дней', 'Inactive for, days')}
          names={/inactiveDays/}
          value={segment.inactiveDays}
          onChange={(inactiveDays) => set({ inactiveDays })}
        />
      </div>
      <div class="inputs">
        <NumberField
          label={say('Пришли за, дней', 'Joined within, days')}
          names={/joinedWithinDays/}
          value={segment.joinedWithinDays}
          onChange={(joinedWithinDays) => set({ joinedWithinDays })}
        />
        <SelectField
          label={say('Роль', 'Role')}
          value={segment.role ?? ''}
          options={[['', say('Любая', 'Any')], ...optionsOf(['member', 'leader'] as const)]}
          onChange={(role) => set({ role: role || undefined })}
        />
        {names.length > 0 && (
          <SelectField
            label={say('В сегменте', 'In the segment')}
            value={saved ?? ''}
            options={[['', say('Неважно', 'Any')], ...names.map((name): [string, string] => [name, name])]}
            onChange={(name) => set({ saved: name || undefined, definition: undefined })}
          />
        )}
      </div>
      {engagement && (
        <BehaviourFields
          engagement={engagement}
          earlier={choices.earlier}
          onChange={(changed) => set({ engagement: changed })}
        />
      )}
      {Object.entries(fields).map(([name, condition]) => (
        <ConditionFields
          key={name}
          {...{ name, condition }}
          onChange={(changed) => setField(name, changed)}
          onRemove={() => removeField(name)}
        />
      ))}
      {unused.length > 0 && (
        <SelectField
          key={unused.length}
          label={say('Условие по полю', 'Condition on a field')}
          value=""
          options={[['', say('Выберите поле…', 'Choose a field…')], ...unused]}
          onChange={(name) => setField(name, '')}
        />
      )}
      {anyOf && <Alternatives of={anyOf} choices={choices} onChange={(changed) => set({ anyOf: changed })} />}
      <div class="row">
        {latest && !engagement && (
          <button type="button" onClick={() => set({ engagement: { broadcastId: latest.id, received: true } })}>
            {say('По отклику на рассылку…', 'By response to a broadcast…')}
          </button>
        )}
        {!nested && !anyOf && (
          <button type="button" onClick={() => set({ anyOf: [{}, {}] })}>
            {say('Любое из…', 'Any of…')}
          </button>
        )}
      </div>
    </>
  );
}

/** Tells that a folded section holds conditions. */
export const ConditionsBadge = (): VNode => <span class="badge live">{say('есть условия', 'conditions set')}</span>;
