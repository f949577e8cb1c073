import type { VNode } from 'preact';
import { say } from '../lib/words.js';
import { TemplateChoice } from '../templates/choose.js';
import { TextArea, TextField } from '../ui/fields.js';
import { EmailBody } from './email-body.js';
import { type EmailForm, emailForm } from './forms.js';
import { useFormChange } from './use-form-change.js';

interface Props {
  form: EmailForm;
  onChange: (form: EmailForm) => void;
  isTemplate?: boolean;
}

export function EmailEditor({ form: given, onChange, isTemplate }: Props): VNode {
  const form = emailForm(given);
  const change = useFormChange(form, onChange);
  return (
    <>
      {!isTemplate && <TemplateChoice form={form} onChange={change} />}
      <TextField
        label={say('Тема письма', 'Subject')}
        names={/^content\.subject/}
        value={form.subject}
        onChange={(subject) => change({ subject })}
      />
      <TextField
        label={say('Прехедер', 'Preheader')}
        names={/^content\.preheader/}
        hint={say('Необязательно. Виден в списке писем после темы.', 'Optional. An inbox shows it after the subject.')}
        value={form.preheader}
        onChange={(preheader) => change({ preheader })}
      />
      <EmailBody form={form} change={change} />
      <details>
        <summary>{say('Отправитель и простой текст', 'Sender and plain text')}</summary>
        <div class="stack">
          <div class="inputs">
            <TextField
              label={say('От кого', 'From')}
              names={/^content\.from/}
              placeholder="MAIL_FROM"
              value={form.from}
              onChange={(from) => change({ from })}
            />
            <TextField
              label={say('Адрес для ответа', 'Reply to')}
              names={/^content\.replyTo/}
              value={form.replyTo}
              onChange={(replyTo) => change({ replyTo })}
            />
          </div>
          <TextArea
            label={say('Простой текст', 'Plain text')}
            names={/^content\.text/}
            hint={say('Если пусто, он получится из письма.', 'Made from the mail when left empty.')}
            rows={4}
            value={form.text}
            onChange={(text) => change({ text })}
          />
        </div>
      </details>
    </>
  );
}
