import type { VNode } from 'preact';
import { copyToCompose } from '../compose/open-compose.js';
import { ChangeContent } from '../content/change-content.js';
import { ApiError, get, path, post } from '../lib/api.js';
import { plannedAt, showTime, useZone } from '../lib/time.js';
import type { Answer, Broadcast } from '../lib/types.js';
import { people, say } from '../lib/words.js';
import { Move } from '../queue/move.js';
import { ask } from '../ui/ask.js';
import { ActionButton, ConfirmButton } from '../ui/buttons.js';
import { leftCopies, Recall } from './amendments.js';
import { Verdicts } from './approval.js';

function OpenInCompose({ broadcast }: { broadcast: Broadcast }): VNode {
  const zone = useZone();
  return broadcast.status === 'draft' ? (
    <a class="button primary" href={path`#/compose/${broadcast.id}`}>
      {say('Изменить и отправить', 'Edit and send')}
    </a>
  ) : (
    <ActionButton label={say('Создать копию', 'Duplicate')} work={() => copyToCompose(broadcast, zone)} />
  );
}

/** Asks first if the broadcast's time passed while it was paused, since resuming then sends it at once. */
async function resume(route: string, zone: string): Promise<void> {
  const found = await get<Broadcast>(route);
  const [sendAt, { startedAt }] = [plannedAt(found, zone), found];
  if (sendAt && !startedAt && Date.parse(sendAt) <= Date.now()) {
    const at = showTime(sendAt, zone);
    await ask(
      say('Отправить сейчас?', 'Send it now?'),
      say(`Назначенное время, ${at}, уже прошло.`, `Its time, ${at}, has passed.`),
      { yes: say('Отправить сейчас', 'Send now') },
    );
  }
  await post(`${route}/resume`);
}

async function retry(route: string): Promise<void> {
  const { retried, stats } = await post<Answer<'POST /broadcasts/{id}/retry-failed'>>(`${route}/retry-failed`);
  // With no failures left, another press or another person has just retried them.
  if (retried > 0 || stats.failed === 0) return;
  throw new ApiError(
    say(
      'Повторять некому: все, кому не дошло, по-прежнему недоступны.',
      'There is nobody to retry: everyone who failed is still unreachable.',
    ),
  );
}

export function BroadcastActions({ broadcast }: { broadcast: Broadcast }): VNode {
  const { id, status, channel, stats, recall, startedAt, ledgerExpiredAt } = broadcast;
  const zone = useZone();
  const route = path`/broadcasts/${id}`;
  const act = (action: string) => (key: string) => post(`${route}/${action}`, undefined, key);
  const stopped = status === 'paused' || status === 'failed';
  // While a correction awaits approval, the status does not tell that the broadcast itself has ended.
  const isHeldBack = status === 'rejected' || (status === 'awaiting-approval' && !broadcast.approval?.correction);
  const waiting = stopped || status === 'scheduled' || isHeldBack;
  const amendable = channel === 'telegram' && stats.sent > 0 && !ledgerExpiredAt && (!recall || leftCopies(recall));
  return (
    <>
      <Verdicts broadcast={broadcast} />
      {(status === 'sending' || status === 'scheduled' || stopped) && (
        <ActionButton
          label={stopped ? say('Продолжить', 'Resume') : say('Пауза', 'Pause')}
          primary
          work={stopped ? () => resume(route, zone) : act('pause')}
        />
      )}
      <Move route={route} of={broadcast} offered={waiting && !startedAt} />
      <ChangeContent route={route} of={broadcast} editable={waiting} correctable={amendable} />
      {stats.failed > 0 && (status === 'done' || status === 'sending') && !recall && !ledgerExpiredAt && (
        <ActionButton label={say('Повторить неудачные', 'Retry failed')} work={() => retry(route)} />
      )}
      {amendable && <Recall route={route} again={recall !== null} />}
      <OpenInCompose broadcast={broadcast} />
      {(status === 'sending' || !broadcast.finishedAt) && (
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
