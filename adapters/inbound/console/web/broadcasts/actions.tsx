import type { VNode } from 'preact';
import { holdsOtherWork, openInCompose } from '../compose/draft.js';
import { ChangeContent } from '../content/change-content.js';
import { path, post } from '../lib/api.js';
import { useZone } from '../lib/time.js';
import type { Broadcast } from '../lib/types.js';
import { people, say } from '../lib/words.js';
import { Move } from '../queue/move.js';
import { ActionButton, ConfirmButton } from '../ui/buttons.js';
import { Recall } from './amendments.js';

function OpenInCompose({ broadcast }: { broadcast: Broadcast }): VNode {
  const zone = useZone();
  const isDraft = broadcast.status === 'draft';
  const label = isDraft ? say('Изменить и отправить', 'Edit and send') : say('Создать копию', 'Duplicate');
  const work = (): Promise<void> => Promise.resolve().then(() => openInCompose(broadcast, zone));
  return holdsOtherWork(broadcast.id) ? (
    <ConfirmButton
      label={label}
      title={say('Заменить неотправленный текст в редакторе?', 'Replace the unsent text in Compose?')}
      work={work}
    />
  ) : (
    <ActionButton label={label} primary={isDraft} work={work} />
  );
}

export function BroadcastActions({ broadcast }: { broadcast: Broadcast }): VNode {
  const { id, status, channel, content, stats, recall, sendAt } = broadcast;
  const route = path`/broadcasts/${id}`;
  const act = (action: string) => (key: string) => post(`${route}/${action}`, undefined, key);
  const stopped = status === 'paused' || status === 'failed';
  const amendable = channel === 'telegram' && stats.sent > 0;
  return (
    <>
      {(status === 'sending' || status === 'scheduled' || stopped) && (
        <ActionButton
          label={stopped ? say('Продолжить', 'Resume') : say('Пауза', 'Pause')}
          primary
          work={act(stopped ? 'resume' : 'pause')}
        />
      )}
      {status === 'scheduled' && sendAt && <Move route={route} at={sendAt} />}
      {(stopped || status === 'scheduled') && <ChangeContent route={route} channel={channel} content={content} />}
      {stats.failed > 0 && (status === 'done' || status === 'sending') && !recall && (
        <ActionButton label={say('Повторить неудачные', 'Retry failed')} work={act('retry-failed')} />
      )}
      {amendable && !recall && <ChangeContent route={route} channel={channel} content={content} correcting />}
      {amendable && (!recall || recall.status === 'failed') && <Recall route={route} />}
      <OpenInCompose broadcast={broadcast} />
      {status !== 'done' && status !== 'cancelled' && (
        <ConfirmButton
          label={say('Отменить', 'Cancel')}
          verb={say('Отменить рассылку', 'Cancel the broadcast')}
          title={say('Отменить рассылку?', 'Cancel this broadcast?')}
          danger
          work={act('cancel')}
        >
          {stats.pending > 0 && (
            <p>
              {say('Останутся без сообщения', 'Left without the message')}: {people(stats.pending)}.
            </p>
          )}
          <p>
            {say(
              'Продолжить её будет нельзя. Отправленное останется у получателей.',
              'It cannot be resumed. What was sent stays with its recipients.',
            )}
          </p>
        </ConfirmButton>
      )}
    </>
  );
}
