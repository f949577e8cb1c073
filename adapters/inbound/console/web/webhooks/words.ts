import type { Item } from '../lib/types.js';
import { say } from '../lib/words.js';

export type Endpoint = Item<'GET /webhooks'>;
type EventType = Endpoint['events'][number];

export const eventHints: Record<EventType, string> = {
  'subscriber.joined': say('Появился новый человек, в том числе из импорта', 'Someone new is added, by an import too'),
  'subscriber.unsubscribed': say(
    'Человек отписался, покинул список или отключил бота',
    'Someone unsubscribes, leaves a list or mutes a bot',
  ),
  'subscriber.unreachable': say('Бот заблокирован или адрес не работает', 'The bot is blocked, or an address is dead'),
  'subscriber.erased': say('Данные человека стёрты', 'Someone’s data is erased'),
  'delivery.failed': say('Сообщение не удалось отправить', 'A message could not be sent'),
  'delivery.unknown': say('Неизвестно, дошло ли сообщение', 'A message may not have arrived'),
  'delivery.bounced': say('Письмо вернулось', 'A mail bounces'),
  'delivery.clicked': say('Человек перешёл по ссылке', 'Someone follows a link'),
  'broadcast.finished': say('Рассылка закончена или отменена', 'A broadcast is done or cancelled'),
  'reply.received': say('Человек написал боту', 'Someone writes to the bot'),
  'sequence.finished': say('Человек дошёл до конца цепочки', 'Someone reaches the end of a sequence'),
};

export const eventTypes = Object.keys(eventHints) as EventType[];
