import type { TelegramContent } from '../../../../domain/content/telegram-content.js';
import type { Message } from '../updates/update.js';
import { contentOf } from '../wizard/message-content.js';

/** What is kept of a person's message. One that is neither text nor a file is put into words that need no language. */
export function keptContentOf(message: Message): TelegramContent {
  const { contact, location, poll } = message;
  if (contact)
    return { text: ['👤', contact.first_name, contact.last_name, contact.phone_number].filter(Boolean).join(' ') };
  if (location) return { text: `📍 ${location.latitude}, ${location.longitude}` };
  if (poll) return { text: [`📊 ${poll.question}`, ...poll.options.map(({ text }) => `• ${text}`)].join('\n') };
  return contentOf(message) ?? {};
}
