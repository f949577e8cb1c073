import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { post } from '../lib/api.js';
import type { Session } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { Credential } from './credential.js';
import { confirmed, NewPasswordFields, noPassword } from './password-fields.js';
import { roleWords } from './words.js';

type User = NonNullable<Session['user']>;

function ChangePassword({ user, onClose }: { user: User; onClose: () => void }): VNode {
  const [current, setCurrent] = useState('');
  const [typed, setTyped] = useState(noPassword);
  return (
    <Dialog
      title={`${user.login} · ${roleWords[user.role].title}`}
      verb={say('Сменить пароль', 'Change the password')}
      work={() => post('/session/password', { current, password: confirmed(typed) })}
      unsaved={{ dirty: false }}
      onClose={onClose}
    >
      <Credential
        label={say('Нынешний пароль', 'Present password')}
        kind="current-password"
        value={current}
        onChange={setCurrent}
      />
      <NewPasswordFields value={typed} onChange={setTyped} />
      <p class="muted">{say('На других устройствах придётся войти заново.', 'Your other devices are signed out.')}</p>
    </Dialog>
  );
}

export const Account = ({ user }: { user: User }): VNode => (
  <Opener label={user.name ?? user.login}>{(close) => <ChangePassword user={user} onClose={close} />}</Opener>
);
