import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError, path, post } from '../lib/api.js';
import { wordReason } from '../lib/reasons.js';
import { useStoredForm } from '../lib/storage.js';
import type { Answer, Content } from '../lib/types.js';
import { same } from '../lib/unsaved.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { ConfirmButton } from '../ui/buttons.js';
import { TextField } from '../ui/fields.js';
import { Status } from '../ui/marks.js';
import { PersonPicker } from '../ui/person-picker.js';
import { contentOf, type Draft, mannerOf } from './draft.js';

type Message = Partial<Answer<'GET /messages/{id}'>> & { status: string };

/** The tester is chosen apart from the previewed subscriber, who is usually a real customer. */
export function TestSend({ draft, subscriberId }: { draft: Draft; subscriberId: string }): VNode {
  const [tester, change] = useStoredForm('tester', { id: '', email: '' });
  const [sent, setSent] = useState<Message>();
  const content = contentOf(draft);
  const [tested, setTested] = useState<Content>();
  const followed = useGet<Message>(sent?.id && sent.status === 'pending' ? path`/messages/${sent.id}` : null, {
    everyMs: 700,
  }).data;
  if (followed && followed.id === sent?.id && followed.status !== 'pending') setSent(followed);
  const byMail = draft.channel === 'email';

  async function send(key: string): Promise<void> {
    if (!byMail) {
      setSent(
        await post<Message>(
          '/messages',
          { sender: draft.sender, subscriberId: tester.id, content, ...mannerOf(draft) },
          key,
        ),
      );
      setTested(content);
      return;
    }
    const body = { sender: draft.sender, content, to: tester.email, subscriberId: subscriberId || undefined };
    const {
      results: [result],
    } = await post<Answer<'POST /previews/email/test'>>('/previews/email/test', body);
    if (!result?.accepted) throw new ApiError(wordReason(result ?? {}), 422);
    setSent({ status: 'sent' });
    setTested(content);
  }
  return (
    <div class="row">
      <span role="status">
        {sent && same(tested, content) && (
          <>
            {say('Тест', 'Test')}: <Status of={sent.status} /> {wordReason(sent)}
          </>
        )}
      </span>
      <ConfirmButton
        label={say('Отправить тест', 'Send a test')}
        title={say('Тестовое сообщение', 'A test message')}
        work={send}
        disabled={!byMail && !tester.id}
        // The tester is remembered, so leaving loses nothing.
        unsaved={{ dirty: false }}
      >
        {byMail ? (
          <TextField
            label={say('На адрес', 'To the address')}
            type="email"
            required
            names={/^to/}
            value={tester.email}
            onChange={(email) => change({ email })}
          />
        ) : (
          <>
            <p class="muted">
              {say(
                'Запустите бота в своём Telegram и найдите себя здесь.',
                'Start the bot in your own Telegram, then find yourself here.',
              )}
            </p>
            <PersonPicker label={say('Кому', 'Send it to')} value={tester.id} onChange={(id) => change({ id })} />
          </>
        )}
      </ConfirmButton>
    </div>
  );
}
