import type { VNode } from 'preact';
import { post, request } from '../lib/api.js';
import { useStoredForm } from '../lib/storage.js';
import type { Channel, Content } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { EmailEditor } from './email-editor.js';
import { emailContent, emailForm, telegramContent, telegramForm } from './forms.js';
import { TelegramEditor } from './telegram-editor.js';

interface Props {
  /** Of a broadcast or a post. */
  route: string;
  channel: Channel;
  content: Content;
  personal?: boolean;
  /** Also edits the copies that were sent. */
  correcting?: boolean;
}

function ContentDialog({
  route,
  channel,
  content,
  personal,
  correcting,
  onClose,
}: Props & { onClose: () => void }): VNode {
  const [form, change, clear] = useStoredForm(`edit${route}`, {
    telegram: telegramForm(content),
    email: emailForm(content),
  });
  async function save(key: string): Promise<void> {
    const body = { content: channel === 'email' ? emailContent(form.email) : telegramContent(form.telegram) };
    await (correcting ? post(`${route}/correct`, body, key) : request('PATCH', route, body));
  }
  return (
    <Dialog
      work={save}
      onClose={() => {
        clear();
        onClose();
      }}
      verb={correcting ? say('Исправить у всех', 'Correct every copy') : say('Сохранить', 'Save')}
      title={
        correcting
          ? say('Исправить отправленное', 'Correct what was sent')
          : say('Изменить неотправленное', 'Edit what is not yet sent')
      }
    >
      {channel === 'email' ? (
        <EmailEditor form={form.email} onChange={(email) => change({ email })} />
      ) : (
        <TelegramEditor
          form={form.telegram}
          personal={personal}
          fixedMedia={correcting}
          onChange={(telegram) => change({ telegram })}
        />
      )}
    </Dialog>
  );
}

export const ChangeContent = (props: Props): VNode => (
  <Opener label={props.correcting ? say('Исправить', 'Correct') : say('Изменить', 'Edit')}>
    {(close) => <ContentDialog {...props} onClose={close} />}
  </Opener>
);
