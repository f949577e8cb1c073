import { Container, type ContainerModule, type ServiceIdentifier } from 'inversify';
import { access } from './access.js';
import { amendments } from './amendments.js';
import { audiences } from './audiences.js';
import { audit } from './audit.js';
import { bot } from './bot.js';
import { bounces } from './bounces.js';
import { broadcasts } from './broadcasts.js';
import { webConsole } from './console.js';
import { content } from './content.js';
import { conversations } from './conversations.js';
import { deals } from './deals.js';
import { delivery } from './delivery.js';
import { engagement } from './engagement.js';
import { kafka } from './kafka.js';
import { leaders } from './leaders.js';
import { messages } from './messages.js';
import { notices } from './notices.js';
import { operations } from './operations.js';
import { people } from './people.js';
import { policy } from './policy.js';
import { posts } from './posts.js';
import { reports } from './reports.js';
import { retention } from './retention.js';
import { runtime } from './runtime.js';
import { sequences } from './sequences.js';
import { signup } from './signup.js';
import { smtp } from './smtp.js';
import { stores } from './stores.js';
import { telegram } from './telegram.js';
import { App, type ProcessRole, Settings } from './tokens.js';
import { webhooks } from './webhooks.js';

/** The bot shows its menu and its commands in this order. */
const modules = [
  runtime,
  access,
  policy,
  bot,
  content,
  delivery,
  amendments,
  broadcasts,
  leaders,
  messages,
  posts,
  audiences,
  people,
  deals,
  sequences,
  engagement,
  conversations,
  signup,
  notices,
  webhooks,
  reports,
  audit,
  operations,
  retention,
  telegram,
  smtp,
  bounces,
  kafka,
  webConsole,
];

/** Resolves nothing yet. `more` may add to what the modules bind, or replace it. */
export function createContainer(settings: Settings, ...more: ContainerModule[]): Container {
  const container = new Container({ defaultScope: 'Singleton' });
  container.bind(Settings).toConstantValue(settings);
  container.load(stores, ...modules, ...more);
  return container;
}

export interface OpenApp {
  app: App;
  container: Container;
  close: () => Promise<void>;
}

export async function openApp(settings: Settings, ...more: ContainerModule[]): Promise<OpenApp> {
  const container = createContainer(settings, ...more);
  const app = await container.getAsync(App);
  // The stores close last, because the others may still write as they close.
  const close = (): Promise<void> =>
    container.unloadAsync(...modules, ...more).finally(() => container.unbindAllAsync());
  return { app, container, close };
}

/** All that the modules have bound to `list` for a process with these roles. */
export async function boundFor<Item>(
  container: Container,
  list: ServiceIdentifier<Item[]>,
  roles: readonly ProcessRole[],
): Promise<Item[]> {
  const found: Item[][] = [];
  for (const name of roles) found.push(...(await container.getAllAsync(list, { name })));
  // A binding without a name answers to every role.
  return [...new Set(found.flat())];
}
