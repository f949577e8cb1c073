import type { Forecast } from '../../../../application/broadcasts/forecast.js';
import type { Waiting } from '../../../../application/broadcasts/waves.js';
import type { Times, WaitCode } from '../../../../domain/broadcasts/timing.js';
import { parseWall } from '../../../../domain/kernel/wall-clock.js';
import { showDate, showTime } from '../typed-time.js';
import type { Say, Words } from '../words.js';

const waitsFor: Record<WaitCode, Words> = {
  'quiet-hours': ['🌙 Ждут конца тихих часов', '🌙 Waiting for quiet hours to end'],
  'local-time': ['🌍 Ждут своего местного времени', '🌍 Waiting for their local time'],
  'frequency-cap': ['🚦 Ждут, пока освободится лимит', '🚦 Waiting for room under the cap'],
};

/** The time that was asked for, in words. Undefined for "at once". */
export function showTimes(
  { sendAt = null, sendAtLocal }: Times,
  say: Say,
  zone: string,
  show = showTime,
): string | undefined {
  if (!sendAtLocal) return sendAt === null ? undefined : show(sendAt, zone);
  return `${showDate(parseWall(sendAtLocal), 'UTC')} ${say('по местному времени каждого', "in each person's own time")}`;
}

export function waitingLine(waiting: Waiting | null | undefined, say: Say, zone: string): string | false {
  if (!waiting) return false;
  const last = showTime(waiting.lastAt, zone);
  const until =
    waiting.nextAt === waiting.lastAt
      ? say(`Им уйдёт ${last}.`, `It goes to them on ${last}.`)
      : say(`Последним уйдёт ${last}.`, `It goes to the last of them on ${last}.`);
  return `${say(...waitsFor[waiting.reasonCode])}: ${waiting.count}. ${until}`;
}

export function overCapLine({ overCap, overCapIsEstimate }: Forecast, say: Say): string | false {
  const count = `${overCapIsEstimate ? '≈' : ''}${overCap}`;
  return (
    overCap > 0 &&
    say(
      `🚦 Уже исчерпали лимит сообщений и будут пропущены: ${count}`,
      `🚦 At the frequency cap, and so to be skipped: ${count}`,
    )
  );
}
