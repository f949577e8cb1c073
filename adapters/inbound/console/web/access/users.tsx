import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { patch, path, post, request } from '../lib/api.js';
import type { Change } from '../lib/storage.js';
import type { Answer } from '../lib/types.js';
import { say } from '../lib/words.js';
import { ConfirmButton, Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { EditDialog } from '../ui/edit.js';
import { Check, SelectField, TextField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Paged } from '../ui/paged.js';
import { ShownOnce } from '../ui/shown-once.js';
import { Table } from '../ui/table.js';
import { type Role, roleWords } from './words.js';

type User = Answer<'GET /users/{id}'>;
type Invitation = Answer<'POST /users'>;
type OnInvited = (invitation: Invitation) => void;

interface Form {
  name: string;
  role: Role;
}

const inputs = (form: Form, change: Change<Form>): VNode => (
  <>
    <TextField label={say('Имя', 'Name')} names={/^name/} value={form.name} onChange={(name) => change({ name })} />
    <SelectField
      label={say('Роль', 'Role')}
      hint={roleWords[form.role].hint}
      options={Object.entries(roleWords).map(([role, { title }]) => [role as Role, title])}
      value={form.role}
      onChange={(role) => change({ role })}
    />
  </>
);

function NewUser({ onInvited, onClose }: { onInvited: OnInvited; onClose: () => void }): VNode {
  const [login, setLogin] = useState('');
  const [form, setForm] = useState<Form>({ name: '', role: 'editor' });
  return (
    <Dialog
      title={say('Новый пользователь', 'New user')}
      verb={say('Добавить', 'Add')}
      work={(key) => post<Invitation>('/users', { login, ...form }, key).then(onInvited)}
      onClose={onClose}
    >
      <TextField label={say('Логин', 'Login')} names={/^login/} required value={login} onChange={setLogin} />
      {inputs(form, (changes) => setForm({ ...form, ...changes }))}
    </Dialog>
  );
}

function Actions({ user, onInvited }: { user: User; onInvited: OnInvited }): VNode {
  const { id, login, disabled, hasPassword, version } = user;
  const route = path`/users/${id}`;
  return (
    <>
      <Opener label={say('Изменить', 'Edit')}>
        {(close) => (
          <EditDialog
            {...{ route, name: 'user', found: user, title: login, onClose: close }}
            formOf={(found) => ({ name: found.name ?? '', role: found.role, disabled: found.disabled })}
            save={({ changes, current }) => patch(route, changes, current)}
          >
            {(form, change) => (
              <>
                {inputs(form, change)}
                <Check
                  label={say('Закрыть доступ', 'Disabled')}
                  hint={say(
                    'Это, как и смена роли, сразу завершает все сеансы.',
                    'This, like a new role, signs them out at once.',
                  )}
                  value={form.disabled}
                  onChange={(value) => change({ disabled: value })}
                />
              </>
            )}
          </EditDialog>
        )}
      </Opener>
      {!disabled && (
        <ConfirmButton
          label={say('Новая ссылка', 'New link')}
          title={say(`Выдать ${login} новую ссылку?`, `Give ${login} a new link?`)}
          work={(key) => post<Invitation>(`${route}/setup-link`, undefined, key).then(onInvited)}
        >
          <p>
            {hasPassword
              ? say(
                  'По ней задают новый пароль. До тех пор действует нынешний.',
                  'It sets a new password. The present one works until then.',
                )
              : say('Прежняя ссылка перестанет работать.', 'The earlier link stops working.')}
          </p>
        </ConfirmButton>
      )}
      <ConfirmButton
        label={say('Удалить', 'Remove')}
        title={say(`Удалить ${login}?`, `Remove ${login}?`)}
        danger
        work={() => request('DELETE', route, undefined, { version })}
      >
        <p>
          {say(
            'Доступ закроется сразу и навсегда. Рассылки останутся, и в журнале останется имя.',
            'They lose access at once and for good. Their broadcasts stay, and so does their name in the audit trail.',
          )}
        </p>
      </ConfirmButton>
    </>
  );
}

function Standing({ user: { disabled, hasPassword, setupExpiresAt } }: { user: User }): VNode {
  if (disabled) return <span class="badge">{say('Доступ закрыт', 'Disabled')}</span>;
  if (hasPassword) return <span class="badge good">{say('Есть доступ', 'Active')}</span>;
  return Date.parse(setupExpiresAt ?? '') > Date.now() ? (
    <span class="badge warn">{say('Пароль не задан', 'No password yet')}</span>
  ) : (
    <span class="badge bad">{say('Нужна новая ссылка', 'Needs a new link')}</span>
  );
}

export function Users(): VNode {
  const [invited, setInvited] = useState<Invitation>();
  return (
    <Card
      title={say('Пользователи', 'Users')}
      actions={
        <Opener label={say('Новый пользователь', 'New user')}>
          {(close) => <NewUser onInvited={setInvited} onClose={close} />}
        </Opener>
      }
    >
      {invited && (
        <ShownOnce
          key={invited.setupUrl}
          label={say(`Ссылка для ${invited.login}`, `The link for ${invited.login}`)}
          hint={say(
            'Передайте её лично: по ней задают пароль. Она работает один раз, 7 дней, и больше не будет показана.',
            'Pass it on privately, since it sets the password. It works once, for 7 days, and is not shown again.',
          )}
          secret={invited.setupUrl}
          onDone={() => setInvited(undefined)}
        />
      )}
      <Paged<User>
        route="/users"
        empty={say(
          'Пока все входят с одним токеном. Добавьте коллег, чтобы было видно, кто что сделал.',
          'So far everyone signs in with one token. Add your colleagues to see who did what.',
        )}
      >
        {(users) => (
          <Table
            rows={users}
            keyOf={({ id }) => id}
            columns={[
              [say('Логин', 'Login'), ({ id, login }) => <a href={path`#/audit?actorId=${id}`}>{login}</a>],
              [say('Имя', 'Name'), ({ name }) => name],
              [say('Роль', 'Role'), ({ role }) => roleWords[role].title],
              [say('Статус', 'Status'), (user) => <Standing user={user} />],
              [say('Действия', 'Actions'), (user) => <Actions user={user} onInvited={setInvited} />, 'actions'],
            ]}
          />
        )}
      </Paged>
    </Card>
  );
}
