import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { EmailMessage, type Mail } from '../content/email-message.js';
import { TelegramMessage } from '../content/telegram-message.js';
import { get, path, post, withQuery } from '../lib/api.js';
import type { Content, Page, Subscriber } from '../lib/types.js';
import { type Loading, useGet, useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { PersonPicker } from '../ui/person-picker.js';
import { Empty, Loaded } from '../ui/states.js';
import { contentOf, type Draft, hasAudience, isWritten } from './draft.js';
import { TestSend } from './test-send.js';
import type { Save } from './use-save.js';

type Shown = { mail: Mail } | { telegram: { content: Content; unsubscribeLabel: string | null } };

interface Preview {
  shown: Loading<Shown>;
  /** What is missing before anything can be shown. */
  lacks?: string;
  subscriberId: string;
  choose: (id: string) => void;
}

function lackOf(draft: Draft, subscriberId: string): string | undefined {
  if (!isWritten(draft))
    return say('Начните писать, и сообщение появится здесь.', 'Start typing, and the message appears here.');
  if (draft.channel === 'telegram')
    return subscriberId ? undefined : say('Для предпросмотра нужен подписчик.', 'A preview needs a subscriber.');
  const { subject, html, text } = draft.email;
  if (!subject || !(html || text)) return say('Нужны тема и текст письма.', 'An email needs a subject and a body.');
  return hasAudience(draft.audience)
    ? undefined
    : say('Сначала выберите, кому отправить.', 'Choose the audience first.');
}

/** The server renders the preview with the code that sends. For mail, that takes a saved draft. */
export function usePreview(draft: Draft, save: Save): Preview {
  const { channel, category, audience } = draft;
  const [chosen, choose] = useState('');
  const first = useGet<Page<Subscriber>>(
    withQuery('/subscribers', { limit: 1, status: 'active', leaderId: audience.leaderId, list: audience.lists?.[0] }),
  );
  const subscriberId = chosen || (first.data?.items[0]?.id ?? '');
  const question = { subscriberId, content: contentOf(draft), category };
  const lacks = lackOf(draft, subscriberId);
  const shown = useLoad<Shown>(
    lacks ? null : JSON.stringify([channel, question, channel === 'email' && audience]),
    async () =>
      channel === 'email'
        ? { mail: await get<Mail>(withQuery(path`/broadcasts/${await save()}/preview`, { subscriberId })) }
        : { telegram: await post('/previews', question) },
    { delayMs: channel === 'email' ? 800 : 300 },
  );
  return { shown, lacks, subscriberId, choose };
}

export const PreviewCard = ({
  draft,
  preview: { shown, lacks, subscriberId, choose },
  save,
}: {
  draft: Draft;
  preview: Preview;
  save: Save;
}): VNode => (
  <Card
    title={say('Предпросмотр', 'Preview')}
    actions={!lacks && <TestSend draft={draft} subscriberId={subscriberId} save={save} />}
  >
    {lacks ? (
      <div class="chat">
        <Empty>{lacks}</Empty>
      </div>
    ) : (
      <Loaded from={shown}>
        {(found) => ('mail' in found ? <EmailMessage {...found.mail} /> : <TelegramMessage {...found.telegram} />)}
      </Loaded>
    )}
    <PersonPicker label={say('Глазами подписчика', 'As seen by')} value={subscriberId} onChange={choose} />
  </Card>
);
