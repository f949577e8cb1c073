import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { startTyping } from '../compose/preview.js';
import { When } from '../compose/timing.js';
import { create } from '../content/create.js';
import { telegramContent, telegramForm } from '../content/forms.js';
import { MannerFields, usualManner } from '../content/manner-fields.js';
import { TelegramEditor } from '../content/telegram-editor.js';
import { TelegramMessage } from '../content/telegram-message.js';
import { path, post } from '../lib/api.js';
import { goTo } from '../lib/route.js';
import { hasPassed, sendAtOf, useZone } from '../lib/time.js';
import type { Answer, Repeat } from '../lib/types.js';
import { useUnsaved } from '../lib/unsaved.js';
import { useAction } from '../lib/use-action.js';
import { useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Dialog } from '../ui/dialog.js';
import { Check, Refusal, TextField } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { useChats } from '../ui/names.js';
import { defaultSender, SenderPicker } from '../ui/senders.js';
import { Empty, Loaded, Problem } from '../ui/states.js';
import { Submit } from '../ui/submit.js';
import { Warnings } from '../ui/warnings.js';
import { ChatCheck } from './chat-check.js';
import { atTimeOf, RepeatFields } from './repeat.js';

const blank = {
  sender: defaultSender,
  chatId: '',
  content: telegramForm(),
  sendAt: '' as string | null,
  repeat: null as Repeat | null,
  ...usualManner,
  tracking: false,
  pin: false,
};

export function NewPost(): VNode {
  const unsaved = useUnsaved('post', blank);
  const { form, change } = unsaved;
  const { sender, chatId, content, sendAt, repeat, silent, linkPreview, tracking, pin } = form;
  const zone = useZone();
  const { run, busy, error } = useAction(form);
  const [confirming, setConfirming] = useState(false);
  const { chats, nameOfChat } = useChats();
  const written = telegramContent(content);
  const isBlank = Object.keys(written).length === 0;
  const preview = useLoad(
    isBlank ? null : JSON.stringify(written),
    () => post<Answer<'POST /previews/post'>>('/previews/post', { content: written }),
    { delayMs: 300 },
  );
  // A series at an interval begins with a post, and one by the clock waits for its time.
  const goesNow = repeat?.cron === undefined && (sendAt === null || hasPassed(sendAt, zone));
  const chatName = nameOfChat(chatId.trim());

  async function publish(): Promise<void> {
    const body = {
      sender,
      chatId: chatId.trim(),
      content: written,
      sendAt: sendAtOf(sendAt, zone),
      repeat: repeat ?? undefined,
      silent,
      linkPreview,
      tracking,
      pin,
    };
    const { id } = await create('/publications', body, unsaved);
    unsaved.discard();
    goTo(path`#/queue/post/${id}`);
  }
  return (
    <Screen title={say('Новый пост в канал', 'New channel post')}>
      <Refusal.Provider value={error ?? preview.error}>
        <form
          class="columns"
          onSubmit={(event) => {
            event.preventDefault();
            if (goesNow) setConfirming(true);
            else run(publish);
          }}
        >
          <Card title={say('Сообщение', 'Message')}>
            <SenderPicker channel="telegram" value={sender} onChange={(chosen) => change({ sender: chosen })} />
            <TextField
              label={say('Канал или группа', 'Channel or group')}
              names={/^chatId/}
              required
              placeholder="@channel"
              suggestions={chats.map(({ id, username, title }) => ({
                value: username ? `@${username}` : String(id),
                label: title,
              }))}
              value={chatId}
              onChange={(typed) => change({ chatId: typed })}
              hint={say(
                '@имя или id. Бот должен быть там администратором.',
                'Its @username or id. The bot must be an administrator there.',
              )}
            />
            <ChatCheck sender={sender} chatId={chatId.trim()} />
            <TelegramEditor form={content} personal={false} onChange={(changed) => change({ content: changed })} />
          </Card>
          <div class="stack">
            <Card title={say('Предпросмотр', 'Preview')}>
              {isBlank ? (
                <div class="chat">
                  <Empty>{startTyping}</Empty>
                </div>
              ) : (
                <Loaded from={preview}>{(found) => <TelegramMessage {...found} />}</Loaded>
              )}
              <Warnings of={preview.data?.warnings} />
            </Card>
            <Card title={say('Публикация', 'Publishing')}>
              <When
                value={sendAt}
                onChange={(changed) => change({ sendAt: changed, repeat: repeat && atTimeOf(changed, repeat) })}
              />
              <Check
                label={say('Повторять', 'Repeat')}
                value={repeat !== null}
                onChange={(on) =>
                  change(on ? { repeat: atTimeOf(sendAt), sendAt: sendAt === '' ? null : sendAt } : { repeat: null })
                }
              />
              {repeat && (
                <small class="muted">
                  {say('Выше задаётся начало серии.', 'The choice above sets when the series begins.')}
                </small>
              )}
              {repeat && (
                <RepeatFields
                  value={repeat}
                  sendAt={sendAt ? sendAtOf(sendAt, zone) : null}
                  onChange={(changed) => change({ repeat: changed })}
                />
              )}
              <MannerFields of={form} change={change} />
              <Check
                label={say('Считать переходы по ссылкам', 'Track clicks')}
                value={tracking}
                onChange={(on) => change({ tracking: on })}
              />
              <Check label={say('Закрепить', 'Pin it')} value={pin} onChange={(on) => change({ pin: on })} />
              <Problem error={error} />
              <Submit busy={busy}>
                {goesNow ? say('Опубликовать сейчас', 'Publish now') : say('Запланировать', 'Schedule')}
              </Submit>
            </Card>
          </div>
        </form>
      </Refusal.Provider>
      {confirming && (
        <Dialog
          title={say(`Опубликовать в «${chatName}» сейчас?`, `Publish in “${chatName}” now?`)}
          verb={say('Опубликовать', 'Publish')}
          work={publish}
          onClose={() => setConfirming(false)}
        >
          <Warnings of={preview.data?.warnings} />
        </Dialog>
      )}
    </Screen>
  );
}
