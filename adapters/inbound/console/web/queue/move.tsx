import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { request } from '../lib/api.js';
import { hasPassed, sendAtOf, toWallTime, useZone } from '../lib/time.js';
import { say } from '../lib/words.js';
import { ConfirmButton } from '../ui/buttons.js';
import { TimeField } from '../ui/fields.js';

/** Gives a scheduled broadcast or post another time. */
export function Move({ route, at }: { route: string; at: string }): VNode {
  const zone = useZone();
  const [typed, setTyped] = useState<string>();
  const wall = typed ?? toWallTime(at, zone);
  return (
    <ConfirmButton
      label={say('Перенести', 'Move')}
      title={say('Перенести на другое время', 'Move to another time')}
      work={() => request('PATCH', route, { sendAt: sendAtOf(wall, zone) })}
    >
      <TimeField label={say('Дата и время', 'Date and time')} value={wall} onChange={setTyped} />
      {hasPassed(wall, zone) && (
        <p class="notice warn">
          {say('Это время уже прошло: отправка начнётся сразу.', 'That time has passed, so it goes at once.')}
        </p>
      )}
    </ConfirmButton>
  );
}
