import type { VNode } from 'preact';
import { wordCode, wordReason } from '../lib/reasons.js';
import { showWait } from '../lib/time.js';
import type { Channel, ChannelHealth, Overview } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { perSecond, say } from '../lib/words.js';
import { Status, Time } from '../ui/marks.js';
import { defaultSender, senderLabel } from '../ui/senders.js';

const settingsOf = { telegram: 'TELEGRAM_BOT_TOKEN', email: say('SMTP_URL и MAIL_FROM', 'SMTP_URL and MAIL_FROM') };

function Health(health: ChannelHealth): VNode {
  const { channel, state, waitUntil, rate } = health;
  if (waitUntil)
    return (
      <>
        {say('Провайдер просит подождать до', 'The provider asks to wait until')} <Time at={waitUntil} /> (
        {showWait(waitUntil)})
      </>
    );
  if (state === 'off')
    return <>{say(`Чтобы включить, задайте ${settingsOf[channel]}`, `Set ${settingsOf[channel]} to turn it on`)}</>;
  if (state === 'undriven') return <>{wordCode('no-sender')}</>;
  if (state === 'ready' && health.stall) return <></>;
  return <>{wordReason(health) || (rate ? `${say('До', 'Up to')} ${perSecond(rate)}` : '')}</>;
}

/** A stall's reason repeats the channel's own trouble, if it has any, so it is given only when there is none. */
function Stall({ stall, state }: ChannelHealth): VNode | null {
  if (!stall) return null;
  const minutes = Math.floor(stall.seconds / 60);
  return (
    <>
      <strong>{say(`Очередь стоит уже ${minutes} мин.`, `The queue has not moved for ${minutes} min.`)}</strong>{' '}
      {state === 'ready' && wordReason(stall)}
    </>
  );
}

const isWell = ({ state, stall }: ChannelHealth): boolean => state === 'ready' && !stall;

export const ChannelRow = (health: ChannelHealth): VNode => (
  <li>
    <div class="row spread">
      <strong>{senderLabel(health.channel, health.sender)}</strong>
      <Status of={health.state === 'ready' && health.stall ? 'stalled' : health.state} />
    </div>
    <p class={isWell(health) ? 'muted' : undefined}>
      <Stall {...health} />
      <Health {...health} />
    </p>
  </li>
);

/** Says why nothing moves, and shows nothing while the channel works. */
export function ChannelTrouble({
  channel,
  sender = defaultSender,
}: {
  channel: Channel;
  sender?: string;
}): VNode | null {
  const health = useGet<Overview>('/overview', { everyMs: 3000 }).data?.channels.find(
    (each) => each.channel === channel && each.sender === sender,
  );
  if (!health || isWell(health)) return null;
  return (
    <p class="notice warn">
      {health.stall ? (
        <Stall {...health} />
      ) : (
        <strong>
          {say('Сейчас через этот канал ничего не уходит. ', 'Nothing goes out on this channel right now. ')}
        </strong>
      )}
      <Health {...health} />
    </p>
  );
}
