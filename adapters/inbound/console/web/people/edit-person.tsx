import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { asApiError, path, request } from '../lib/api.js';
import { label, optionsOf } from '../lib/labels.js';
import { may } from '../lib/rights.js';
import type { Change } from '../lib/storage.js';
import type { Subscriber } from '../lib/types.js';
import { useFields } from '../lib/use-fields.js';
import { say } from '../lib/words.js';
import { ask } from '../ui/ask.js';
import { type Edit, EditDialog } from '../ui/edit.js';
import { NumberField, SelectField, TextField } from '../ui/fields.js';
import { ListPicker } from '../ui/list-picker.js';
import { useListTitles } from '../ui/names.js';
import { PersonPicker } from '../ui/person-picker.js';
import { offerMerge } from './merge-person.js';
import { fieldsIn, formOf, listsOf, type PersonForm, requestOf, statusesFor } from './person-form.js';

interface Props {
  form: PersonForm;
  change: Change<PersonForm>;
}

function CustomFields({ form, change }: Props): VNode {
  const { shown, hidden } = useFields();
  const [name, setName] = useState('');
  const had = fieldsIn(form);
  const addable = name.trim() !== '' && !hidden.includes(name.trim()) && !had.some(([each]) => each === name.trim());
  function add(): void {
    change({ [`field:${name.trim()}`]: '' });
    setName('');
  }
  return (
    <>
      {had
        .filter(([each]) => !hidden.includes(each))
        .map(([each, value]) => (
          <TextField key={each} label={each} value={value} onChange={(typed) => change({ [`field:${each}`]: typed })} />
        ))}
      <div class="inputs">
        <TextField
          label={say('Ещё одно поле', 'Another field')}
          hint={say('Чтобы убрать поле, сотрите его значение.', 'To remove a field, clear its value.')}
          suggestions={shown}
          value={name}
          onChange={setName}
        />
        <button type="button" disabled={!addable} onClick={add}>
          {say('Добавить', 'Add')}
        </button>
      </div>
    </>
  );
}

const statusHints: Partial<Record<Subscriber['status'], string>> = {
  unsubscribed: say('Маркетинг вернётся только с новым согласием.', 'Only a new consent brings marketing back.'),
  bounced: say('На этот адрес письма не идут.', 'No mail goes to this address.'),
  deleted: say('Ничего не получает; данные сохраняются.', 'They get nothing, and their data stays.'),
};

function Inputs({ person, form, change }: Props & { person: Subscriber }): VNode {
  const text = (part: 'name' | 'email' | 'telegramId' | 'username' | 'timezone' | 'source', title: string): VNode => (
    <TextField
      label={title}
      names={new RegExp(`^${part}$`)}
      value={form[part]}
      onChange={(typed) => change({ [part]: typed })}
    />
  );
  const chooseLists = (keys: string[]): void =>
    change({
      joined: keys.filter((key) => !person.lists.includes(key)),
      removed: person.lists.filter((key) => !keys.includes(key)),
    });
  return (
    <>
      <div class="inputs">
        {text('name', say('Имя', 'Name'))}
        {text('email', label('email'))}
      </div>
      <div class="inputs">
        {text('telegramId', say('Id в Telegram', 'Telegram id'))}
        {text('username', say('Ник в Telegram', 'Telegram username'))}
      </div>
      <div class="inputs">
        <SelectField
          label={say('Статус', 'Status')}
          hint={statusHints[form.status]}
          options={optionsOf(statusesFor(person))}
          value={form.status}
          onChange={(status) => change({ status })}
        />
        {may('appoint a leader') && (
          <SelectField
            label={say('Роль', 'Role')}
            options={optionsOf(['member', 'leader'] as const)}
            value={form.role}
            onChange={(role) => change({ role })}
          />
        )}
        <NumberField
          label={say('Этап воронки', 'Funnel stage')}
          names={/^funnelStage/}
          value={form.funnelStage ?? undefined}
          onChange={(stage) => change({ funnelStage: stage ?? null })}
        />
      </div>
      <div class="inputs">
        {text('timezone', say('Часовой пояс', 'Time zone'))}
        {text('source', say('Источник', 'Source'))}
      </div>
      <PersonPicker
        label={label('leader')}
        role="leader"
        value={form.leaderId}
        onChange={(leaderId) => change({ leaderId })}
      />
      <ListPicker label={say('Списки', 'Lists')} value={listsOf(person, form)} onChange={chooseLists} />
      <CustomFields form={form} change={change} />
    </>
  );
}

export function EditPerson({ person, onClose }: { person: Subscriber; onClose: () => void }): VNode {
  const titleOfList = useListTitles();

  async function save({ form, changes, current }: Edit<Subscriber, PersonForm>): Promise<void> {
    const left = form.joined.filter((key) => current.leftLists.includes(key));
    if (left.length > 0) {
      const lists = left.map(titleOfList).join(', ');
      await ask(
        say(`Человек сам ушёл из списка: ${lists}`, `They left this list themselves: ${lists}`),
        say('Вернуть можно, только если он об этом попросил.', 'Put them back only if they have asked for it.'),
        { yes: say('Он попросил, вернуть', 'They asked, put them back') },
      );
    }
    const body = { ...requestOf(current, changes), reconsent: left.length > 0 };
    const send = (changed: object): Promise<unknown> =>
      request('POST', '/subscribers', changed, { version: current.version });
    try {
      await send(body);
    } catch (thrown) {
      const { code, field = '', details } = asApiError(thrown).particulars;
      if (code !== 'address-taken') throw thrown;
      const merge = await offerMerge(current, String(details?.ownerId));
      // The merge brings the address. It comes last, or these changes would replace the lists that it adds.
      await send({ ...body, [field]: undefined });
      await merge();
    }
  }
  return (
    <EditDialog
      {...{ route: path`/subscribers/${person.id}`, name: 'profile', found: person, formOf, save, onClose }}
      title={say('Изменить профиль', 'Edit the profile')}
    >
      {(form, change) => <Inputs {...{ person, form, change }} />}
    </EditDialog>
  );
}
