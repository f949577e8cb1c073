import type { VNode } from 'preact';
import { say } from '../lib/words.js';
import { Screen } from '../ui/layout.js';
import { Keys } from './keys.js';
import { Users } from './users.js';

export const AccessScreen = (): VNode => (
  <Screen title={say('Пользователи и ключи', 'Users and keys')}>
    <Users />
    <Keys />
  </Screen>
);
