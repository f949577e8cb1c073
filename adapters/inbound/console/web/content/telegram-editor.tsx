import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Button } from '../lib/types.js';
import { useUpload } from '../lib/use-upload.js';
import { say } from '../lib/words.js';
import { FileButton, Refusal } from '../ui/fields.js';
import { Problem } from '../ui/states.js';
import { ButtonFields } from './button-fields.js';
import { takesText, type TelegramForm } from './forms.js';
import { MediaFields } from './media-fields.js';
import { PollFields } from './poll-fields.js';
import { TelegramText } from './telegram-text.js';
import { uploadMedia } from './upload.js';
import { useFormChange } from './use-form-change.js';

interface Props {
  form: TelegramForm;
  onChange: (form: TelegramForm) => void;
  personal?: boolean;
  /** As in a message that was sent, whose media and poll cannot change. */
  fixedMedia?: boolean;
}

export function TelegramEditor({ form, onChange, personal = true, fixedMedia }: Props): VNode {
  const upload = useUpload();
  const refusal = useContext(Refusal);
  const change = useFormChange(form, onChange);
  const { html, media, poll, buttons } = form;

  const attach = (files: File[]): void =>
    upload.run(async () => {
      for (const file of files) {
        const uploaded = await uploadMedia(file);
        change((latest) => ({ media: [...latest.media, uploaded] }));
      }
    });
  const adding = (title: string, button: Button): VNode => (
    <button type="button" onClick={() => change({ buttons: [...buttons, [button]] })}>
      {title}
    </button>
  );

  return (
    <>
      {takesText(form) ? (
        <TelegramText
          value={html}
          personal={personal}
          isCaption={media.length > 0}
          onChange={(value) => change({ html: value })}
        />
      ) : (
        <p class="muted">
          {fixedMedia
            ? say(
                'В таком сообщении можно изменить только кнопки.',
                'Only the buttons of such a message can be changed.',
              )
            : say(
                'Опрос, стикер и видеосообщение уходят без текста.',
                'A poll, a sticker or a video note goes without text.',
              )}
        </p>
      )}
      {poll && !fixedMedia && <PollFields poll={poll} onChange={(changed) => change({ poll: changed })} />}
      {!fixedMedia && <MediaFields form={form} change={change} />}
      <ButtonFields rows={buttons} onChange={(rows) => change({ buttons: rows })} />
      <div class="row">
        {!fixedMedia && !poll && (
          <FileButton label={say('Прикрепить файл', 'Attach a file')} multiple busy={upload.busy} onPick={attach} />
        )}
        {adding(say('Добавить кнопку', 'Add a button'), { text: '', url: '' })}
        {adding(say('Кнопка-ответ', 'Answer button'), { text: '', set: { '': '' } })}
        {!fixedMedia && !poll && media.length === 0 && (
          <button type="button" onClick={() => change({ poll: { question: '', options: ['', ''] } })}>
            {say('Опрос', 'Poll')}
          </button>
        )}
      </div>
      {/^content\.(media|captionAbove|buttons$|poll\.options$)/.test(refusal?.field ?? '') && (
        <small class="error">{refusal?.message}</small>
      )}
      <Problem error={upload.error} />
    </>
  );
}
