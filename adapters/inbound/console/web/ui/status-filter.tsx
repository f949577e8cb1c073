import type { VNode } from 'preact';
import { optionsOf } from '../lib/labels.js';
import { say } from '../lib/words.js';
import { SelectField } from './fields.js';

interface Props {
  among: string[];
  /** Empty for any status. */
  value: string;
  onChange: (status: string) => void;
}

export const StatusFilter = ({ among, ...field }: Props): VNode => (
  <SelectField label={say('Статус', 'Status')} options={[['', say('Любой', 'Any')], ...optionsOf(among)]} {...field} />
);
