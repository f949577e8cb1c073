import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { When } from '../compose/timing.js';
import { telegramContent, telegramForm } from '../content/forms.js';
import { TelegramEditor } from '../content/telegram-editor.js';
import { path, post } from '../lib/api.js';
import { goTo } from '../lib/route.js';
import { useStoredForm } from '../lib/storage.js';
import { fromWallTime, toWallTime, useZone } from '../lib/time.js';
import type { Publication } from '../lib/types.js';
import { useAction } from '../lib/use-action.js';
import { say } from '../lib/words.js';
import { Dialog } from '../ui/dialog.js';
import { Check, Refusal, TextField } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { Problem } from '../ui/states.js';
import { daily, type Repeat, RepeatFields } from './repeat.js';

const blank = {
  chatId: '',
  content: telegramForm(),
  sendAt: '' as string | null,
  repeat: null as Repeat | null,
  silent: false,
  pin: false,
};

export function NewPost(): VNode {
  const [form, change, clear] = useStoredForm('post', blank);
  const { chatId, content, sendAt, repeat, silent, pin } = form;
  const zone = useZone();
  const { run, busy, error } = useAction();
  const [confirming, setConfirming] = useState(false);
  const goesNow = !repeat && (sendAt === null || (sendAt !== '' && sendAt <= toWallTime(Date.now(), zone)));

  async function create(key: string): Promise<void> {
    const body = {
      chatId: chatId.trim(),
      content: telegramContent(content),
      sendAt: sendAt && fromWallTime(sendAt, zone),
      repeat: repeat ?? undefined,
      silent,
      pin,
    };
    const { id } = await post<Publication>('/publications', body, key);
    clear();
    goTo(path`#/queue/post/${id}`);
  }
  return (
    <Screen title={say('Новый пост в канал', 'New channel post')}>
      <Refusal.Provider value={error}>
        <form
          class="columns"
          onSubmit={(event) => {
            event.preventDefault();
            if (goesNow) setConfirming(true);
            else run(create);
          }}
        >
          <Card title={say('Сообщение', 'Message')}>
            <TextField
              label={say('Канал или группа', 'Channel or group')}
              names={/^chatId/}
              required
              placeholder="@channel"
              value={chatId}
              onChange={(typed) => change({ chatId: typed })}
              hint={say(
                '@имя или id. Бот должен быть там администратором.',
                'Its @username or id. The bot must be an administrator there.',
              )}
            />
            <TelegramEditor form={content} personal={false} onChange={(changed) => change({ content: changed })} />
          </Card>
          <Card title={say('Публикация', 'Publishing')}>
            <When value={sendAt} onChange={(changed) => change({ sendAt: changed })} />
            <Check
              label={say('Повторять', 'Repeat')}
              value={repeat !== null}
              onChange={(on) => change({ repeat: on ? daily : null })}
            />
            {repeat && <RepeatFields value={repeat} onChange={(changed) => change({ repeat: changed })} />}
            <Check label={say('Без звука', 'Without sound')} value={silent} onChange={(on) => change({ silent: on })} />
            <Check label={say('Закрепить', 'Pin it')} value={pin} onChange={(on) => change({ pin: on })} />
            <Problem error={error} />
            <button class="primary" aria-busy={busy}>
              {goesNow ? say('Опубликовать сейчас', 'Publish now') : say('Запланировать', 'Schedule')}
            </button>
          </Card>
        </form>
      </Refusal.Provider>
      {confirming && (
        <Dialog
          title={say(`Опубликовать в ${chatId} сейчас?`, `Publish in ${chatId} now?`)}
          verb={say('Опубликовать', 'Publish')}
          work={create}
          onClose={() => setConfirming(false)}
        />
      )}
    </Screen>
  );
}
