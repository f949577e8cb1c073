import { type AmendmentReport, type Amendments, leftCopies } from '../../../../application/amendments/report.js';
import type { AmendmentView } from '../../../../application/notices/amendments.js';
import { type AmendmentOutcome, outcomeOf } from '../../wording/amendments.js';
import { reasonLine } from '../reasons.js';
import type { Screen } from '../screen.js';
import { lines, type Say, type Words } from '../words.js';

const badges: Record<AmendmentView['kind'], Record<AmendmentOutcome, Words>> = {
  recall: {
    running: ['🗑 Идёт отзыв', '🗑 Recalling'],
    whole: ['🗑 Отзыв завершён', '🗑 Recall finished'],
    partial: ['⚠️ Отзыв завершён, но копии остались', '⚠️ Recall finished, but copies are left'],
    none: ['⚠️ Отзыв завершён, но ничего не удалено', '⚠️ Recall finished, but nothing was deleted'],
    stopped: ['⚠️ Отзыв остановлен', '⚠️ Recall stopped'],
    superseded: ['⚠️ Отзыв остановлен', '⚠️ Recall stopped'],
  },
  correction: {
    running: ['✏️ Идёт исправление', '✏️ Correcting'],
    whole: ['✏️ Исправление завершено', '✏️ Correction finished'],
    partial: ['⚠️ Исправление завершено, но не у всех', '⚠️ Correction finished, but not for everyone'],
    none: ['⚠️ Исправление завершено, но ничего не изменено', '⚠️ Correction finished, but nothing was changed'],
    stopped: ['⚠️ Исправление остановлено', '⚠️ Correction stopped'],
    superseded: ['✏️ Исправление прервано более поздним решением', '✏️ Correction overtaken by a later decision'],
  },
};

const reasonsShown = 3;

function statusLine(kind: AmendmentView['kind'], { status, stats, inDoubt }: AmendmentReport, say: Say): string {
  const verb = kind === 'recall' ? say('Удалено', 'Deleted') : say('Исправлено', 'Edited');
  const missed = stats.failed + stats.unknown;
  const outcome = outcomeOf({ status, done: stats.sent, failed: missed, inDoubt });
  return [
    say(...badges[kind][outcome]),
    `${verb} ${stats.sent} ${say('из', 'of')} ${stats.total}`,
    ...(missed > 0 ? [say(`⚠️ Не удалось ${missed}`, `⚠️ Failed ${missed}`)] : []),
  ].join(' · ');
}

/** For a list. Once a recall has deleted every copy, a correction no longer matters. */
export function amendmentLine({ recall, correction }: Partial<Amendments>, say: Say): string | undefined {
  const corrected =
    correction && (!recall || leftCopies(recall)) ? statusLine('correction', correction, say) : undefined;
  return recall ? lines(statusLine('recall', recall, say), corrected) : corrected;
}

export function amendmentScreen(amendment: AmendmentView, say: Say): Screen {
  const { kind, status, reason, reasons, inDoubt } = amendment;
  const causes = new Set([...(reason === null ? [] : [reason]), ...reasons].map((one) => reasonLine(one, say)));
  return {
    text: lines(
      statusLine(kind, amendment, say),
      ...[...causes].slice(0, reasonsShown),
      inDoubt > 0 &&
        say(
          `❓ Копий под сомнением: ${inDoubt}. Telegram не подтвердил их отправку, поэтому бот не может их найти.`,
          `❓ Copies in doubt: ${inDoubt}. Telegram never confirmed sending them, so the bot cannot find them.`,
        ),
      status === 'failed' &&
        say('Чтобы продолжить, повторите действие из списка.', 'To go on, ask for it again from the list.'),
    ),
  };
}
