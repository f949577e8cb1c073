import type { VNode } from 'preact';
import { hasSlot } from '../../../../../domain/content/mail-template.js';
import { useUpload } from '../lib/use-upload.js';
import { say } from '../lib/words.js';
import { Chip, Choice, FileButton } from '../ui/fields.js';
import { Problem } from '../ui/states.js';
import type { EmailForm } from './forms.js';
import { commonTools, MarkupField, type Tool } from './markup-field.js';
import { uploadAsset } from './upload.js';
import type { ChangeForm } from './use-form-change.js';
import { fallbackHint, type Modes, useModes, VisualField, visualTitle } from './visual-field.js';

interface Props {
  form: EmailForm;
  change: ChangeForm<EmailForm>;
}

const heading = say('Заголовок', 'Heading');
const htmlTools: Tool[] = [
  ...commonTools,
  [heading, heading, '<h2>', '</h2>'],
  [say('Абзац', 'Paragraph'), say('Абзац', 'Paragraph'), '<p>', '</p>'],
];
const markdownTools: Tool[] = [
  [say('Жирный', 'Bold'), <b>B</b>, '**', '**'],
  [say('Курсив', 'Italic'), <i>I</i>, '_', '_'],
  [say('Ссылка', 'Link'), say('Ссылка', 'Link'), '[', '](https://)'],
  [say('Кнопка', 'Button'), say('Кнопка', 'Button'), '[', '](https://example.org "button")'],
];
const names = /^content(\.(html|markdown))?$/;

function Source({ form, change, format }: Props & { format: 'html' | 'markdown' }): VNode {
  const upload = useUpload();
  const addImage = ([file]: [File, ...File[]]): void =>
    upload.run(async () => {
      const { url } = await uploadAsset(file);
      const image = `\n<img src="${url}" alt="" style="max-width: 100%">`;
      change(({ html, markdown }) =>
        format === 'html'
          ? { format, html: html.replace(/<\/body>|$/i, (end) => image + end) }
          : { format, markdown: `${markdown}\n\n![](${url})` },
      );
    });
  return (
    <>
      <MarkupField
        names={names}
        value={form[format]}
        onChange={(value) => change({ format, [format]: value })}
        {...(format === 'html'
          ? {
              label: say('Письмо в HTML', 'HTML body'),
              tools: htmlTools,
              hint: say('Можно вставить готовую вёрстку.', 'You can paste a ready layout.'),
            }
          : { label: say('Письмо в Markdown', 'Markdown body'), tools: markdownTools, hint: fallbackHint })}
      />
      <div class="row">
        <FileButton
          label={say('Добавить картинку', 'Add an image')}
          accept="image/*"
          busy={upload.busy}
          onPick={addImage}
        />
      </div>
      <Problem error={upload.error} />
    </>
  );
}

function LayoutChoice({ form, change }: Props): VNode {
  if (hasSlot(form.html))
    return (
      <div class="row">
        <Chip title={say('В рамке из HTML', 'Inside an HTML frame')} onRemove={() => change({ html: '' })} />
      </div>
    );
  return (
    <div class="row spread layouts">
      <Choice<EmailForm['layout']>
        label={say('Оформление', 'Layout')}
        options={[
          ['card', say('Карточка', 'Card')],
          ['banner', say('С шапкой', 'Banner')],
          ['letter', say('Личное письмо', 'Letter')],
        ]}
        value={form.layout}
        onChange={(layout) => change({ layout })}
      />
      <small class="muted">
        {say('Логотип, цвет и подвал — в настройках.', 'The logo, colour and footer are in Settings.')}
      </small>
    </div>
  );
}

/** The form keeps both what was written as Markdown and as HTML, so a look at the other loses nothing. */
export function EmailBody({ form, change }: Props): VNode {
  const [{ email: liked }, like] = useModes();
  const format = form.format ?? (liked === 'html' ? 'html' : 'markdown');
  const mode = format === 'html' || liked === 'markdown' ? format : 'visual';
  const label = say('Письмо', 'Body');

  function choose(email: Modes['email']): void {
    like({ email });
    if (form.format) change({ format: email === 'html' ? email : 'markdown' });
  }
  const isLeftOut = format === 'html' ? form.markdown !== '' : form.html !== '' && !hasSlot(form.html);
  return (
    <>
      <div class="writing">
        <Choice<Modes['email']>
          label={say('Редактор', 'Editor')}
          options={[
            ['visual', visualTitle],
            ['markdown', 'Markdown'],
            ['html', 'HTML'],
          ]}
          value={mode}
          onChange={choose}
        />
        {mode === 'visual' ? (
          <VisualField label={label} names={names} hint={fallbackHint}>
            {({ VisualMail }, wiring) => (
              <VisualMail
                {...{ label, wiring }}
                value={form.markdown}
                onChange={(markdown) => change({ format: 'markdown', markdown })}
              />
            )}
          </VisualField>
        ) : (
          <Source key={mode} {...{ form, change }} format={mode} />
        )}
      </div>
      {isLeftOut && (
        <p class="notice warn">
          {format === 'html'
            ? say(
                'Уйдёт только HTML. Написанное в других редакторах не сохранится.',
                'Only the HTML will go. What you wrote in the other editors will not be saved.',
              )
            : say(
                'Уйдёт только это. Написанное в HTML не сохранится.',
                'Only this will go. What you wrote in HTML will not be saved.',
              )}
        </p>
      )}
      {format === 'markdown' && <LayoutChoice {...{ form, change }} />}
    </>
  );
}
