import type { ComponentChildren, VNode } from 'preact';
import { patch } from '../lib/api.js';
import { may } from '../lib/rights.js';
import type { Change } from '../lib/storage.js';
import type { Answer, Body } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { EditDialog } from '../ui/edit.js';
import { Card, Facts } from '../ui/layout.js';
import { Loaded } from '../ui/states.js';

export type Policy = Answer<'GET /policy'>;

interface Props<Form> {
  /** Tells this card's unsaved work from that of the others. */
  name: string;
  title: string;
  facts: (policy: Policy) => [name: string, value: string][];
  formOf: (policy: Policy) => Form;
  /** Only this card's keys, so that saving it leaves the others as they are. */
  changesOf: (form: Form) => Body<'PATCH /policy'>;
  children: (form: Form, change: Change<Form>) => ComponentChildren;
}

/** Shows one part of the policy, and edits it in a dialog. */
export function PolicyCard<Form extends object>({ facts, changesOf, ...dialog }: Props<Form>): VNode {
  const loading = useGet<Policy>('/policy');
  const { data: found } = loading;
  const edit = found && may('change the policy') && (
    <Opener label={say('Изменить', 'Edit')}>
      {(close) => (
        <EditDialog<Policy, Form>
          {...dialog}
          route="/policy"
          found={found}
          save={({ form, current }) => patch('/policy', changesOf(form), current)}
          onClose={close}
        />
      )}
    </Opener>
  );
  return (
    <Card title={dialog.title} actions={edit}>
      <Loaded from={loading}>{(policy) => <Facts facts={facts(policy)} />}</Loaded>
    </Card>
  );
}
