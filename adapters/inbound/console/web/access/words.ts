import type { Answer, Item } from '../lib/types.js';
import { say } from '../lib/words.js';

export type Role = Answer<'GET /users/{id}'>['role'];
type Scope = Item<'GET /keys'>['scopes'][number];

export const roleWords: Record<Role, { title: string; hint: string }> = {
  viewer: {
    title: say('Наблюдатель', 'Viewer'),
    hint: say(
      'Читает отчёты. Не видит адресов и ничего не меняет.',
      'Reads reports. Sees no addresses and changes nothing.',
    ),
  },
  editor: {
    title: say('Редактор', 'Editor'),
    hint: say('Ещё и пишет, отправляет, видит и правит людей.', 'Also writes and sends, and sees and edits people.'),
  },
  admin: {
    title: say('Администратор', 'Administrator'),
    hint: say(
      'Ещё и загружает, выгружает и стирает людей, управляет доступом и настройками.',
      'Also imports, exports and erases people, and manages access and settings.',
    ),
  },
};

export const scopeHints: Record<Scope, string> = {
  read: say('Читать рассылки, отчёты и людей, с адресами', 'Read broadcasts, reports and people, with their addresses'),
  messages: say('Отправлять отдельные сообщения', 'Send single messages'),
  people: say('Читать, добавлять и менять людей и списки', 'Read, add and change people and lists'),
  broadcasts: say('Писать и отправлять рассылки и посты', 'Write and send broadcasts and posts'),
  deals: say('Передавать события CRM и читать чаты сделок', 'Pass on CRM events and read deal chats'),
  admin: say('Всё, включая выгрузку и стирание', 'Everything, exporting and erasing included'),
};
