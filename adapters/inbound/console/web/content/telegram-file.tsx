import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { label } from '../lib/labels.js';
import type { Media } from '../lib/types.js';
import { say } from '../lib/words.js';

/** Sound and video are fetched only when they are played, since each fetch goes to Telegram. */
export function TelegramFile({ media: { type, fileName }, src }: { media: Media; src: string }): VNode {
  const [broken, setBroken] = useState(false);
  const wiring = { src, onError: () => setBroken(true) };
  const player = { ...wiring, controls: true, preload: 'none', 'aria-label': label(type) } as const;
  if (broken || type === 'document') {
    return (
      <p>
        📎{' '}
        <a href={src} download={fileName ?? type}>
          {fileName ?? label(type)}
        </a>
        {broken && <small class="muted block">{say('Показать не удалось.', 'It could not be shown.')}</small>}
      </p>
    );
  }
  if (type === 'photo' || type === 'sticker') return <img {...wiring} class={type} alt={label(type)} loading="lazy" />;
  return type === 'voice' || type === 'audio' ? <audio {...player} /> : <video {...player} />;
}
