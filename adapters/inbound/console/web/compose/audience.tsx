import type { ComponentChildren, VNode } from 'preact';
import { Forecast } from '../broadcasts/waits.js';
import { post } from '../lib/api.js';
import { optionsOf } from '../lib/labels.js';
import { may } from '../lib/rights.js';
import type { Change } from '../lib/storage.js';
import { useZone } from '../lib/time.js';
import { type Answer, type Audience, categories } from '../lib/types.js';
import { type Loading, useLoad } from '../lib/use-load.js';
import { number, people, say } from '../lib/words.js';
import { SegmentName } from '../segments/describe.js';
import { NewSegment } from '../segments/saved.js';
import { Opener } from '../ui/buttons.js';
import { Choice, SelectField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { ListPicker } from '../ui/list-picker.js';
import { PersonPicker } from '../ui/person-picker.js';
import { Problem } from '../ui/states.js';
import { Warnings } from '../ui/warnings.js';
import { type Draft, hasAudience, timesOf } from './draft.js';
import { ConditionsBadge, SegmentFields } from './segment.js';

export function useCount(draft: Draft, delayMs = 0): Loading<Answer<'POST /audiences/count'>> {
  const { channel, sender, audience, category } = draft;
  const question = { channel, sender, audience, category, ...timesOf(draft, useZone()) };
  return useLoad(hasAudience(audience) ? JSON.stringify(question) : null, () => post('/audiences/count', question), {
    delayMs,
  });
}

const scopes = { everyone: { everyone: true }, lists: { lists: [] }, leader: { leaderId: '' } } satisfies Record<
  string,
  Audience
>;

/** `children` stand before the scope, and `narrowing` among the conditions. */
export function AudienceFields({
  audience,
  onChange,
  narrowing,
  children,
}: {
  audience: Audience;
  onChange: (audience: Audience) => void;
  narrowing?: ComponentChildren;
  children?: ComponentChildren;
}): VNode {
  const { lists, leaderId, excludeLists, segment } = audience;
  const set = (changes: Audience): void => onChange({ ...audience, ...changes });
  return (
    <>
      <div class="row">
        {children}
        <Choice
          label={say('Охват', 'Scope')}
          value={lists ? 'lists' : leaderId === undefined ? 'everyone' : 'leader'}
          options={[
            ['everyone', say('Все', 'Everyone')],
            ['lists', say('Списки', 'Lists')],
            ['leader', say('Структура', 'Structure')],
          ]}
          onChange={(scope) => onChange({ ...scopes[scope], excludeLists, segment })}
        />
      </div>
      {lists && (
        <ListPicker
          label={say('Отправить спискам', 'Send to lists')}
          value={lists}
          onChange={(keys) => set({ lists: keys })}
        />
      )}
      {leaderId !== undefined && (
        <PersonPicker
          label={say('Лидер', 'Leader')}
          role="leader"
          value={leaderId}
          onChange={(id) => set({ leaderId: id })}
        />
      )}
      <details>
        <summary>
          {say('Сузить аудиторию', 'Narrow it down')}
          {(segment ?? excludeLists) && <ConditionsBadge />}
        </summary>
        <div class="stack">
          <SegmentFields segment={segment ?? {}} onChange={(changed) => set({ segment: changed })} />
          <div class="row">
            <Opener
              label={say('Сохранить как сегмент', 'Save as a segment')}
              offered={segment !== undefined && may('change segments')}
            >
              {(close) => (
                <NewSegment from={segment} onSaved={(saved) => set({ segment: { saved } })} onClose={close} />
              )}
            </Opener>
          </div>
          <div class="inputs">
            <ListPicker
              label={say('Кроме списков', 'Except lists')}
              value={excludeLists ?? []}
              onChange={(keys) => set({ excludeLists: keys.length > 0 ? keys : undefined })}
            />
            {narrowing}
          </div>
        </div>
      </details>
      {segment && (
        <p class="muted">
          <SegmentName of={segment} />
        </p>
      )}
    </>
  );
}

export function AudienceCard({
  draft,
  change,
  children,
}: {
  draft: Draft;
  change: Change<Draft>;
  children: ComponentChildren;
}): VNode {
  const { audience } = draft;
  const { data: count, error, reload, stale } = useCount(draft, 300);
  const category = (
    <SelectField
      label={say('Категория', 'Category')}
      options={optionsOf(categories)}
      value={draft.category}
      onChange={(chosen) => change({ category: chosen })}
      hint={
        draft.category === 'marketing'
          ? say('Получат только согласные на неё.', 'Only those who consent to it get it.')
          : say(
              'Получат все, кто не отказался именно от неё, даже отписавшиеся.',
              'It goes to all who have not refused this very category, even the unsubscribed.',
            )
      }
    />
  );
  return (
    <Card title={say('Кому', 'Audience')}>
      <AudienceFields audience={audience} onChange={(changed) => change({ audience: changed })} narrowing={category}>
        {children}
      </AudienceFields>
      <Problem error={error} retry={reload} />
      <Warnings of={count?.warnings} />
      {!error && (
        <p class="notice live" role="status" aria-busy={stale}>
          {count ? (
            <>
              <strong>{say(`Получателей: ${number(count.reachable)}`, `Goes to ${people(count.reachable)}`)}</strong>
              {count.matching > count.reachable &&
                say(
                  ` из ${number(count.matching)}. У остальных нет согласия или рабочего адреса.`,
                  ` out of ${number(count.matching)}. The rest lack consent or a working address.`,
                )}
            </>
          ) : hasAudience(audience) ? (
            say('Считаем…', 'Counting…')
          ) : (
            say('Выберите, кому отправить.', 'Choose whom to send it to.')
          )}
        </p>
      )}
      {!error && <Forecast of={count} />}
    </Card>
  );
}
