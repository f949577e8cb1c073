import type { VNode } from 'preact';
import { say } from '../lib/words.js';
import { Screen } from '../ui/layout.js';
import { BrandCard } from './brand.js';
import { Bots } from './bot.js';
import { LeaderRules } from './leaders.js';
import { Limits } from './limits.js';
import { Replies } from './replies.js';

export const Settings = (): VNode => (
  <Screen title={say('Настройки', 'Settings')}>
    <Limits />
    <LeaderRules />
    <Replies />
    <Bots />
    <BrandCard />
  </Screen>
);
