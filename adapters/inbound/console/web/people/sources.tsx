import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, path, request } from '../lib/api.js';
import { label } from '../lib/labels.js';
import { may } from '../lib/rights.js';
import type { Change } from '../lib/storage.js';
import { categories, type Category, type Item } from '../lib/types.js';
import { say } from '../lib/words.js';
import { ask } from '../ui/ask.js';
import { ConfirmButton, Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { EditDialog } from '../ui/edit.js';
import { Check, TextField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Paged } from '../ui/paged.js';
import { Table } from '../ui/table.js';

type Policy = Item<'GET /source-policies'>;
type Form = Record<Category, boolean>;

const usualSources = ['import', 'api', 'telegram', 'signup'];

const routeOf = (source: string): string => path`/source-policies/${source}`;

const formOf = ({ allowed }: { allowed: readonly Category[] }): Form =>
  Object.fromEntries(categories.map((category) => [category, allowed.includes(category)])) as Form;

const save = ({ source, version }: Policy, form: Form): Promise<unknown> =>
  request('PUT', routeOf(source), { allowed: categories.filter((category) => form[category]) }, { version });

const listed = ({ allowed }: Policy): string => allowed.map(label).join(', ') || say('Ничего', 'Nothing');

const checks = (form: Form, change: Change<Form>): VNode[] =>
  categories.map((category) => (
    <Check
      key={category}
      label={label(category)}
      value={form[category]}
      onChange={(on) => change({ [category]: on })}
    />
  ));

function NewPolicy({ onClose }: { onClose: () => void }): VNode {
  const [source, setSource] = useState('');
  const [form, setForm] = useState(formOf({ allowed: categories }));

  async function create(): Promise<void> {
    const current = await get<Policy>(routeOf(source.trim()));
    if (current.allowed.length < categories.length) {
      const title = say('У этого источника уже есть правило', 'This source has a policy already');
      await ask(title, listed(current), { yes: say('Заменить', 'Replace it') });
    }
    await save(current, form);
  }
  return (
    <Dialog
      title={say('Новое правило', 'New policy')}
      verb={say('Сохранить', 'Save')}
      work={create}
      disabled={source.trim() === ''}
      onClose={onClose}
    >
      <TextField
        label={say('Источник', 'Source')}
        names={/^source/}
        hint={say('Точно так, как в профилях людей.', 'Exactly as people’s profiles spell it.')}
        suggestions={usualSources}
        value={source}
        onChange={setSource}
      />
      {checks(form, (changes) => setForm({ ...form, ...changes }))}
    </Dialog>
  );
}

const Actions = ({ policy }: { policy: Policy }): VNode => (
  <>
    <Opener label={say('Изменить', 'Edit')}>
      {(close) => (
        <EditDialog<Policy, Form>
          {...{
            route: routeOf(policy.source),
            name: 'policy',
            found: policy,
            title: policy.source,
            formOf,
            onClose: close,
          }}
          save={({ form, current }) => save(current, form)}
        >
          {checks}
        </EditDialog>
      )}
    </Opener>
    <ConfirmButton
      label={say('Снять', 'Lift')}
      title={say(`Снять правило для «${policy.source}»?`, `Lift the policy for “${policy.source}”?`)}
      work={() => request('DELETE', routeOf(policy.source), undefined, { version: policy.version })}
    >
      <p>
        {say('Эти люди будут получать всё, на что согласились.', 'These people will get all that they consent to.')}
      </p>
    </ConfirmButton>
  </>
);

export const Sources = (): VNode => (
  <Card
    title={say('Правила источников', 'Source policies')}
    actions={
      may('change source policies') && (
        <Opener label={say('Новое правило', 'New policy')}>{(close) => <NewPolicy onClose={close} />}</Opener>
      )
    }
  >
    <p class="muted">
      {say(
        'Правило ограничивает, что получают люди из одного источника. Согласия оно не заменяет.',
        'A policy limits what the people from one source may get. It never stands in for their consent.',
      )}
    </p>
    <Paged<Policy>
      route="/source-policies"
      empty={say('Правил нет: источник ничего не ограничивает.', 'No policies: a source limits nothing.')}
    >
      {(policies) => (
        <Table
          rows={policies}
          keyOf={({ source }) => source}
          columns={[
            [say('Источник', 'Source'), ({ source }) => source],
            [say('Можно отправлять', 'May get'), listed],
            [
              say('Действия', 'Actions'),
              (policy) => may('change source policies') && <Actions policy={policy} />,
              'actions',
            ],
          ]}
        />
      )}
    </Paged>
  </Card>
);
