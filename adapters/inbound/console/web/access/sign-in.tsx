import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError, get, post } from '../lib/api.js';
import type { Answer } from '../lib/types.js';
import { useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { TextField } from '../ui/fields.js';
import { Credential } from './credential.js';
import { Entrance, EntranceForm } from './entrance.js';

interface Props {
  onSignedIn: () => void;
}

const verb = say('Войти', 'Sign in');

function WithToken({ onSignedIn }: Props): VNode {
  const [token, setToken] = useState('');
  const reword = (error: unknown): never => {
    const isWrong = error instanceof ApiError && error.status === 401;
    throw isWrong ? new ApiError(say('Токен не подходит.', 'That is not the token.')) : error;
  };
  return (
    <EntranceForm verb={verb} work={() => post('/session', { token: token.trim() }).then(onSignedIn, reword)}>
      <TextField
        label={say('Токен API', 'API token')}
        type="password"
        required
        value={token}
        onChange={setToken}
        hint={say('Его печатает команда «vestnik token».', 'The command “vestnik token” prints it.')}
      />
    </EntranceForm>
  );
}

function WithPassword({ onSignedIn }: Props): VNode {
  const [login, setLogin] = useState('');
  const [password, setPassword] = useState('');
  return (
    <EntranceForm verb={verb} work={() => post('/session', { login, password }).then(onSignedIn)}>
      <Credential label={say('Логин', 'Login')} kind="username" value={login} onChange={setLogin} />
      <Credential
        label={say('Пароль', 'Password')}
        hint={say(
          'Забыли? Попросите у администратора новую ссылку.',
          'Forgotten it? Ask an administrator for a new link.',
        )}
        kind="current-password"
        value={password}
        onChange={setPassword}
      />
    </EntranceForm>
  );
}

/**
 * Asks for a password once any user has one. Until then, or if the service does not answer, it asks for the API token.
 */
export function SignIn({ onSignedIn }: Props): VNode | null {
  const ways = useLoad('ways', () => get<Answer<'GET /session/ways'>>('/session/ways'));
  const [prefersToken, setPrefersToken] = useState(false);
  if (!ways.data && !ways.error) return null;
  const offered = ways.data?.password === true;
  return (
    <Entrance>
      {offered && !prefersToken ? <WithPassword onSignedIn={onSignedIn} /> : <WithToken onSignedIn={onSignedIn} />}
      {offered && (
        <button type="button" onClick={() => setPrefersToken(!prefersToken)}>
          {prefersToken ? say('Войти с паролем', 'Use a password') : say('Войти с токеном API', 'Use the API token')}
        </button>
      )}
    </Entrance>
  );
}
