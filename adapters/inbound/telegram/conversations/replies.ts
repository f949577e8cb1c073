import { answerRelayed, writerOfRelayed } from '../../../../application/conversations/commands.js';
import { receiveReply } from '../../../../application/conversations/receive.js';
import { digest } from '../../../../application/runtime/tokens.js';
import { relayCallback } from '../../../../domain/conversations/relayed.js';
import type { Feature, Visit } from '../feature.js';
import { wordRefusal } from '../refusals.js';
import { showOnce } from '../show-once.js';
import type { Message } from '../updates/update.js';
import { contentOf, whyUnsupported } from '../wizard/message-content.js';
import { excerpt, lines } from '../words.js';
import { keptContentOf } from './kept-content.js';

/** Someone who writes several messages, or is being answered, needs no receipt for each. */
const receiptEveryMs = 600_000;
const warningEveryMs = 60_000;

async function keep(visit: Visit, message: Message): Promise<boolean> {
  const { app, bot, person, say } = visit;
  if (!person) return false;
  const outcome = await receiveReply(app, person, {
    sender: bot.settings.name,
    messageId: message.message_id,
    repliesTo: message.reply_to_message?.message_id,
    content: keptContentOf(message),
  });
  if (outcome === 'kept') {
    // A leader may have meant it for a partner, or for a broadcast, so they are told more often.
    const leads = person.role === 'leader';
    const text = lines(
      say('✅ Сообщение получено. Ответ придёт сюда.', '✅ Your message has arrived. Any answer will come here.'),
      leads &&
        say(
          'Вашим партнёрам оно не отправлено. Ответить партнёру: «Ответить» (Reply) на его сообщении. Написать всем: /broadcast',
          'It has not gone to your partners. To answer one, use Reply on their message. To write to all: /broadcast',
        ),
    );
    await showOnce(visit, 'receipt', { text }, leads ? undefined : receiptEveryMs);
  }
  if (outcome === 'too-many') {
    const text = say(
      '⚠️ Слишком много сообщений: последние не сохранены. Напишите позже.',
      '⚠️ Too many messages: the latest were not kept. Please write later.',
    );
    await showOnce(visit, 'flood', { text }, warningEveryMs);
  }
  return outcome !== 'off';
}

/** Telegram gives the buttons of the message that Reply was used on, and a relayed reply's button names that reply. */
async function answerPartner(visit: Visit, message: Message): Promise<boolean> {
  const data = message.reply_to_message?.reply_markup?.inline_keyboard.flat().map((button) => button.callback_data);
  const replyId = data?.find((each) => each?.startsWith(relayCallback))?.slice(relayCallback.length);
  if (replyId === undefined) return false;
  const { app, actor, say, show } = visit;
  const content = contentOf(message);
  const id = digest((await app.installation()).sign, 'answer', `${replyId}/${actor.id}/${message.message_id}`, 32);
  const answered = content && (await answerRelayed(app, actor, id, replyId, content));
  if (answered?.ok) {
    const name = excerpt(answered.value.name ?? answered.value.id, 64);
    await show({ text: say(`📨 Ответ принят к отправке: ${name}`, `📨 Your answer to ${name} is on its way`) });
  } else {
    const why = answered ? wordRefusal(answered.refusal, say) : whyUnsupported(message, say);
    await show({ text: `⚠️ ${say('Ответ не отправлен.', 'The answer was not sent.')} ${why}` });
  }
  return true;
}

export const replies: Feature = {
  claimsMessage: answerPartner,
  takesFreeText: keep,
  callbacks: {
    async [relayCallback]({ app, actor, say, tell }, replyId) {
      const found = await writerOfRelayed(app, actor, replyId);
      await tell(
        found.ok
          ? say(
              'Смахните это сообщение влево или выберите в его меню «Ответить», и напишите ответ.',
              'Swipe this message left, or choose Reply in its menu, and write your answer.',
            )
          : wordRefusal(found.refusal, say),
      );
    },
  },
};
