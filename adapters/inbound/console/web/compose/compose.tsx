import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path } from '../lib/api.js';
import { goTo } from '../lib/route.js';
import { useZone } from '../lib/time.js';
import type { Broadcast } from '../lib/types.js';
import { useUnsaved } from '../lib/unsaved.js';
import { useAction } from '../lib/use-action.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { ChannelTrouble } from '../overview/channel-health.js';
import { SaveAsTemplate } from '../templates/save.js';
import { Restored, StartOver } from '../ui/edit.js';
import { Refusal, TextField } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { Loaded, Problem } from '../ui/states.js';
import { Submit } from '../ui/submit.js';
import { AudienceCard } from './audience.js';
import { ConfirmSend } from './confirm-send.js';
import { blankDraft, draftOf, hasAudience, isWritten, unsavedName } from './draft.js';
import { ChannelFields, ContentEditor } from './message-fields.js';
import { PreviewCard, type Shown, usePreview } from './preview.js';
import { type Review, save, type Writing } from './save.js';
import { Timing } from './timing.js';

function Form(writing: Writing): VNode {
  const { form: draft, change, discard } = writing.unsaved;
  const [review, setReview] = useState<Review & { shown: Shown }>();
  const preview = usePreview(draft);
  const { run, busy, error } = useAction(writing.unsaved.changes);
  const ready = isWritten(draft) && hasAudience(draft.audience) && draft.sendAt !== '';

  async function finish(reviewed?: Review): Promise<void> {
    const id = await save(writing, reviewed);
    discard();
    goTo(path`#/broadcasts/${id}`);
  }
  const startReview = async (): Promise<void> =>
    setReview({ draft, wasDraft: writing.saved?.status === 'draft', shown: await preview.render() });

  return (
    <div class="columns">
      <Refusal.Provider value={preview.shown.error ?? error}>
        <div class="stack">
          <AudienceCard draft={draft} change={change}>
            <ChannelFields draft={draft} change={change} />
          </AudienceCard>
          <ChannelTrouble channel={draft.channel} sender={draft.sender} />
          <Card
            title={say('Сообщение', 'Message')}
            actions={draft.channel === 'email' && isWritten(draft) && <SaveAsTemplate form={draft.email} />}
          >
            <ContentEditor draft={draft} change={change} />
          </Card>
          <Card>
            <TextField
              label={say('Название', 'Broadcast name')}
              names={/^name$/}
              hint={say(
                'Необязательно. Видно только в списках и отчётах.',
                'Optional. Only lists and reports show it.',
              )}
              value={draft.name}
              onChange={(name) => change({ name })}
            />
          </Card>
          <Timing draft={draft} change={change} />
        </div>
      </Refusal.Provider>
      <div class="stack sticky">
        <PreviewCard draft={draft} preview={preview} />
        {error?.message !== preview.shown.error?.message && <Problem error={error} />}
        <div class="row end">
          <Submit kind="plain" disabled={!ready} onClick={() => run(() => finish())}>
            {say('Сохранить черновик', 'Save as draft')}
          </Submit>
          <Submit disabled={!ready} busy={busy} onClick={() => run(startReview)}>
            {say('Проверить и отправить', 'Review and send')}
          </Submit>
        </div>
      </div>
      {review && <ConfirmSend {...review} send={() => finish(review)} onClose={() => setReview(undefined)} />}
    </div>
  );
}

const NoLongerDraft = ({ id, status }: Broadcast): VNode => (
  <p class="notice warn" role="status">
    {status === 'cancelled'
      ? say('Этот черновик отменили.', 'This draft has been cancelled.')
      : say('Этот черновик уже отправили.', 'This draft has been sent already.')}{' '}
    {say('Ваши правки составят новую рассылку.', 'Your changes will make a new broadcast.')}{' '}
    <a href={path`#/broadcasts/${id}`}>{say('Открыть прежнюю', 'Open the earlier one')}</a>
  </p>
);

function Editor({ saved }: { saved?: Broadcast }): VNode {
  const zone = useZone();
  const unsaved = useUnsaved(unsavedName(saved?.id), saved ? draftOf(saved, zone) : blankDraft);
  const [round, setRound] = useState(0);
  function startOver(): void {
    unsaved.discard();
    setRound(round + 1);
  }
  return (
    <Screen
      title={saved?.status === 'draft' ? say('Черновик', 'Draft') : say('Новая рассылка', 'New broadcast')}
      note={say('Несохранённое хранится в этом браузере.', 'What you have not saved is kept in this browser.')}
      actions={unsaved.dirty && <StartOver clear={startOver} />}
    >
      {saved && saved.status !== 'draft' && <NoLongerDraft {...saved} />}
      {saved && <Restored unsaved={unsaved} />}
      <Form key={round} unsaved={unsaved} saved={saved} zone={zone} />
    </Screen>
  );
}

/** Writes a new broadcast, or with `id` edits a saved draft. */
export function Compose({ id }: { id?: string }): VNode {
  const saved = useGet<Broadcast>(id ? path`/broadcasts/${id}` : null, { everyMs: 3000 });
  return id ? <Loaded from={saved}>{(found) => <Editor saved={found} />}</Loaded> : <Editor />;
}
