import type { ApprovalRequest } from '../../../../application/broadcasts/approval-request.js';
import type { Reason } from '../../../../domain/kernel/reason.js';
import { placeholdersIn } from '../../wording/placeholders.js';
import { editedIn } from '../edited.js';
import { type Bot, takesTaps } from '../feature.js';
import { shortReason } from '../reasons.js';
import { button, type Screen } from '../screen.js';
import { nameOf } from '../screens/partners.js';
import { showTimes } from '../screens/waits.js';
import { nameOfSegment } from '../wizard/segment-step.js';
import { excerpt, fitted, lines, type Say } from '../words.js';

export const approveData = 'vestnik:approve:';
export const rejectData = 'vestnik:reject:';

function placeholdersLine({ content }: ApprovalRequest, say: Say): string | false {
  const written = placeholdersIn(content);
  return written.length > 0 && `${say('Подстановки', 'Placeholders')}: ${written.join(', ')}`;
}

function timeLine({ app, settings }: Bot, { broadcast, unsent }: ApprovalRequest, say: Say): string | false {
  const { sendAt, status } = broadcast;
  if (unsent === 0) return false;
  if (status !== 'awaiting-approval') return say('⏸ Рассылка остановлена.', '⏸ The broadcast is stopped.');
  const time = showTimes(broadcast, say, settings.timezone);
  if (time === undefined || (sendAt ?? Infinity) <= app.clock.now())
    return say('🚀 Уйдёт сразу после одобрения.', '🚀 It goes as soon as it is approved.');
  return say(`🕐 Уйдёт ${time}, или позже, когда её одобрят.`, `🕐 It goes on ${time}, or later when it is approved.`);
}

export async function requestSummary(bot: Bot, request: ApprovalRequest, say: Say): Promise<string> {
  const { broadcast, author, unsent, edited } = request;
  return lines(
    `${say('Лидер', 'Leader')}: ${nameOf(author, say)}`,
    excerpt(nameOfSegment((await editedIn(bot)).segments, broadcast.audience.segment, say), 100),
    edited > 0 && say(`✏️ Изменится у получателей: ${edited}`, `✏️ Copies to be edited: ${edited}`),
    (unsent > 0 || edited === 0) && say(`📬 Получат рассылку: ${unsent}`, `📬 It would go to: ${unsent}`),
    timeLine(bot, request, say),
  );
}

/** Stands under the administrator's copy, if that could be sent. */
export async function requestPanel(
  bot: Bot,
  request: ApprovalRequest,
  copy: { delivered: true } | { delivered: false; reason: Reason },
  say: Say,
): Promise<Screen> {
  const { id, review } = request.broadcast;
  const data = `${review?.number ?? 0}:${id}`;
  const approve = button(say('✅ Одобрить', '✅ Approve'), approveData + data);
  const reject = button(say('⛔ Отклонить', '⛔ Reject'), rejectData + data);
  const text = lines(
    review?.correction
      ? say('⏳ Исправление ждёт согласования', '⏳ A correction awaits approval')
      : say('⏳ Рассылка ждёт согласования', '⏳ A broadcast awaits approval'),
    copy.delivered
      ? say('👆 Так её увидят получатели.', '👆 This is how the readers will see it.')
      : `⚠️ ${say('Показать её не удалось', 'It could not be shown')}: ${shortReason(copy.reason, say)}`,
    '',
    await requestSummary(bot, request, say),
    !(takesTaps(bot) && copy.delivered) && say('Одобрить её можно в консоли.', 'It can be approved in the console.'),
    placeholdersLine(request, say),
  );
  return { text: fitted(text), buttons: takesTaps(bot) ? [copy.delivered ? [approve, reject] : [reject]] : [] };
}
