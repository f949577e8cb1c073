import type { VNode } from 'preact';
import { copyToCompose } from '../compose/open-compose.js';
import { useZone } from '../lib/time.js';
import type { Audience, Broadcast } from '../lib/types.js';
import { say } from '../lib/words.js';
import { ActionButton } from '../ui/buttons.js';
import { Card } from '../ui/layout.js';

/** Keeps the broadcast's lists or structure, so that someone who has left them since is not written to. */
const whoDidNotClick = ({ id, audience }: Broadcast): Audience => ({
  ...audience,
  segment: { engagement: { broadcastId: id, received: true, clicked: false } },
});

function whoWereNotReached({ id, audience }: Broadcast): Audience {
  // A segment has room for one broadcast, so one that names another already goes inside.
  const before = audience.segment?.engagement ? { anyOf: [audience.segment] } : audience.segment;
  return { ...audience, segment: { ...before, engagement: { broadcastId: id, received: false } } };
}

/** Only for a broadcast that has ended, since those who are still waiting would get both. */
export function FollowUp({ broadcast }: { broadcast: Broadcast }): VNode | null {
  const zone = useZone();
  if ((broadcast.status !== 'done' && broadcast.status !== 'cancelled') || broadcast.ledgerExpiredAt) return null;
  const writeTo = (audience: Audience) => () => copyToCompose({ ...broadcast, audience }, zone);
  return (
    <Card title={say('Написать ещё раз', 'Follow up')}>
      <div class="row">
        {broadcast.tracking.clicks && (
          <ActionButton
            label={say('Написать тем, кто не перешёл', 'Write to those who did not click')}
            work={writeTo(whoDidNotClick(broadcast))}
          />
        )}
        <ActionButton
          label={say('Написать тем, кому не дошло', 'Write to those who were not reached')}
          work={writeTo(whoWereNotReached(broadcast))}
        />
      </div>
      <small class="muted">
        {say(
          'Откроется копия этого сообщения. До тех, кому не дошло, часто можно достучаться по другому каналу.',
          'A copy of this message opens. Those who were not reached can often be reached on the other channel.',
        )}
      </small>
    </Card>
  );
}
