import type { VNode } from 'preact';
import { AccessScreen } from './access/access.js';
import { AuditScreen } from './audit/audit.js';
import { BroadcastScreen } from './broadcasts/broadcast.js';
import { BroadcastList } from './broadcasts/list.js';
import { Compose } from './compose/compose.js';
import { Deals } from './deals/deals.js';
import { Inbox } from './inbox/inbox.js';
import { Leaders } from './leaders/leaders.js';
import type { Action } from './lib/rights.js';
import type { Route } from './lib/route.js';
import type { Answer } from './lib/types.js';
import { say } from './lib/words.js';
import { OverviewScreen } from './overview/overview.js';
import { People } from './people/people.js';
import { QueueSection } from './queue/section.js';
import { Reports } from './reports/reports.js';
import { Sequences } from './sequences/section.js';
import { Settings } from './settings/settings.js';
import { Templates } from './templates/templates.js';
import { Webhooks } from './webhooks/webhooks.js';

/** In the menu's order. The first section of `setup` stands for that group, and the others unfold under it. */
export const groups = ['daily', 'sending', 'audience', 'setup'] as const;

export interface Section {
  /** The first part of its address. */
  name: string;
  title: string;
  group: (typeof groups)[number];
  /** Without it, the menu leaves it out and its address does not open it. */
  right: Action;
  /** A path in a box of 24 by 24. */
  icon: string;
  /** It has a place in a phone's bar, which holds four. The others are behind "More". */
  inBar?: boolean;
  /** The menu leaves it out until the installation uses this. Its address always works. */
  needs?: keyof Answer<'GET /overview/in-use'>;
  show: (route: Route) => VNode;
}

export const sections: Section[] = [
  {
    name: '',
    title: say('Обзор', 'Overview'),
    group: 'daily',
    right: 'see the overview',
    icon: 'M3 12h4l3-7 4 14 3-7h4',
    inBar: true,
    show: () => <OverviewScreen />,
  },
  {
    name: 'compose',
    title: say('Написать', 'Compose'),
    group: 'daily',
    right: 'write to a structure',
    icon: 'M4 20l1-5L16 4l4 4L9 19zM14 6l4 4',
    inBar: true,
    show: ({ parts: [, id] }) => <Compose id={id} />,
  },
  {
    name: 'inbox',
    title: say('Входящие', 'Inbox'),
    group: 'daily',
    right: 'read the inbox',
    icon: 'M3 13l3-8h12l3 8v6H3zM3 13h5l2 3h4l2-3h5',
    show: (route) => <Inbox {...route} />,
  },
  {
    name: 'broadcasts',
    title: say('Рассылки', 'Broadcasts'),
    group: 'sending',
    right: 'see every broadcast',
    icon: 'M21 3 3 10l7 4 4 7zM10 14l5-5',
    inBar: true,
    show: ({ parts: [, id], query }) => (id ? <BroadcastScreen id={id} filter={query.show} /> : <BroadcastList />),
  },
  {
    name: 'sequences',
    title: say('Цепочки', 'Sequences'),
    group: 'sending',
    right: 'read sequences',
    icon: 'M4 4h5v5H4zM4 15h5v5H4zM6.5 9v6M13 6.5h7M13 17.5h7',
    show: (route) => <Sequences {...route} />,
  },
  {
    name: 'queue',
    title: say('Очередь', 'Queue'),
    group: 'sending',
    right: 'see the queue',
    icon: 'M4 6h16v14H4zM4 11h16M8 3v5M16 3v5',
    show: (route) => <QueueSection {...route} />,
  },
  {
    name: 'templates',
    title: say('Шаблоны', 'Templates'),
    group: 'sending',
    right: 'manage templates',
    icon: 'M5 4h14v16H5zM5 9h14M9 13h6M9 16h4',
    show: (route) => <Templates {...route} />,
  },
  {
    name: 'people',
    title: say('Люди', 'People'),
    group: 'audience',
    right: 'list subscribers',
    icon: 'M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4 21c1-7 15-7 16 0',
    inBar: true,
    show: (route) => <People {...route} />,
  },
  {
    name: 'leaders',
    title: say('Лидеры', 'Leaders'),
    group: 'audience',
    right: 'list leaders',
    icon: 'M6 21V4h12l-3 4 3 4H6',
    show: () => <Leaders />,
  },
  {
    name: 'reports',
    title: say('Отчёты', 'Reports'),
    group: 'audience',
    right: 'read reports',
    icon: 'M4 4v16h16M9 16v-4M13 16V8M17 16v-6',
    show: () => <Reports />,
  },
  {
    name: 'deals',
    title: say('Сделки', 'Deals'),
    group: 'audience',
    right: 'list deals',
    icon: 'M4 5h16v11H10l-6 5zM8 9h8M8 12h5',
    needs: 'deals',
    show: (route) => <Deals {...route} />,
  },
  {
    name: 'settings',
    title: say('Настройки', 'Settings'),
    group: 'setup',
    right: 'see the overview',
    icon: 'M4 7h16M4 17h16M9 4v6M15 14v6',
    show: () => <Settings />,
  },
  {
    name: 'webhooks',
    title: say('Вебхуки', 'Webhooks'),
    group: 'setup',
    right: 'manage webhooks',
    icon: 'M4 12h11M11 8l4 4-4 4M15 4h5v16h-5',
    show: (route) => <Webhooks {...route} />,
  },
  {
    name: 'access',
    title: say('Пользователи и ключи', 'Users and keys'),
    group: 'setup',
    right: 'manage users',
    icon: 'M4 15a4 4 0 1 0 8 0 4 4 0 1 0-8 0M11 12l9-8M16 8l3 3',
    show: () => <AccessScreen />,
  },
  {
    name: 'audit',
    title: say('Журнал действий', 'Audit trail'),
    group: 'setup',
    right: 'read the audit trail',
    icon: 'M6 3h12v18H6zM9 8h6M9 12h6M9 16h3',
    show: (route) => <AuditScreen {...route} />,
  },
];
