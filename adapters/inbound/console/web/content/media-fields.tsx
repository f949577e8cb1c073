import type { VNode } from 'preact';
import { label } from '../lib/labels.js';
import type { Change } from '../lib/storage.js';
import type { Media } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Check, Chip } from '../ui/fields.js';
import { isVisual, type TelegramForm } from './forms.js';

/** By a file's extension, what it can go as besides a document. */
const kinds: [RegExp, Media['type'][]][] = [
  [/\.(jpe?g|png)$/i, ['photo']],
  [/\.webp$/i, ['photo', 'sticker']],
  [/\.gif$/i, ['animation']],
  [/\.mp4$/i, ['video', 'animation', 'video_note']],
  [/\.(mp3|m4a)$/i, ['audio', 'voice']],
  [/\.(og[ga]|opus)$/i, ['voice']],
  [/\.(webm|tgs)$/i, ['sticker']],
];

function kindsOf({ type, fileName = '' }: Media): Media['type'][] {
  const others = kinds.find(([extension]) => extension.test(fileName))?.[1];
  return others ? [...new Set([...others, 'document' as const, type])] : [type];
}

function Item({ item, title, replace }: { item: Media; title: string; replace: (...by: Media[]) => void }): VNode {
  const { spoiler = false, ...plain } = item;
  const offered = kindsOf(item);
  return (
    <div class="row attached">
      <Chip title={title} onRemove={() => replace()} />
      {offered.length > 1 && (
        <select
          aria-label={say(`Как отправить ${title}`, `Send ${title} as`)}
          value={item.type}
          onChange={(event) => replace({ ...plain, type: event.currentTarget.value as Media['type'] })}
        >
          {offered.map((type) => (
            <option key={type} value={type}>
              {label(type)}
            </option>
          ))}
        </select>
      )}
      {isVisual(item) && (
        <Check
          label={say('Скрыть под спойлер', 'Blur until tapped')}
          value={spoiler}
          onChange={(on) => replace(on ? { ...plain, spoiler: on } : plain)}
        />
      )}
      {item.type === 'video_note' && (
        <small class="muted">
          {say('Кружком выйдет квадратное видео до минуты.', 'A square video of up to a minute shows as a circle.')}
        </small>
      )}
    </div>
  );
}

export const MediaFields = ({
  form: { media, captionAbove = false },
  change,
}: {
  form: TelegramForm;
  change: Change<TelegramForm>;
}): VNode => (
  <>
    {media.map((item, place) => (
      <Item
        key={place}
        item={item}
        title={item.fileName ?? `${label(item.type)} ${place + 1}`}
        replace={(...by) => change({ media: media.toSpliced(place, 1, ...by) })}
      />
    ))}
    {media.some(isVisual) && (
      <Check
        label={say('Подпись сверху', 'Caption above')}
        value={captionAbove}
        onChange={(on) => change({ captionAbove: on })}
      />
    )}
  </>
);
