import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Draft } from '../compose/draft.js';
import { PreviewCard, usePreview } from '../compose/preview.js';
import { ConditionsBadge, SegmentFields } from '../compose/segment.js';
import { ApiError, asApiError, get, patch, path, post } from '../lib/api.js';
import { goTo } from '../lib/route.js';
import { type Unsaved, useUnsaved } from '../lib/unsaved.js';
import { useAction } from '../lib/use-action.js';
import { say } from '../lib/words.js';
import { Restored, settleClashes } from '../ui/edit.js';
import { Refusal, TextField } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { Problem } from '../ui/states.js';
import { Submit } from '../ui/submit.js';
import { type Form, formOf, requestOf, type Sequence, withSampleData } from './form.js';
import { stepRefused, Steps } from './steps.js';
import { TriggerFields } from './trigger.js';
import { UnderWay } from './under-way.js';
import { stepNumbered } from './words.js';

const Preview = ({ draft }: { draft: Draft }): VNode => <PreviewCard draft={draft} preview={usePreview(draft)} />;

async function saveOver(id: string, unsaved: Unsaved<Form>): Promise<string> {
  const route = path`/sequences/${id}`;
  const current = await get<Sequence>(route);
  await settleClashes(unsaved, formOf(current));
  const form = { ...formOf(current), ...unsaved.changes };
  // Someone else may have removed a step that is kept here, which then comes back as a new one.
  const steps = form.steps.map((step) =>
    current.steps.some((each) => each.id === step.id) ? step : { ...step, id: undefined },
  );
  await patch(route, requestOf({ ...form, steps }), current);
  return id;
}

async function create({ form, key }: Unsaved<Form>): Promise<string> {
  try {
    return (await post<Sequence>('/sequences', requestOf(form), key)).id;
  } catch (thrown) {
    const { code, details } = asApiError(thrown).particulars;
    if (code !== 'idempotency-key-reused' || details?.id === undefined) throw thrown;
    // An earlier save got through though its answer was lost, and the form has changed since.
    const route = path`/sequences/${String(details.id)}`;
    return (await patch<Sequence>(route, requestOf(form), await get<Sequence>(route))).id;
  }
}

/** Edits `saved`, or else makes a new sequence of a starter's form. */
export function Builder({ name, start, saved }: { name: string; start: Form; saved?: Sequence }): VNode {
  const unsaved = useUnsaved(`sequence:${name}`, start);
  const { form, change } = unsaved;
  const [open, setOpen] = useState(form.steps[0]?.key);
  const { run, busy, error } = useAction(unsaved.changes);
  const refused = stepRefused(error);
  const refusedKey = refused && form.steps[refused.place]?.key;
  useEffect(() => {
    if (refusedKey) setOpen(refusedKey);
  }, [error]);
  const draft = form.steps.find(({ key }) => key === open)?.send;

  async function save(): Promise<void> {
    const id = await (saved ? saveOver(saved.id, unsaved) : create(unsaved));
    unsaved.discard();
    goTo(path`#/sequences/${id}`);
  }
  return (
    <Screen
      title={saved ? saved.name : say('Новая цепочка', 'New sequence')}
      note={
        saved
          ? say('Несохранённое хранится в этом браузере.', 'What you have not saved is kept in this browser.')
          : say('Она сохранится выключенной.', 'It is saved turned off.')
      }
    >
      <Restored unsaved={unsaved} />
      <div class="columns">
        <div class="stack">
          <Refusal.Provider value={refused ? undefined : error}>
            <Card>
              <TextField
                label={say('Название', 'Name')}
                names={/^name$/}
                value={form.name}
                onChange={(typed) => change({ name: typed })}
              />
              <TriggerFields trigger={form.trigger} onChange={(trigger) => change({ trigger })} />
              <details>
                <summary>
                  {say('Досрочный выход', 'Leave early when')}
                  {form.exitWhen && <ConditionsBadge />}
                </summary>
                <div class="stack">
                  <p class="muted">
                    {say(
                      'Выходят те, кто подходит под условия. Отписка завершает цепочку всегда.',
                      'Whoever matches this leaves. An unsubscribe always ends the sequence.',
                    )}
                  </p>
                  <SegmentFields
                    segment={form.exitWhen ?? {}}
                    onChange={(segment) => change({ exitWhen: segment ?? null })}
                  />
                </div>
              </details>
            </Card>
          </Refusal.Provider>
          <Card title={say('Шаги', 'Steps')}>
            <Steps
              steps={form.steps}
              onChange={(steps) => change({ steps })}
              open={open}
              onOpen={setOpen}
              refusal={refusedKey === open ? refused?.refusal : undefined}
            />
          </Card>
        </div>
        <div class="stack sticky">
          {draft && <Preview key={open} draft={withSampleData(draft, form)} />}
          {saved && <UnderWay saved={saved} form={form} />}
          <Problem
            error={refused ? new ApiError(`${stepNumbered(refused.place)}: ${refused.refusal.message}`) : error}
          />
          <div class="row end">
            <a class="button" href={saved ? path`#/sequences/${saved.id}` : '#/sequences'}>
              {say('Назад', 'Back')}
            </a>
            <Submit busy={busy} disabled={saved && !unsaved.dirty} onClick={() => run(save)}>
              {say('Сохранить', 'Save')}
            </Submit>
          </div>
        </div>
      </div>
    </Screen>
  );
}
