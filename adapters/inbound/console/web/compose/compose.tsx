import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { EmailEditor } from '../content/email-editor.js';
import { TelegramEditor } from '../content/telegram-editor.js';
import { path } from '../lib/api.js';
import { optionsOf } from '../lib/labels.js';
import { goTo } from '../lib/route.js';
import { type Change, useStoredForm } from '../lib/storage.js';
import { useAction } from '../lib/use-action.js';
import { say } from '../lib/words.js';
import { ChannelTrouble } from '../overview/channel-health.js';
import { ConfirmButton } from '../ui/buttons.js';
import { Choice, Refusal } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { Problem } from '../ui/states.js';
import { AudienceCard } from './audience.js';
import { ConfirmSend } from './confirm-send.js';
import { blankDraft, type Draft, draftName, hasAudience, isWritten } from './draft.js';
import { PreviewCard, type Shown, usePreview } from './preview.js';
import { Timing } from './timing.js';
import { useSave } from './use-save.js';

function Form({ draft, change, clear }: { draft: Draft; change: Change<Draft>; clear: () => void }): VNode {
  const [reviewed, setReviewed] = useState<Shown>();
  const save = useSave(draft, (id) => change({ id }));
  const preview = usePreview(draft);
  const { run, busy, error } = useAction(draft);
  const ready = isWritten(draft) && hasAudience(draft.audience) && draft.sendAt !== '';

  function leaveFor(id: string): void {
    clear();
    goTo(path`#/broadcasts/${id}`);
  }
  return (
    <div class="columns">
      <Refusal.Provider value={preview.shown.error ?? error}>
        <div class="stack">
          <AudienceCard draft={draft} change={change}>
            <Choice
              label={say('Канал', 'Channel')}
              options={optionsOf(['telegram', 'email'] as const)}
              value={draft.channel}
              onChange={(channel) => change({ channel })}
            />
          </AudienceCard>
          <ChannelTrouble channel={draft.channel} />
          <Card title={say('Сообщение', 'Message')}>
            {draft.channel === 'email' ? (
              <EmailEditor form={draft.email} onChange={(email) => change({ email })} />
            ) : (
              <TelegramEditor form={draft.telegram} onChange={(telegram) => change({ telegram })} />
            )}
          </Card>
          <Timing draft={draft} change={change} />
        </div>
      </Refusal.Provider>
      <div class="stack sticky">
        <PreviewCard draft={draft} preview={preview} save={save} />
        {error?.message !== preview.shown.error?.message && <Problem error={error} />}
        <div class="row end">
          <button type="button" disabled={!ready} onClick={() => run((key) => save(key).then(leaveFor))}>
            {say('Сохранить черновик', 'Save as draft')}
          </button>
          <button
            type="button"
            class="primary"
            disabled={!ready}
            aria-busy={busy}
            onClick={() => run(() => preview.render().then(setReviewed))}
          >
            {say('Проверить и отправить', 'Review and send')}
          </button>
        </div>
      </div>
      {reviewed && (
        <ConfirmSend
          draft={draft}
          shown={reviewed}
          save={save}
          onSent={leaveFor}
          onClose={() => setReviewed(undefined)}
        />
      )}
    </div>
  );
}

export function Compose(): VNode {
  const [draft, change, forget] = useStoredForm(draftName, blankDraft);
  const [round, setRound] = useState(0);
  function clear(): void {
    forget();
    setRound(round + 1);
  }
  return (
    <Screen
      title={say('Новая рассылка', 'New broadcast')}
      note={say('Написанное хранится в этом браузере.', 'What you type is kept in this browser.')}
      actions={
        (isWritten(draft) || draft.id) && (
          <ConfirmButton
            label={say('Начать заново', 'Start over')}
            title={say('Стереть написанное?', 'Clear what you have typed?')}
            danger
            work={() => Promise.resolve().then(clear)}
          >
            {draft.id && (
              <p>{say('Сохранённый черновик останется в «Рассылках».', 'The saved draft stays under Broadcasts.')}</p>
            )}
          </ConfirmButton>
        )
      }
    >
      <Form key={round} draft={draft} change={change} clear={clear} />
    </Screen>
  );
}
