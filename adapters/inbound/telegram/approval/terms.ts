import { approveBroadcast } from '../../../../application/broadcasts/approval.js';
import type { BroadcastView } from '../../../../application/broadcasts/views.js';
import { currentPolicy } from '../../../../application/policy/policy.js';
import { may } from '../../../../domain/access/may.js';
import { isAwaitingApproval } from '../../../../domain/broadcasts/broadcast.js';
import type { TelegramContent } from '../../../../domain/content/telegram-content.js';
import type { Result } from '../../../../domain/kernel/result.js';
import type { Visit } from '../feature.js';
import type { Screen } from '../screen.js';
import { controlsOf, listButton } from '../screens/broadcast-status.js';
import { showTimes } from '../screens/waits.js';
import { gist } from '../wizard/message-content.js';
import { lines } from '../words.js';

/** What a leader must know before they confirm. */
export async function approvalLine({ app, actor, say }: Visit, of: 'broadcast' | 'change'): Promise<string | false> {
  if (may(actor, 'approve a broadcast') || !(await currentPolicy(app)).leaders.approval) return false;
  return of === 'change'
    ? say(
        '⏳ Новый текст сначала проверит администратор. До этого его никто не увидит.',
        '⏳ An administrator checks the new text first. Nobody sees it until then.',
      )
    : say(
        '⏳ Сначала рассылку проверит администратор. Если он одобрит её позже назначенного времени, она уйдёт сразу.',
        '⏳ An administrator checks it first. If they approve it after its time, it goes at once.',
      );
}

/** A leader who is an administrator has just seen the copy and its audience, so their confirmation is the approval. */
export async function approvedIfAdmin(
  { app, actor }: Visit,
  made: Result<BroadcastView>,
): Promise<Result<BroadcastView>> {
  if (!made.ok || !isAwaitingApproval(made.value) || !may(actor, 'approve a broadcast')) return made;
  return approveBroadcast(app, actor, made.value.id, { number: made.value.review?.number });
}

/** What a leader sees in place of "launched" or "scheduled". */
export function sentForApproval({ app, bot, say }: Visit, broadcast: BroadcastView): Screen {
  const { sendAt, review } = broadcast;
  const content: TelegramContent = review?.correction ?? broadcast.content;
  const time = (sendAt === null || sendAt > app.clock.now()) && showTimes(broadcast, say, bot.settings.timezone);
  return {
    text: lines(
      say('⏳ Отправлено на согласование', '⏳ Sent for approval'),
      gist(content, say),
      time
        ? say(
            `Уйдёт ${time}, а если её одобрят позже, то сразу после этого.`,
            `It goes on ${time}, or at once if it is approved later than that.`,
          )
        : say('Уйдёт сразу после одобрения.', 'It goes as soon as it is approved.'),
      say('О решении бот вам напишет.', 'The bot will tell you the decision.'),
    ),
    buttons: [controlsOf(broadcast, say), [listButton(say)]],
  };
}
