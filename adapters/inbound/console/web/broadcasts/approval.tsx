import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { TelegramMessage } from '../content/telegram-message.js';
import { apiUrl, path, post, request } from '../lib/api.js';
import { may } from '../lib/rights.js';
import { showTime, useZone } from '../lib/time.js';
import type { Answer, Broadcast, Content } from '../lib/types.js';
import { useLoad } from '../lib/use-load.js';
import { people, say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { LinesField } from '../ui/fields.js';
import { Card, Facts } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { usePersonName } from '../ui/names.js';

interface Props {
  broadcast: Broadcast;
}

const proposed = ({ approval, content }: Broadcast): Content => approval?.correction ?? content;

/** A file that a leader gave the bot is fetched from Telegram. */
export const fileUrlIn =
  ({ id }: Broadcast) =>
  (fileId: string): string =>
    apiUrl(path`/broadcasts/${id}/files/${fileId}`);

const Copy = ({ broadcast }: Props): VNode => (
  <TelegramMessage
    content={proposed(broadcast)}
    unsubscribeLabel={(proposed(broadcast).media?.length ?? 0) > 1 ? null : say('🔕 Отписаться', '🔕 Unsubscribe')}
    fileUrl={fileUrlIn(broadcast)}
  />
);

/** Readers see a link's words, and an administrator must see where it leads. */
function linksIn({ entities = [], buttons = [] }: Content): string[] {
  const urls = [...entities, ...buttons.flat()].flatMap((each) => ('url' in each && each.url ? [each.url] : []));
  return [...new Set(urls)];
}

function Terms({ broadcast }: Props): VNode {
  const { version, authorId, approval, channel, sender, audience, category, stats, sendAt, finishedAt } = broadcast;
  const zone = useZone();
  const { data: counted } = useLoad(finishedAt ? null : `${version} ${approval?.requestedAt ?? ''}`, () =>
    post<Answer<'POST /audiences/count'>>('/audiences/count', { channel, sender, audience, category }),
  );
  const unsent =
    counted && (broadcast.startedAt ? stats.pending + Math.max(0, counted.reachable - stats.total) : counted.reachable);
  const links = linksIn(proposed(broadcast));
  const ahead = sendAt !== null && Date.parse(sendAt) > Date.now();
  const atOnce = say('Сразу после одобрения', 'As soon as it is approved');
  const passed =
    sendAt && !broadcast.startedAt
      ? say(`: её время, ${showTime(sendAt, zone)}, прошло`, `: its time, ${showTime(sendAt, zone)}, has passed`)
      : '';
  return (
    <Facts
      facts={[
        [say('Лидер', 'Leader'), usePersonName(authorId)],
        [say('Получат', 'It goes to'), unsent !== undefined && people(unsent)],
        [say('Изменится у', 'It changes for'), approval?.correction && people(stats.sent)],
        [say('Когда', 'When'), ahead ? <Time at={sendAt} /> : atOnce + passed],
        [say('Ссылки', 'Links'), links.length > 0 && <span class="lines">{links.join('\n')}</span>],
        [say('Ждёт с', 'Waiting since'), <Time at={approval?.requestedAt} />],
      ]}
    />
  );
}

/** It keeps the version that it opened on, so nothing that changes behind it can be approved unseen. */
function Verdict({ broadcast, action, onClose }: Props & { action: 'approve' | 'reject'; onClose: () => void }): VNode {
  const [shown] = useState(broadcast);
  const [reason, setReason] = useState('');
  const decide = (body?: object): Promise<unknown> =>
    request('POST', path`/broadcasts/${shown.id}/${action}`, body, { version: shown.version });
  return action === 'approve' ? (
    <Dialog
      title={say('Одобрить?', 'Approve it?')}
      verb={say('Одобрить', 'Approve')}
      work={() => decide()}
      onClose={onClose}
    >
      <Copy broadcast={shown} />
      <Terms broadcast={shown} />
    </Dialog>
  ) : (
    <Dialog
      title={say('Отклонить?', 'Reject it?')}
      verb={say('Отклонить', 'Reject')}
      danger
      disabled={reason.trim() === ''}
      work={() => decide({ reason })}
      onClose={onClose}
    >
      <LinesField
        label={say('Причина', 'Reason')}
        hint={say('Бот передаст её лидеру.', 'The bot passes it on to the leader.')}
        names={/^reason/}
        value={reason}
        onChange={setReason}
      />
    </Dialog>
  );
}

/** Render it always: a dialog stays open when another administrator decides first, and then says so. */
export function Verdicts({ broadcast }: Props): VNode {
  const offered = broadcast.status === 'awaiting-approval' && may('approve a broadcast');
  return (
    <>
      <Opener label={say('Одобрить', 'Approve')} offered={offered} primary>
        {(close) => <Verdict broadcast={broadcast} action="approve" onClose={close} />}
      </Opener>
      <Opener label={say('Отклонить', 'Reject')} offered={offered}>
        {(close) => <Verdict broadcast={broadcast} action="reject" onClose={close} />}
      </Opener>
    </>
  );
}

export function Approval({ broadcast }: Props): VNode | null {
  const { approval } = broadcast;
  if (approval?.state === 'rejected' && broadcast.status !== 'rejected' && approval.correction) {
    return (
      <p class="notice warn">
        {say('Исправление отклонено', 'A correction was rejected')}: {approval.rejectedBecause}
      </p>
    );
  }
  if (approval?.state !== 'awaiting') return null;
  return (
    <Card
      title={
        approval.correction
          ? say('Исправление ждёт решения администратора', 'This correction awaits an administrator')
          : say('Ждёт решения администратора', 'This awaits an administrator')
      }
    >
      <div class="columns">
        <Copy broadcast={broadcast} />
        <Terms broadcast={broadcast} />
      </div>
    </Card>
  );
}
