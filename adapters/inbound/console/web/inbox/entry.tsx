import type { VNode } from 'preact';
import { TelegramFile } from '../content/telegram-file.js';
import { FormattedText } from '../content/telegram-message.js';
import { apiUrl, path } from '../lib/api.js';
import { label } from '../lib/labels.js';
import { duplicateNote, wordReason } from '../lib/reasons.js';
import type { Item, Media } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Status, Time } from '../ui/marks.js';
import { TitleOf, usePersonName } from '../ui/names.js';

type Entry = Item<'GET /conversations/{subscriberId}'>;

interface Props {
  subscriberId: string;
  entry: Entry;
  /** A run of replies to one broadcast names it once. */
  namesBroadcast: boolean;
}

export function EntryBubble({ subscriberId, entry, namesBroadcast }: Props): VNode {
  const { id, direction, content, broadcastId, at, by, status, possibleDuplicate } = entry;
  const leaderName = usePersonName(by?.kind === 'subscriber' ? by.id : undefined);
  const media: Media[] = content.media ?? [];
  const sourceOf = (place: number): string => apiUrl(path`/conversations/${subscriberId}/files/${id}/${String(place)}`);
  const notes = [
    leaderName && `${label('leader')}: ${leaderName}`,
    status !== 'sent' && wordReason(entry),
    possibleDuplicate && duplicateNote,
  ].filter(Boolean);
  return (
    <article class={direction}>
      {broadcastId && namesBroadcast && (
        <small class="muted">
          {say('В ответ на', 'In reply to')}{' '}
          <a href={path`#/broadcasts/${broadcastId}`}>
            <TitleOf route={path`/broadcasts/${broadcastId}`} />
          </a>
        </small>
      )}
      <div class="bubble">
        {media.map((item, place) =>
          item.url ? <p key={place}>📎 {item.url}</p> : <TelegramFile key={place} media={item} src={sourceOf(place)} />,
        )}
        {content.text && (
          <p>
            <FormattedText {...content} />
          </p>
        )}
        {!content.text && media.length === 0 && (
          <p class="muted">
            {say('Сообщение такого вида здесь не показать.', 'This kind of message cannot be shown here.')}
          </p>
        )}
      </div>
      <small class="row muted">
        <Time at={at} />
        {status && <Status of={status} />}
        {notes.join(' · ')}
      </small>
    </article>
  );
}
