import type { VNode } from 'preact';
import { useStoredForm } from '../lib/storage.js';
import { useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Field, type Labelled, type Wiring } from '../ui/fields.js';
import { Loaded } from '../ui/states.js';
import type * as editors from './visual/editors.js';

type Editors = typeof editors;

export interface Modes {
  telegram: 'visual' | 'html';
  email: 'visual' | 'markdown' | 'html';
}

/** The editor that was last chosen in this browser, for each channel. */
export const useModes = (): ReturnType<typeof useStoredForm<Modes>> =>
  useStoredForm<Modes>('editors', { telegram: 'visual', email: 'visual' });

export const visualTitle = say('Визуально', 'Visual');

export const fallbackHint = say(
  '{{name|друг}} подставит имя, а без имени — «друг».',
  '{{name|friend}} gives the name, or “friend” without one.',
);

/** The editors outweigh all the rest of the console, so only a screen that shows one loads them. */
export function VisualField({
  children,
  ...field
}: Labelled & { children: (loaded: Editors, wiring: Wiring) => VNode }): VNode {
  const loading = useLoad('editors', () => import('./visual/editors.js'));
  return <Field {...field}>{(wiring) => <Loaded from={loading}>{(loaded) => children(loaded, wiring)}</Loaded>}</Field>;
}
