import type { VNode } from 'preact';
import { ByLocalTime, localTimeHint } from '../compose/timing.js';
import { patch } from '../lib/api.js';
import { hasPassed, sendAtOf, toWallTime, useZone } from '../lib/time.js';
import type { Broadcast, PostOrSeries, Repeat } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { EditDialog } from '../ui/edit.js';
import { TimeField } from '../ui/fields.js';
import { RepeatFields } from './repeat.js';

interface Props<Found> {
  route: string;
  of: Found;
  offered: boolean;
}

const move = say('Перенести', 'Move');

/** Gives a broadcast or a post another time. */
export function Move({ route, of, offered }: Props<Broadcast | PostOrSeries>): VNode {
  const zone = useZone();
  const stopped = of.status === 'paused' || of.status === 'failed';
  return (
    <Opener label={move} offered={offered}>
      {(close) => (
        <EditDialog
          {...{ route, name: 'time', found: of, verb: move, onClose: close }}
          title={say('Перенести на другое время', 'Move to another time')}
          formOf={(found) => {
            const local = 'sendAtLocal' in found ? found.sendAtLocal : null;
            return { wall: local ?? toWallTime(found.sendAt ?? found.createdAt, zone), byLocalTime: local !== null };
          }}
          save={({ form: { wall, byLocalTime }, current }) =>
            patch(route, byLocalTime ? { sendAtLocal: wall } : { sendAt: sendAtOf(wall, zone) }, current)
          }
        >
          {({ wall, byLocalTime }, change) => (
            <>
              <TimeField
                label={say('Дата и время', 'Date and time')}
                hint={byLocalTime ? localTimeHint(zone) : undefined}
                value={wall}
                onChange={(typed) => change({ wall: typed })}
              />
              {'sendAtLocal' in of && (
                <ByLocalTime value={byLocalTime} onChange={(on) => change({ byLocalTime: on })} />
              )}
              {stopped && (
                <p class="muted">
                  {say(
                    'Отправка остановлена, и перенос её не возобновит.',
                    'It is stopped, and moving it does not start it again.',
                  )}
                </p>
              )}
              {!stopped && !byLocalTime && hasPassed(wall, zone) && (
                <p class="notice warn">
                  {say('Это время уже прошло: отправка начнётся сразу.', 'That time has passed, so it goes at once.')}
                </p>
              )}
            </>
          )}
        </EditDialog>
      )}
    </Opener>
  );
}

export const MoveSeries = ({ route, of, offered }: Props<PostOrSeries>): VNode => (
  <Opener label={move} offered={offered}>
    {(close) => (
      <EditDialog
        {...{ route, name: 'repeat', found: of, verb: move, onClose: close }}
        title={say('Изменить расписание', 'Change the schedule')}
        formOf={({ repeat }): { repeat: Repeat } => ({ repeat: repeat ?? {} })}
        save={({ form, current }) => patch(route, form, current)}
      >
        {({ repeat }, change) => (
          <RepeatFields value={repeat} seriesId={of.id} onChange={(changed) => change({ repeat: changed })} />
        )}
      </EditDialog>
    )}
  </Opener>
);
