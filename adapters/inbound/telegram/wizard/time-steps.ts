import type { Times } from '../../../../domain/broadcasts/timing.js';
import { dayMs, formatWall, hourMs, wallOf } from '../../../../domain/kernel/wall-clock.js';
import type { Step, Turn } from '../feature.js';
import { refusalNotice } from '../refusals.js';
import type { Button } from '../screen.js';
import { showTimes } from '../screens/waits.js';
import { parseTypedTime, showDate, tomorrowAt } from '../typed-time.js';
import { lines } from '../words.js';
import type { Move } from './draft.js';
import { gist } from './message-content.js';

const yearMs = 366 * dayMs;

export const timesOf = ({ bot, draft: { sendAt, local } }: Turn): Times =>
  local && sendAt !== undefined ? { sendAtLocal: formatWall(wallOf(sendAt, bot.settings.timezone)) } : { sendAt };

function readTime({ app, bot, draft, say }: Turn, text: string): Move {
  const typed = parseTypedTime(text, app.clock.now(), bot.settings.timezone);
  if (!typed.ok) return { to: 'time', notice: refusalNotice(typed.refusal, say) };
  const twice = say(
    '⚠️ В эту ночь часы переводят назад, и это время наступит дважды. Проверьте смещение от UTC.',
    '⚠️ The clocks go back that night, so this time occurs twice. Check the offset from UTC.',
  );
  const far = say(
    '⚠️ До этого времени больше года. Проверьте год.',
    '⚠️ That is more than a year away. Check the year.',
  );
  const { at, occursTwice } = typed.value;
  const notice = lines(occursTwice && !draft.local && twice, at - app.clock.now() > yearMs && far);
  return { to: 'confirm', changes: { sendAt: at }, notice };
}

const scheduleFor = ({ draft }: Turn, sendAt: number, local = draft.local): Move | undefined =>
  draft.step === 'time' ? { to: 'finish', changes: { sendAt, local } } : undefined;

const chooseClock = ({ draft, flow }: Turn, local: boolean): Move | undefined =>
  draft.step === 'time' && flow.offersLocalTime ? { to: 'time', changes: { local } } : undefined;

const otherClock = ({ draft, offer }: Turn): Button =>
  draft.local
    ? offer('clock:one', '🕐 Всем в один момент', '🕐 To everyone at one moment')
    : offer('clock:local', '🌍 По местному времени каждого', "🌍 In each person's own time");

/** Opened by the tap `schedule`. Its buttons finish the flow at once; a typed time goes to `confirmStep`. */
export const timeStep: Step = {
  name: 'time',
  async screen(turn) {
    const { app, bot, draft, flow, say, offer } = turn;
    const zone = bot.settings.timezone;
    const example = showDate(tomorrowAt(18, app.clock.now(), zone), zone);
    return {
      text: lines(
        await flow.describe(turn),
        gist(draft.content ?? {}, say),
        '',
        say(
          `🕐 Когда отправить? Выберите или напишите: «${example}», «завтра 10:00», «18:00».`,
          `🕐 When should it go? Choose, or type "${example}", "tomorrow 10:00" or "18:00".`,
        ),
        draft.local
          ? say(
              `🌍 Каждый получит её в это время по своим часам, а там, где оно уже прошло, сразу. Если пояс неизвестен: ${zone}.`,
              `🌍 Each person gets it at that time by their own clock, or at once where it has passed. For those with no zone: ${zone}.`,
            )
          : say(`Часовой пояс: ${zone}.`, `Time zone: ${zone}.`),
      ),
      buttons: [
        [
          ...(draft.local ? [] : [offer('sched:1h', 'Через час', 'In an hour')]),
          offer('sched:tmrw10', 'Завтра в 10:00', 'Tomorrow at 10:00'),
        ],
        ...(flow.offersLocalTime ? [[otherClock(turn)]] : []),
        [offer('back', '← Назад', '← Back')],
      ],
    };
  },
  taps: {
    schedule: ({ draft }) => (draft.previewed ? { to: 'time' } : undefined),
    'sched:1h': (turn) => scheduleFor(turn, turn.app.clock.now() + hourMs, false),
    'clock:local': (turn) => chooseClock(turn, true),
    'clock:one': (turn) => chooseClock(turn, false),
    'sched:tmrw10': (turn) => scheduleFor(turn, tomorrowAt(10, turn.app.clock.now(), turn.bot.settings.timezone)),
  },
  capture: (turn, { text }) => (text === undefined ? undefined : readTime(turn, text)),
};

/** Opened by the tap `send`, or by a typed time, which may be typed again here. */
export const confirmStep: Step = {
  name: 'confirm',
  async screen(turn) {
    const { bot, draft, flow, say, offer } = turn;
    const time = showTimes(timesOf(turn), say, bot.settings.timezone);
    return {
      text: lines(
        await flow.describe(turn),
        gist(draft.content ?? {}, say),
        '',
        time ? say(`🕐 Отправить ${time}?`, `🕐 Send it on ${time}?`) : say('Отправить сейчас?', 'Send it now?'),
      ),
      buttons: [
        [
          time
            ? offer('confirm', '✅ Запланировать', '✅ Schedule')
            : offer('confirm', '✅ Да, отправить', '✅ Yes, send'),
        ],
        [offer('back', '← Назад', '← Back')],
      ],
    };
  },
  taps: {
    send: ({ draft }) => (draft.previewed ? { to: 'confirm', changes: { sendAt: undefined } } : undefined),
    confirm({ app, draft, say }) {
      if (draft.step !== 'confirm') return undefined;
      if (draft.sendAt === undefined || draft.sendAt > app.clock.now()) return { to: 'finish' };
      return { to: 'time', notice: say('⚠️ Это время уже прошло.', '⚠️ That time has passed.') };
    },
  },
  capture: (turn, { text = '' }) =>
    turn.draft.sendAt !== undefined && /\d:\d/.test(text) ? readTime(turn, text) : undefined,
};
