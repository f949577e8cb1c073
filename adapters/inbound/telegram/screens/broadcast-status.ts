import type { BroadcastView } from '../../../../application/broadcasts/views.js';
import { proposedCorrection } from '../../../../domain/broadcasts/approval.js';
import { isAuthorsToResume } from '../../../../domain/broadcasts/broadcast-rules.js';
import type { BroadcastStatus } from '../../../../domain/broadcasts/broadcast.js';
import type { Failure } from '../../../../projections/delivery/failures.js';
import { wordLeftOut } from '../../wording/left-out.js';
import { reasonLine, shortReason } from '../reasons.js';
import { button, type Button, type Screen } from '../screen.js';
import { showDate } from '../typed-time.js';
import { gist } from '../wizard/message-content.js';
import { excerpt, lines, type Say, type Words } from '../words.js';
import { broadcastResultsButton } from './results.js';
import { showTimes, waitingLine } from './waits.js';

export const badges: Record<BroadcastStatus, Words> = {
  draft: ['📝 Черновик', '📝 Draft'],
  scheduled: ['🕐 Запланирована', '🕐 Scheduled'],
  sending: ['📤 Отправляется', '📤 Sending'],
  paused: ['⏸ На паузе', '⏸ Paused'],
  done: ['✅ Готово', '✅ Done'],
  cancelled: ['✖️ Отменена', '✖️ Cancelled'],
  failed: ['⚠️ Ошибка', '⚠️ Error'],
  'awaiting-approval': ['⏳ На согласовании', '⏳ Awaiting approval'],
  rejected: ['⛔ Отклонена', '⛔ Rejected'],
};

const labels = {
  pause: ['⏸ Пауза', '⏸ Pause'],
  resume: ['▶️ Продолжить', '▶️ Resume'],
  fix: ['✏️ Исправить', '✏️ Fix'],
  cancel: ['✖️ Отменить', '✖️ Cancel'],
} as const;

const controls: Record<BroadcastStatus, (keyof typeof labels)[]> = {
  draft: ['cancel'],
  scheduled: ['cancel'],
  sending: ['pause', 'cancel'],
  paused: ['resume', 'cancel'],
  done: [],
  cancelled: [],
  failed: ['fix', 'resume', 'cancel'],
  'awaiting-approval': ['cancel'],
  rejected: ['fix', 'cancel'],
};

export const controlsOf = (broadcast: BroadcastView, say: Say, suffix = ''): Button[] =>
  controls[broadcast.status]
    .filter((action) => action !== 'resume' || isAuthorsToResume(broadcast))
    .map((action) => button(say(...(labels[action] as Words)) + suffix, `bc:${action}:${broadcast.id}`));

export const listButton = (say: Say): Button => button(say('📋 Мои рассылки', '📋 My broadcasts'), 'bc:list');

export function statusLine(broadcast: BroadcastView, say: Say, zone: string): string {
  const { status, stats, startedAt } = broadcast;
  const badge = say(...badges[status]);
  if (startedAt === null) {
    const time = showTimes(broadcast, say, zone, showDate);
    return time === undefined ? badge : `${badge} · ${time}`;
  }
  const { sent, total, pending } = stats;
  const missed = total - sent - pending;
  const count =
    status === 'done' || status === 'cancelled' ? `${sent}` : say(`${sent} из ${total}`, `${sent} of ${total}`);
  return say(
    `${badge} · 📤 Доставлено ${count} · ⚠️ Не доставлено ${missed}`,
    `${badge} · 📤 Delivered ${count} · ⚠️ Not delivered ${missed}`,
  );
}

export const causeLine = ({ status, cause }: BroadcastView, say: Say, max = 300): string | false =>
  (status === 'failed' || status === 'paused' || status === 'rejected') &&
  cause !== null &&
  reasonLine(cause, say, max);

export const correctionLine = (broadcast: BroadcastView, say: Say): string | false =>
  proposedCorrection(broadcast) !== undefined &&
  say('⏳ Исправление на согласовании', '⏳ A correction awaits approval');

/** Its name, or else the start of its text. */
export const titleOf = ({ name, content }: BroadcastView, say: Say, max = 60): string =>
  name ? excerpt(name, max) : gist(content, say, max);

export const duplicatesLine = ({ possibleDuplicates: count }: BroadcastView, say: Say): string | false =>
  count > 0 && say(`🔁 Могли получить дважды: ${count}`, `🔁 May have got it twice: ${count}`);

export function leftOutLine({ stats, leftOut }: BroadcastView, say: Say): string | false {
  const count = Object.values(leftOut).reduce((sum, each) => sum + each, 0);
  const all = stats.total + count;
  return count > 0 && say(`🚫 Не попали в рассылку: ${count} из ${all}`, `🚫 Left out: ${count} of ${all}`);
}

const reasonsShown = 8;

/** Accounts for everyone in the segment: who got it, who did not and why, and who was never tried. */
export function progressScreen(broadcast: BroadcastView & { failures?: Failure[] }, say: Say, zone: string): Screen {
  const { failures = [], stats, status } = broadcast;
  const rare = failures.slice(reasonsShown).reduce((sum, { count }) => sum + count, 0);
  const why = ({ status: outcome, reason }: Failure): string =>
    (outcome === 'unknown' ? say('Неизвестно, дошло ли. ', 'It may have arrived. ') : '') + shortReason(reason, say);
  return {
    text: lines(
      statusLine(broadcast, say, zone),
      titleOf(broadcast, say),
      causeLine(broadcast, say),
      waitingLine(broadcast.waiting, say, zone),
      duplicatesLine(broadcast, say),
      ['paused', 'failed', 'awaiting-approval'].includes(status) &&
        say(`⏳ Ещё ждут: ${stats.pending}`, `⏳ Still waiting: ${stats.pending}`),
      failures.length > 0 && say('Почему не доставлено:', 'Why it was not delivered:'),
      ...failures.slice(0, reasonsShown).map((failure) => `• ${why(failure)}: ${failure.count}`),
      rare > 0 && `• ${shortReason({ code: 'various' }, say)}: ${rare}`,
      leftOutLine(broadcast, say),
      ...wordLeftOut(broadcast, say).map((part) => `• ${part.why}: ${part.count}`),
    ),
    buttons: [[...controlsOf(broadcast, say), ...broadcastResultsButton(broadcast, say)]],
  };
}
