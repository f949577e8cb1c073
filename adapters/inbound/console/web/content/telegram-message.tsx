import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path } from '../lib/api.js';
import { label } from '../lib/labels.js';
import type { Button, Content, Media, Poll } from '../lib/types.js';
import { say } from '../lib/words.js';
import { nest, type Piece } from './entities.js';
import { TelegramFile } from './telegram-file.js';

/** What Telegram makes a link of by itself. */
const selfLinking = /(https?:\/\/\S*[^\s.,:;!?)]|(?<!\S)[@#]\p{L}[\p{L}\d_]*)/u;

const withLinks = (text: string): ComponentChildren =>
  text.split(selfLinking).map((part, place) => (place % 2 === 1 ? <span class="entity-url">{part}</span> : part));

const show = (pieces: Piece[]): ComponentChildren =>
  pieces.map((piece) =>
    typeof piece === 'string' ? (
      withLinks(piece)
    ) : (
      <span class={`entity-${piece.entity.type}`} title={piece.entity.url}>
        {show(piece.inside)}
      </span>
    ),
  );

export const FormattedText = ({ text = '', entities }: Content): VNode => <>{show(nest(text, entities))}</>;

/** Only our own uploads are shown: the page loads nothing from other sites. */
function Attachment({ type, assetId, url, fileName, spoiler }: Media): VNode {
  const [broken, setBroken] = useState(false);
  if (assetId && !broken && ['photo', 'animation', 'sticker'].includes(type))
    return (
      <img
        src={path`/assets/${assetId}`}
        alt={label(type)}
        class={spoiler ? 'entity-spoiler' : undefined}
        onError={() => setBroken(true)}
      />
    );
  return (
    <div class="placeholder" title={url}>
      {label(type)}
      {fileName && `: ${fileName}`}
    </div>
  );
}

const effectOf = ({ url, set = {} }: Button): string =>
  url ??
  Object.entries(set)
    .map(([name, value]) => `${name} = ${String(value)}`)
    .join(', ');

const PollCopy = ({ question, options, multiple }: Poll): VNode => (
  <p>
    <strong>{question}</strong>
    <small class="muted block">{say('Анонимный опрос', 'Anonymous poll')}</small>
    {options.map((option, place) => (
      <span key={place} class="block">
        {multiple ? '☐' : '◯'} {option}
      </span>
    ))}
  </p>
);

export function TelegramMessage({
  content,
  unsubscribeLabel,
  fileUrl,
}: {
  content: Content;
  unsubscribeLabel?: string | null;
  /** Where a file that Telegram holds can be fetched. */
  fileUrl?: (fileId: string) => string;
}): VNode {
  const { text, media = [], captionAbove, poll, buttons = [] } = content;
  const words = text && (
    <p>
      <FormattedText {...content} />
    </p>
  );
  const rows = unsubscribeLabel ? [...buttons, [{ text: unsubscribeLabel, url: '' }]] : buttons;
  return (
    <div class="chat">
      <div class="telegram">
        <div class="bubble">
          {captionAbove && words}
          {media.length > 0 && (
            <div class="album">
              {media.map((item, place) =>
                item.fileId && fileUrl ? (
                  <TelegramFile key={item.fileId} media={item} src={fileUrl(item.fileId)} />
                ) : (
                  <Attachment key={`${place}${item.assetId ?? ''}`} {...item} />
                ),
              )}
            </div>
          )}
          {!captionAbove && words}
          {poll && <PollCopy {...poll} />}
        </div>
        {rows.map((row, place) => (
          <div key={place} class="keys">
            {row.map((button, at) => (
              <span key={at} title={effectOf(button)}>
                {button.text}
              </span>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
