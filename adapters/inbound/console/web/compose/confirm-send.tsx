import type { VNode } from 'preact';
import { Forecast, showLocalTime } from '../broadcasts/waits.js';
import { mannerFact } from '../content/manner-fields.js';
import { label, titleOf } from '../lib/labels.js';
import { showTime, useZone } from '../lib/time.js';
import { counted, number, people, say } from '../lib/words.js';
import { Dialog } from '../ui/dialog.js';
import { Facts } from '../ui/layout.js';
import { AudienceName } from '../ui/names.js';
import { senderLabel } from '../ui/senders.js';
import { Loaded } from '../ui/states.js';
import { Warnings } from '../ui/warnings.js';
import { useCount } from './audience.js';
import { type Draft, isPaid, mannerOf, timesOf } from './draft.js';
import type { Shown } from './preview.js';

const messagesPerStar = 10;

const costOf = (recipients: number, { telegram }: Draft): string =>
  counted(
    (recipients * Math.max(1, telegram.media.length)) / messagesPerStar,
    ['звезда', 'звезды', 'звёзд'],
    ['Star', 'Stars'],
  );

export function ConfirmSend({
  draft,
  shown,
  send,
  onClose,
}: {
  draft: Draft;
  shown: Shown;
  send: () => Promise<void>;
  onClose: () => void;
}): VNode {
  const zone = useZone();
  const count = useCount(draft);
  const { sendAt, sendAtLocal } = timesOf(draft, zone);
  const at = sendAt ? Date.parse(sendAt) : 0;
  const { waiting, reachable: all = 0 } = count.data ?? {};
  const dueNow = sendAtLocal ? all - (waiting?.count ?? 0) : 0;
  const later = sendAtLocal ? dueNow === 0 : at > Date.now();
  const plainTime = later ? `${showTime(at, zone)} (${zone})` : say('Сейчас', 'Now');

  return (
    <Dialog
      title={
        later
          ? say('Запланировать рассылку?', 'Schedule this broadcast?')
          : say('Отправить рассылку?', 'Send this broadcast?')
      }
      verb={later ? say('Запланировать', 'Schedule') : say('Отправить сейчас', 'Send now')}
      work={send}
      onClose={onClose}
      disabled={!count.data || (!later && count.data.reachable === 0)}
    >
      <Loaded from={count}>
        {({ reachable, warnings = [] }) => (
          <>
            <Facts
              facts={[
                [say('Получатели', 'Recipients'), <strong>{people(reachable)}</strong>],
                [
                  say('Стоимость', 'Cost'),
                  isPaid(draft) && (
                    <strong>
                      {say('до', 'up to')} {costOf(reachable, draft)}
                    </strong>
                  ),
                ],
                [
                  say('Сообщение', 'Message'),
                  titleOf('mail' in shown ? { subject: shown.mail.subject } : shown.telegram.content),
                ],
                [say('Аудитория', 'Audience'), <AudienceName of={draft.audience} />],
                [say('Канал', 'Channel'), `${senderLabel(draft.channel, draft.sender)} · ${label(draft.category)}`],
                [say('Когда', 'When'), sendAtLocal ? showLocalTime(sendAtLocal) : plainTime],
                mannerFact(mannerOf(draft)),
              ]}
            />
            <Warnings of={[...warnings, ...(shown.warnings ?? [])]} />
            <Forecast of={count.data} />
            {dueNow > 0 && (
              <p class="notice warn">
                {say(
                  `Это время уже прошло у ${number(dueNow)} из ${number(all)}: они получат рассылку сразу.`,
                  `That time has passed for ${number(dueNow)} of the ${number(all)}, who get it at once.`,
                )}
              </p>
            )}
            {later && (
              <p class="muted">
                {say(
                  'Получатели определятся в момент отправки, так что их число может измениться.',
                  'Recipients are chosen when it starts, so their number may change.',
                )}
              </p>
            )}
            {!later && at > 0 && (
              <p class="notice warn">
                {say(
                  'Выбранное время уже прошло: рассылка уйдёт сразу.',
                  'The chosen time has passed, so it goes at once.',
                )}
              </p>
            )}
            {reachable === 0 && (
              <p class="notice warn">
                {say('В этой аудитории некому отправить.', 'Nobody in this audience can be reached.')}
              </p>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
