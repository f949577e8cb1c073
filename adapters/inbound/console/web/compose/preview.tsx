import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { EmailMessage, type Mail } from '../content/email-message.js';
import { TelegramMessage } from '../content/telegram-message.js';
import { post, withQuery } from '../lib/api.js';
import type { Answer, Page, Subscriber, Warning } from '../lib/types.js';
import { type Loading, useGet, useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { PersonPicker } from '../ui/person-picker.js';
import { Empty, Loaded } from '../ui/states.js';
import { Warnings } from '../ui/warnings.js';
import { contentOf, type Draft, isWritten } from './draft.js';
import { TestSend } from './test-send.js';

type Copy = Answer<'POST /previews'> | Answer<'POST /previews/post'>;
export type Shown = ({ mail: Mail } | { telegram: Copy }) & { warnings?: Warning[] };

interface Preview {
  shown: Loading<Shown>;
  /** Asks at once, and rejects content that could not be sent. */
  render: () => Promise<Shown>;
  /** What is missing before anything can be shown. */
  lacks?: string;
  subscriberId: string;
  choose: (id: string) => void;
}

export const startTyping = say(
  'Начните писать, и сообщение появится здесь.',
  'Start typing, and the message appears here.',
);

function lackOf(draft: Draft): string | undefined {
  if (!isWritten(draft)) return startTyping;
  const { subject, markdown, html, text } = contentOf(draft);
  const whole = draft.channel === 'telegram' || (subject && (markdown ?? html ?? text));
  return whole ? undefined : say('Нужны тема и текст письма.', 'An email needs a subject and a body.');
}

/** The server renders the preview with the code that sends. */
export function usePreview(draft: Draft): Preview {
  const { channel, category, audience } = draft;
  const [chosen, choose] = useState('');
  const first = useGet<Page<Subscriber>>(
    withQuery('/subscribers', { limit: 1, status: 'active', leaderId: audience.leaderId, list: audience.lists?.[0] }),
  );
  const subscriberId = chosen || (first.data?.items[0]?.id ?? '');
  const content = contentOf(draft);

  async function render(): Promise<Shown> {
    if (channel === 'email') {
      const body = { content, subscriberId: subscriberId || undefined };
      const { warnings, ...mail } = await post<Answer<'POST /previews/email'>>('/previews/email', body);
      return { mail, warnings };
    }
    const telegram = await (subscriberId
      ? post<Copy>('/previews', { content, subscriberId, category })
      : post<Copy>('/previews/post', { content }));
    return { telegram, warnings: telegram.warnings };
  }
  const lacks = lackOf(draft);
  const waiting = !chosen && !first.data && !first.error;
  const shown = useLoad(
    lacks !== undefined || waiting ? null : JSON.stringify([channel, content, subscriberId, category]),
    render,
    {
      delayMs: channel === 'email' ? 600 : 300,
    },
  );
  return { shown, render, lacks, subscriberId, choose };
}

export const PreviewCard = ({
  draft,
  preview: { shown, lacks, subscriberId, choose },
}: {
  draft: Draft;
  preview: Preview;
}): VNode => (
  <Card
    title={say('Предпросмотр', 'Preview')}
    actions={!lacks && <TestSend draft={draft} subscriberId={subscriberId} />}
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
    <Warnings of={shown.data?.warnings} />
    <PersonPicker label={say('Глазами подписчика', 'As seen by')} value={subscriberId} onChange={choose} />
  </Card>
);
