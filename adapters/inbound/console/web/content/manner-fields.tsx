import type { VNode } from 'preact';
import type { Change } from '../lib/storage.js';
import { say } from '../lib/words.js';
import { Check } from '../ui/fields.js';

export interface Manner {
  silent: boolean;
  linkPreview: boolean;
}

export const usualManner: Manner = { silent: false, linkPreview: true };

export const MannerFields = ({ of, change }: { of: Manner; change: Change<Manner> }): VNode => (
  <>
    <Check label={say('Без звука', 'Without sound')} value={of.silent} onChange={(silent) => change({ silent })} />
    <Check
      label={say('Показывать превью ссылок', 'Show link previews')}
      value={of.linkPreview}
      onChange={(linkPreview) => change({ linkPreview })}
    />
  </>
);

/** For `Facts`. It has no value when all is as usual. */
export const mannerFact = ({ silent, linkPreview }: Manner): [string, string] => [
  say('Как приходит', 'Arrives'),
  [silent && say('без звука', 'without sound'), !linkPreview && say('без превью ссылок', 'without link previews')]
    .filter(Boolean)
    .join(', '),
];
