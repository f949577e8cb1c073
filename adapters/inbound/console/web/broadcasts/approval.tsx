import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { placeholdersIn } from '../../../wording/placeholders.js';
import { TelegramMessage } from '../content/telegram-message.js';
import { apiUrl, asApiError, get, path, post, request } from '../lib/api.js';
import { may } from '../lib/rights.js';
import { showTime, useZone } from '../lib/time.js';
import type { Answer, Broadcast, Content } from '../lib/types.js';
import { useLoad } from '../lib/use-load.js';
import { people, say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { TextArea } from '../ui/fields.js';
import { Card, Facts } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { usePersonName } from '../ui/names.js';
import { showLocalTime } from './waits.js';

interface Props {
  broadcast: Broadcast;
}

const proposed = ({ approval, content }: Broadcast): Content => approval?.correction ?? content;

/** A file that a leader gave the bot is fetched from Telegram. */
export const fileUrlIn =
  ({ id }: Broadcast) =>
  (fileId: string): string =>
    apiUrl(path`/broadcasts/${id}/files/${fileId}`);

/** Filled in as for the leader. Until that has come, and for a viewer, it is shown as written. */
function Copy({ broadcast }: Props): VNode {
  const content = proposed(broadcast);
  const fills = placeholdersIn(content).length > 0 && may('preview content');
  const { data, stale } = useLoad(fills ? JSON.stringify(content) : null, () =>
    post<Answer<'POST /previews'>>('/previews', { content, subscriberId: broadcast.authorId }),
  );
  return (
    <TelegramMessage
      content={data && !stale ? data.content : content}
      unsubscribeLabel={(content.media?.length ?? 0) > 1 ? null : say('🔕 Отписаться', '🔕 Unsubscribe')}
      fileUrl={fileUrlIn(broadcast)}
    />
  );
}

/** Readers see a link's words, and an administrator must see where it leads. */
function linksIn({ entities = [], buttons = [] }: Content): string[] {
  const urls = [...entities, ...buttons.flat()].flatMap((each) => ('url' in each && each.url ? [each.url] : []));
  return [...new Set(urls)];
}

function When({ broadcast: { sendAt, sendAtLocal, startedAt } }: Props): VNode {
  const zone = useZone();
  if (sendAtLocal) {
    return <>{showLocalTime(sendAtLocal) + say('; где оно прошло, сразу', '; at once where that has passed')}</>;
  }
  if (sendAt !== null && Date.parse(sendAt) > Date.now()) return <Time at={sendAt} />;
  const passed = sendAt && !startedAt && showTime(sendAt, zone);
  return (
    <>
      {say('Сразу после одобрения', 'As soon as it is approved')}
      {passed && say(`: её время, ${passed}, прошло`, `: its time, ${passed}, has passed`)}
    </>
  );
}

function Terms({ broadcast }: Props): VNode {
  const { version, authorId, approval, channel, sender, audience, category, stats, finishedAt } = broadcast;
  const { data: counted } = useLoad(finishedAt ? null : `${version} ${approval?.requestedAt ?? ''}`, () =>
    post<Answer<'POST /audiences/count'>>('/audiences/count', { channel, sender, audience, category }),
  );
  const unsent =
    counted && (broadcast.startedAt ? stats.pending + Math.max(0, counted.reachable - stats.total) : counted.reachable);
  const links = linksIn(proposed(broadcast));
  const placeholders = placeholdersIn(proposed(broadcast));
  return (
    <Facts
      facts={[
        [say('Лидер', 'Leader'), usePersonName(authorId)],
        [say('Получат', 'It goes to'), unsent !== undefined && people(unsent)],
        [say('Изменится у', 'It changes for'), approval?.correction && people(stats.sent)],
        [say('Когда', 'When'), <When broadcast={broadcast} />],
        [say('Подстановки', 'Placeholders'), placeholders.length > 0 && placeholders.join(', ')],
        [say('Ссылки', 'Links'), links.length > 0 && <span class="lines">{links.join('\n')}</span>],
        [say('Ждёт с', 'Waiting since'), <Time at={approval?.requestedAt} />],
      ]}
    />
  );
}

/** It keeps the version that it opened on, so nothing is approved unseen. A newer one is shown with the refusal. */
function Verdict({ broadcast, action, onClose }: Props & { action: 'approve' | 'reject'; onClose: () => void }): VNode {
  const [shown, setShown] = useState(broadcast);
  const [reason, setReason] = useState('');
  async function decide(body?: object): Promise<void> {
    const route = path`/broadcasts/${shown.id}`;
    try {
      await request('POST', `${route}/${action}`, body, { version: shown.version });
    } catch (error) {
      if (asApiError(error).status === 412) setShown(await get<Broadcast>(route));
      throw error;
    }
  }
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
      <Copy broadcast={shown} />
      <TextArea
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
