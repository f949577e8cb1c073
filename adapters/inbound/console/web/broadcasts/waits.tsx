import type { VNode } from 'preact';
import { showTime, useZone } from '../lib/time.js';
import type { Answer, Broadcast } from '../lib/types.js';
import { number, say } from '../lib/words.js';

type Waiting = NonNullable<Broadcast['waiting']>;

const waitsFor: Record<Waiting['reasonCode'], string> = {
  'quiet-hours': say('Ждут конца тихих часов', 'Waiting for quiet hours to end'),
  'local-time': say('Ждут своего местного времени', 'Waiting for their local time'),
  'frequency-cap': say('Ждут, пока освободится лимит', 'Waiting for room under the cap'),
};

export const wordWaiting = ({ reasonCode, count }: Waiting): string => `${waitsFor[reasonCode]}: ${number(count)}`;

export const showLocalTime = (wall: string): string =>
  `${showTime(`${wall}Z`, 'UTC')} ${say('по местному времени каждого', 'in each person’s own time')}`;

export function WaitingNote({ of }: { of: Broadcast['waiting'] | undefined }): VNode | null {
  const zone = useZone();
  if (!of) return null;
  const [next, last] = [showTime(of.nextAt, zone), showTime(of.lastAt, zone)];
  return (
    <p class="notice live">
      {wordWaiting(of)}.{' '}
      {next === last
        ? say(`Отправка им начнётся ${last} (${zone}).`, `It goes to them on ${last} (${zone}).`)
        : say(
            `Первым из них она уйдёт ${next}, последним ${last} (${zone}).`,
            `It goes to the first of them on ${next}, and to the last on ${last} (${zone}).`,
          )}
    </p>
  );
}

/** What the cap, quiet hours and local time would do to a broadcast that is being written. */
export function Forecast({ of }: { of: Answer<'POST /audiences/count'> | undefined }): VNode | null {
  if (!of) return null;
  const count = `${of.overCapIsEstimate ? '≈' : ''}${number(of.overCap)}`;
  return (
    <>
      {of.overCap > 0 && (
        <p class="notice warn">
          {say(
            `Уже исчерпали лимит сообщений и будут пропущены: ${count}.`,
            `At the frequency cap, and so to be skipped: ${count}.`,
          )}
        </p>
      )}
      <WaitingNote of={of.waiting} />
    </>
  );
}
