import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { post } from '../lib/api.js';
import type { Answer } from '../lib/types.js';
import { useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Loaded } from '../ui/states.js';
import { Credential } from './credential.js';
import { Entrance, EntranceForm } from './entrance.js';
import { confirmed, NewPasswordFields, noPassword } from './password-fields.js';

/** Where a one-time link leads. */
export function SetUp({ token, onLeft }: { token: string; onLeft: () => void }): VNode {
  const user = useLoad(token, () => post<Answer<'POST /session/setup/check'>>('/session/setup/check', { token }));
  const [typed, setTyped] = useState(noPassword);
  return (
    <Entrance>
      <Loaded from={user}>
        {({ login }) => (
          <EntranceForm
            verb={say('Сохранить и войти', 'Save and sign in')}
            work={() => post('/session/setup', { token, password: confirmed(typed) }).then(onLeft)}
          >
            <p>{say('Придумайте пароль для входа.', 'Choose the password that you will sign in with.')}</p>
            <Credential label={say('Логин', 'Login')} kind="username" value={login} />
            <NewPasswordFields value={typed} onChange={setTyped} />
          </EntranceForm>
        )}
      </Loaded>
      <button type="button" onClick={onLeft}>
        {say('У меня уже есть пароль', 'I already have a password')}
      </button>
    </Entrance>
  );
}
