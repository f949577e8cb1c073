import type { VNode } from 'preact';
import { titleOf } from '../lib/labels.js';
import type { Content } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';

/** The title of the broadcast or post at that route, for answers that name only its id. */
export function TitleOf({ route }: { route: string }): VNode {
  const { data, error } = useGet<{ content: Content }>(route);
  return <>{data ? titleOf(data.content) : (error?.message ?? '…')}</>;
}
