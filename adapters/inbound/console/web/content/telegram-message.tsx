import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path } from '../lib/api.js';
import { label } from '../lib/labels.js';
import type { Content, Media } from '../lib/types.js';
import { nest, type Piece } from './entities.js';

const show = (pieces: Piece[]): ComponentChildren =>
  pieces.map((piece) =>
    typeof piece === 'string' ? (
      piece
    ) : (
      <span class={`entity-${piece.entity.type}`} title={piece.entity.url}>
        {show(piece.inside)}
      </span>
    ),
  );

/** Only our own uploads are shown: the page loads nothing from other sites. */
function Attachment({ type, assetId, url }: Media): VNode {
  const [broken, setBroken] = useState(false);
  if (assetId && !broken && (type === 'photo' || type === 'animation'))
    return <img src={path`/assets/${assetId}`} alt={label(type)} onError={() => setBroken(true)} />;
  return (
    <div class="placeholder" title={url}>
      {label(type)}
    </div>
  );
}

export function TelegramMessage({
  content,
  unsubscribeLabel,
}: {
  content: Content;
  unsubscribeLabel?: string | null;
}): VNode {
  const { text, entities, media = [], buttons = [] } = content;
  const rows = unsubscribeLabel ? [...buttons, [{ text: unsubscribeLabel, url: '' }]] : buttons;
  return (
    <div class="chat">
      <div class="telegram">
        <div class="bubble">
          {media.length > 0 && (
            <div class="album">
              {media.map((item, place) => (
                <Attachment key={`${place}${item.assetId ?? ''}`} {...item} />
              ))}
            </div>
          )}
          {text && <p>{show(nest(text, entities))}</p>}
        </div>
        {rows.map((row, place) => (
          <div key={place} class="keys">
            {row.map((button, at) => (
              <span key={at} title={button.url}>
                {button.text}
              </span>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
