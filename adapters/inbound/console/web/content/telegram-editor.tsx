import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { label } from '../lib/labels.js';
import type { Button } from '../lib/types.js';
import { useUpload } from '../lib/use-upload.js';
import { say } from '../lib/words.js';
import { Chip, FileButton, Refusal, TextField } from '../ui/fields.js';
import { Problem } from '../ui/states.js';
import type { TelegramForm } from './forms.js';
import { TelegramText } from './telegram-text.js';
import { uploadMedia } from './upload.js';
import { useFormChange } from './use-form-change.js';

interface Props {
  form: TelegramForm;
  onChange: (form: TelegramForm) => void;
  personal?: boolean;
  fixedMedia?: boolean;
}

export function TelegramEditor({ form, onChange, personal = true, fixedMedia }: Props): VNode {
  const upload = useUpload();
  const refusal = useContext(Refusal);
  const change = useFormChange(form, onChange);
  const { html, media, buttons } = form;

  const replaceButton = (row: number, place: number, ...by: Button[]): void =>
    change({
      buttons: buttons
        .map((each, at) => (at === row ? each.toSpliced(place, 1, ...by) : each))
        .filter((each) => each.length > 0),
    });

  const attach = (files: File[]): void =>
    upload.run(async () => {
      for (const file of files) {
        const uploaded = await uploadMedia(file);
        change((latest) => ({ media: [...latest.media, uploaded] }));
      }
    });

  return (
    <>
      <TelegramText
        value={html}
        personal={personal}
        isCaption={media.length > 0}
        onChange={(value) => change({ html: value })}
      />
      {buttons.flatMap((each, row) =>
        each.map((button, place) => (
          <div class="inputs" key={`${row}.${place}`}>
            <TextField
              label={say('Надпись на кнопке', 'Button label')}
              names={new RegExp(`^content.buttons.${row}.${place}.text`)}
              value={button.text}
              onChange={(text) => replaceButton(row, place, { ...button, text })}
            />
            <TextField
              label={say('Ссылка кнопки', 'Button link')}
              names={new RegExp(`^content.buttons.${row}.${place}.url`)}
              placeholder="https://"
              value={button.url}
              onChange={(url) => replaceButton(row, place, { ...button, url })}
            />
            <button type="button" onClick={() => replaceButton(row, place)}>
              {say('Убрать', 'Remove')}
            </button>
          </div>
        )),
      )}
      <div class="row">
        {!fixedMedia && (
          <FileButton label={say('Прикрепить файл', 'Attach a file')} multiple busy={upload.busy} onPick={attach} />
        )}
        <button type="button" onClick={() => change({ buttons: [...buttons, [{ text: '', url: '' }]] })}>
          {say('Добавить кнопку', 'Add a button')}
        </button>
        {!fixedMedia &&
          media.map(({ type, fileName }, place) => (
            <Chip
              key={place}
              title={fileName ?? `${label(type)} ${place + 1}`}
              onRemove={() => change({ media: media.toSpliced(place, 1) })}
            />
          ))}
      </div>
      {/^content\.(media|buttons$)/.test(refusal?.field ?? '') && <small class="error">{refusal?.message}</small>}
      <Problem error={upload.error} />
    </>
  );
}
