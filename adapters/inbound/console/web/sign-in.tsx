import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { ApiError, post } from './lib/api.js';
import { useAction } from './lib/use-action.js';
import { say } from './lib/words.js';
import { TextField } from './ui/fields.js';
import { Preferences } from './ui/preferences.js';
import { Problem } from './ui/states.js';

const refusals: Partial<Record<number, string>> = {
  401: say('Токен не подходит.', 'That is not the token.'),
  429: say('Слишком много попыток. Подождите до 10 минут.', 'Too many tries. Wait for up to 10 minutes.'),
};

export function SignIn({ onSignedIn }: { onSignedIn: () => void }): VNode {
  const [token, setToken] = useState('');
  const { run, busy, error } = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector('input')?.focus(), []);
  return (
    <main class="sign-in">
      <form
        ref={form}
        class="card"
        onSubmit={(event) => {
          event.preventDefault();
          run(() => post('/session', { token: token.trim() }).then(onSignedIn));
        }}
      >
        <h1 class="brand">Vestnik</h1>
        <TextField
          label={say('Токен API', 'API token')}
          type="password"
          required
          value={token}
          onChange={setToken}
          hint={say('Его печатает команда «vestnik token».', 'The command “vestnik token” prints it.')}
        />
        <Problem error={error && new ApiError(refusals[error.status] ?? error.message)} />
        <button class="primary" aria-busy={busy}>
          {say('Войти', 'Sign in')}
        </button>
      </form>
      <Preferences />
    </main>
  );
}
