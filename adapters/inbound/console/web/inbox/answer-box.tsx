import type { VNode } from 'preact';
import { uploadMedia } from '../content/upload.js';
import { ApiError, path, post } from '../lib/api.js';
import { label } from '../lib/labels.js';
import type { Media } from '../lib/types.js';
import { useUnsaved } from '../lib/unsaved.js';
import { useAction } from '../lib/use-action.js';
import { useUpload } from '../lib/use-upload.js';
import { say } from '../lib/words.js';
import { Chip, Field, FileButton } from '../ui/fields.js';
import { Problem } from '../ui/states.js';
import { Submit } from '../ui/submit.js';

const blank = { text: '', media: [] as Media[] };

const earlierTry = say(
  'Прошлая попытка сработала, но без ваших последних правок. Чтобы отправить и этот текст, нажмите ещё раз.',
  'Your earlier try went through, without your latest changes. To send this text too, press again.',
);

export function AnswerBox({ subscriberId, onSent }: { subscriberId: string; onSent: () => void }): VNode {
  const { form, change, key, renewKey, discard } = useUnsaved(`answer.${subscriberId}`, blank);
  const [sending, upload] = [useAction(form), useUpload()];
  const { text, media } = form;
  const isEmpty = text.trim() === '' && media.length === 0;

  async function send(): Promise<void> {
    try {
      await post(
        path`/conversations/${subscriberId}/reply`,
        { content: { text: text.trim(), ...(media.length > 0 && { media }) } },
        key,
      );
    } catch (error) {
      if (!(error instanceof ApiError) || error.particulars.code !== 'idempotency-key-reused') throw error;
      renewKey();
      throw new ApiError(earlierTry);
    }
    discard();
    onSent();
  }

  function submit(event: Event): void {
    event.preventDefault();
    if (!isEmpty && !upload.busy) sending.run(send);
  }

  return (
    <form class="stack tight" onSubmit={submit}>
      <Field label={say('Ответ', 'Answer')}>
        {(wiring) => (
          <textarea
            {...wiring}
            rows={3}
            value={text}
            readOnly={sending.busy}
            placeholder={say('Ctrl+Enter отправляет', 'Ctrl+Enter sends')}
            onInput={(event) => change({ text: event.currentTarget.value })}
            onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
          />
        )}
      </Field>
      <Problem error={sending.error ?? upload.error} />
      <div class="row spread">
        {media[0] ? (
          <Chip title={media[0].fileName ?? label(media[0].type)} onRemove={() => change({ media: [] })} />
        ) : (
          <FileButton
            label={say('Прикрепить файл', 'Attach a file')}
            busy={upload.busy}
            onPick={([file]) => upload.run(async () => change({ media: [await uploadMedia(file, { private: true })] }))}
          />
        )}
        <Submit busy={sending.busy} disabled={isEmpty}>
          {say('Отправить', 'Send')}
        </Submit>
      </div>
    </form>
  );
}
