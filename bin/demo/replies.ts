import type { Sandbox } from '../../adapters/sandbox/sandbox.js';
import { answer } from '../../application/conversations/commands.js';
import { receiveReply } from '../../application/conversations/receive.js';
import { findByTelegram } from '../../application/people/telegram-people.js';
import { patchPolicy } from '../../application/policy/policy.js';
import { actingAs, type App } from '../../application/runtime/app.js';
import { operator } from '../../domain/access/actor.js';
import type { TelegramContent } from '../../domain/content/telegram-content.js';
import { defaultSender } from '../../domain/kernel/sender.js';
import { valueOf } from '../commands/support/value-of.js';
import { sampleMembers } from './sample.js';

const conversationsIn = (sandbox: Sandbox): { written: TelegramContent[]; answered?: string }[] => [
  { written: [{ text: 'А запись вебинара будет?' }], answered: 'Да, пришлём её завтра.' },
  {
    written: [{ text: 'Вот место для субботней встречи', media: [{ type: 'photo', fileId: sandbox.fileId('photo') }] }],
  },
  { written: [{ text: 'Хочу купить, перезвоните' }, { media: [{ type: 'voice', fileId: sandbox.fileId('voice') }] }] },
];

/** Fills the Inbox, from people who are not on the chat page. What is written there later reaches the leader too. */
export async function writeReplies(node: App, sandbox: Sandbox): Promise<void> {
  const app = actingAs(node, operator);
  for (const [place, { written, answered }] of conversationsIn(sandbox).entries()) {
    const person = await findByTelegram(app, sampleMembers[place + 6]?.telegramId ?? 0);
    if (!person) throw new Error('The sample people are not in');
    for (const [messageId, content] of written.entries()) {
      await receiveReply(node, person, { sender: defaultSender, messageId, content });
    }
    if (answered) valueOf(await answer(app, operator, app.random.uuid(), person.id, { text: answered }));
  }
  valueOf(await patchPolicy(app, operator, { replies: 'leader' }));
}
