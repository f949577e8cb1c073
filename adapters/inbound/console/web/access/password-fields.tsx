import type { VNode } from 'preact';
import { ApiError } from '../lib/api.js';
import { say } from '../lib/words.js';
import { Credential } from './credential.js';

interface NewPassword {
  password: string;
  again: string;
}

export const noPassword: NewPassword = { password: '', again: '' };

export function confirmed({ password, again }: NewPassword): string {
  if (password !== again) throw new ApiError(say('Пароли не совпадают', 'The two passwords differ'));
  return password;
}

export const NewPasswordFields = ({
  value,
  onChange,
}: {
  value: NewPassword;
  onChange: (value: NewPassword) => void;
}): VNode => (
  <>
    <Credential
      label={say('Новый пароль', 'New password')}
      hint={say('Не короче 10 знаков. Подойдёт несколько слов.', 'At least 10 characters. A few words will do.')}
      kind="new-password"
      value={value.password}
      onChange={(password) => onChange({ ...value, password })}
    />
    <Credential
      label={say('Ещё раз', 'Once more')}
      kind="new-password"
      value={value.again}
      onChange={(again) => onChange({ ...value, again })}
    />
  </>
);
