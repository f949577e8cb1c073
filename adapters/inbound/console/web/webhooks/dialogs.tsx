import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { patch, path, post } from '../lib/api.js';
import type { Answer } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Dialog } from '../ui/dialog.js';
import { EditDialog } from '../ui/edit.js';
import { Check, SelectField, TextField } from '../ui/fields.js';
import { ShownOnce } from '../ui/shown-once.js';
import { type Endpoint, eventHints, eventTypes } from './words.js';

export type WithSecret = Answer<'POST /webhooks'>;
type Form = Pick<Endpoint, 'url' | 'events'>;

interface Opened {
  onClose: () => void;
}

interface GivingSecret extends Opened {
  onSecret: (answer: WithSecret) => void;
}

const Fields = ({ form, change }: { form: Form; change: (changes: Partial<Form>) => void }): VNode => (
  <>
    <TextField
      label={say('Адрес', 'Address')}
      hint={say('Сюда Vestnik будет присылать POST-запросы.', 'Vestnik will send POST requests here.')}
      placeholder="https://crm.example.org/vestnik"
      names={/^url/}
      required
      value={form.url}
      onChange={(url) => change({ url })}
    />
    {eventTypes.map((type) => (
      <Check
        key={type}
        label={type}
        hint={eventHints[type]}
        value={form.events.includes(type)}
        onChange={(wanted) =>
          change({ events: eventTypes.filter((each) => (each === type ? wanted : form.events.includes(each))) })
        }
      />
    ))}
  </>
);

export function NewEndpoint({ onSecret, onClose }: GivingSecret): VNode {
  const [form, setForm] = useState<Form>({ url: '', events: [] });
  return (
    <Dialog
      title={say('Новый вебхук', 'New webhook')}
      verb={say('Добавить', 'Add')}
      work={(key) => post<WithSecret>('/webhooks', form, key).then(onSecret)}
      onClose={onClose}
    >
      <Fields form={form} change={(changes) => setForm({ ...form, ...changes })} />
    </Dialog>
  );
}

export function EditEndpoint({ endpoint, onClose }: Opened & { endpoint: Endpoint }): VNode {
  const route = path`/webhooks/${endpoint.id}`;
  return (
    <EditDialog<Endpoint, Form>
      title={say('Изменить вебхук', 'Change the webhook')}
      name="webhook"
      route={route}
      found={endpoint}
      formOf={({ url, events }) => ({ url, events })}
      save={({ changes, current }) => patch(route, changes, current)}
      onClose={onClose}
    >
      {(form, change) => <Fields form={form} change={change} />}
    </EditDialog>
  );
}

export function RotateSecret({ id, onSecret, onClose }: GivingSecret & { id: string }): VNode {
  const [hours, setHours] = useState('24');
  const rotate = (key: string): Promise<WithSecret> =>
    post(path`/webhooks/${id}/rotate`, { overlapSeconds: Number(hours) * 3600 }, key);
  return (
    <Dialog
      title={say('Сменить секрет?', 'Rotate the secret?')}
      verb={say('Сменить', 'Rotate')}
      work={(key) => rotate(key).then(onSecret)}
      onClose={onClose}
    >
      <SelectField
        label={say('Прежний секрет действует', 'The old secret stays good')}
        hint={say(
          'Всё это время запросы подписаны обоими, и получатель успеет перейти на новый.',
          'Until then requests are signed with both, which gives the receiver time to change over.',
        )}
        value={hours}
        onChange={setHours}
        options={[
          ['24', say('Ещё сутки', 'For a day')],
          ['168', say('Ещё неделю', 'For a week')],
          ['0', say('Больше не действует', 'No longer')],
        ]}
      />
    </Dialog>
  );
}

export const Secret = ({ of: { url, secret }, onDone }: { of: WithSecret; onDone: () => void }): VNode => (
  <ShownOnce
    key={secret}
    label={say(`Секрет подписи для ${new URL(url).host}`, `The signing secret for ${new URL(url).host}`)}
    hint={say(
      'Передайте его получателю: он больше не будет показан.',
      'Give it to the receiver: it is not shown again.',
    )}
    secret={secret}
    onDone={onDone}
  />
);
