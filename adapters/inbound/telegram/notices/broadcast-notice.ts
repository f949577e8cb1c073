import type { BroadcastView } from '../../../../application/broadcasts/views.js';
import type { About } from '../../../../domain/notices/notice.js';
import { type Bot, takesTaps } from '../feature.js';
import type { Screen } from '../screen.js';
import { causeLine, controlsOf, duplicatesLine, listButton, statusLine, titleOf } from '../screens/broadcast-status.js';
import { lines, type Say, type Words } from '../words.js';

type Stop = Extract<About, { kind: 'broadcast' }>;
type Verdict = Extract<About, { kind: 'review' }>;

const stops: Record<Stop['stopped'], Record<Stop['by'], Words>> = {
  paused: {
    operator: ['⏸ Оператор приостановил вашу рассылку', '⏸ The operator paused your broadcast'],
    system: ['⏸ Ваша рассылка приостановлена', '⏸ Your broadcast was paused'],
  },
  cancelled: {
    operator: ['✖️ Оператор отменил вашу рассылку', '✖️ The operator cancelled your broadcast'],
    system: ['✖️ Ваша рассылка отменена', '✖️ Your broadcast was cancelled'],
  },
};

const verdicts: Record<Verdict['outcome'], Record<'broadcast' | 'correction', Words>> = {
  awaiting: {
    broadcast: [
      '⏳ Ваша рассылка ждёт согласования. Если её одобрят позже назначенного времени, она уйдёт сразу',
      '⏳ Your broadcast awaits approval. If that comes after its time, it goes at once',
    ],
    correction: [
      '⏳ Исправление вашей рассылки ждёт согласования',
      '⏳ A correction of your broadcast awaits approval',
    ],
  },
  approved: {
    broadcast: ['✅ Ваша рассылка одобрена', '✅ Your broadcast was approved'],
    correction: ['✅ Исправление одобрено', '✅ The correction was approved'],
  },
  rejected: {
    broadcast: ['⛔ Ваша рассылка отклонена', '⛔ Your broadcast was rejected'],
    correction: ['⛔ Исправление отклонено', '⛔ The correction was rejected'],
  },
  waived: {
    broadcast: ['▶️ Вашей рассылке больше не нужно согласование', '▶️ Your broadcast no longer needs approval'],
    correction: ['▶️ Исправлению больше не нужно согласование', '▶️ The correction no longer needs approval'],
  },
};

const headline = (about: Stop | Verdict): Words =>
  about.kind === 'broadcast'
    ? stops[about.stopped][about.by]
    : verdicts[about.outcome][about.correction ? 'correction' : 'broadcast'];

export function broadcastNotice(bot: Bot, about: Stop | Verdict, broadcast: BroadcastView, say: Say): Screen {
  const reason = about.kind === 'review' ? about.reason : undefined;
  const controls = broadcast.status === 'rejected' ? [controlsOf(broadcast, say)] : [];
  return {
    text: lines(
      say(...headline(about)),
      titleOf(broadcast, say),
      `${say('Сейчас', 'Now')}: ${statusLine(broadcast, say, bot.settings.timezone)}`,
      duplicatesLine(broadcast, say),
      reason === undefined ? causeLine(broadcast, say) : `${say('Причина', 'Reason')}: ${reason}`,
    ),
    buttons: takesTaps(bot) ? [...controls, [listButton(say)]] : [],
  };
}
