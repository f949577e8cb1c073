import type { VNode } from 'preact';
import { EmailEditor } from '../content/email-editor.js';
import { TelegramEditor } from '../content/telegram-editor.js';
import { optionsOf } from '../lib/labels.js';
import type { Change } from '../lib/storage.js';
import { say } from '../lib/words.js';
import { Choice } from '../ui/fields.js';
import { defaultSender, SenderPicker } from '../ui/senders.js';
import type { Draft } from './draft.js';

// The fields that a broadcast and a sequence's step have in common.

interface Props {
  draft: Draft;
  change: Change<Draft>;
}

export const ChannelFields = ({ draft, change }: Props): VNode => (
  <>
    <Choice
      label={say('Канал', 'Channel')}
      options={optionsOf(['telegram', 'email'] as const)}
      value={draft.channel}
      onChange={(channel) => change({ channel, sender: defaultSender })}
    />
    <SenderPicker channel={draft.channel} value={draft.sender} onChange={(sender) => change({ sender })} />
  </>
);

export const ContentEditor = ({ draft, change }: Props): VNode =>
  draft.channel === 'email' ? (
    <EmailEditor form={draft.email} onChange={(email) => change({ email })} />
  ) : (
    <TelegramEditor form={draft.telegram} onChange={(telegram) => change({ telegram })} />
  );
