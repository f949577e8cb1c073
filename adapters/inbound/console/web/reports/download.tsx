import type { VNode } from 'preact';
import { apiUrl } from '../lib/api.js';
import { number, say } from '../lib/words.js';

export const Download = ({ name, route }: { name: string; route: string }): VNode => (
  <a class="button" download={`${name}.csv`} href={apiUrl(route)}>
    {say('Скачать CSV', 'Download CSV')}
  </a>
);

/** Under a table that shows only its first rows. */
export const MoreInFile = ({ count }: { count: number }): VNode | null =>
  count > 0 ? (
    <small class="muted">
      {say(`В файле есть и остальные: ${number(count)}.`, `The file has ${number(count)} more.`)}
    </small>
  ) : null;
