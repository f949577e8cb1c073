import type { VNode } from 'preact';
import { fillSlot } from '../../../../../domain/content/mail-template.js';
import { EmailEditor } from '../content/email-editor.js';
import { EmailMessage } from '../content/email-message.js';
import { emailContent, emailForm, type EmailForm } from '../content/forms.js';
import { post } from '../lib/api.js';
import { goTo } from '../lib/route.js';
import type { Answer } from '../lib/types.js';
import { useUnsaved } from '../lib/unsaved.js';
import { useAction } from '../lib/use-action.js';
import { type Loading, useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Restored, settleClashes, StartOver } from '../ui/edit.js';
import { Refusal } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { Empty, Loaded, Problem } from '../ui/states.js';
import { Submit } from '../ui/submit.js';
import { Warnings } from '../ui/warnings.js';
import type { Template } from './choose.js';
import { findTemplate, NameField, saveAsNew, saveTemplate } from './save.js';

const formOf = (saved?: Template): { name: string; email: EmailForm } => ({
  name: saved?.name ?? '',
  email: emailForm(saved),
});

/** A template may lack a subject, and leave a place for the text, so the preview stands something in for each. */
function usePreview(form: EmailForm): Loading<Answer<'POST /previews/email'>> {
  const words = say('Здесь будет текст письма.', 'The mail’s own text goes here.');
  const content = emailContent({
    ...form,
    subject: form.subject || '…',
    markdown: form.markdown ? fillSlot(form.markdown, words) : words,
    html: form.format === 'html' ? fillSlot(form.html, words) : form.html,
    text: fillSlot(form.text, words),
  });
  return useLoad(form.format && JSON.stringify(content), () => post('/previews/email', { content }), { delayMs: 600 });
}

/** Writes a new template, or edits a saved one. */
export function TemplateEditor({ saved }: { saved?: Template }): VNode {
  const unsaved = useUnsaved(saved ? `template:${saved.name}` : 'template', formOf(saved));
  const { form, change } = unsaved;
  const preview = usePreview(form.email);
  const { run, busy, error } = useAction(unsaved.changes);

  async function save(): Promise<void> {
    if (saved) {
      const current = await findTemplate(saved.name);
      if (current) await settleClashes(unsaved, formOf(current));
      if (unsaved.dirty) await saveTemplate(saved.name, form.email, current);
    } else await saveAsNew(form.name.trim(), form.email);
    unsaved.discard();
    goTo('#/templates');
  }
  return (
    <Screen
      title={saved?.name ?? say('Новый шаблон', 'New template')}
      note={say(
        'Напишите {{content}} там, где должен встать текст каждого письма.',
        'Write {{content}} where each mail’s own text should go.',
      )}
      actions={unsaved.dirty && <StartOver clear={unsaved.discard} />}
    >
      {saved && <Restored unsaved={unsaved} />}
      <div class="columns">
        <Refusal.Provider value={preview.error ?? error}>
          <Card>
            {!saved && <NameField value={form.name} onChange={(name) => change({ name })} />}
            <EmailEditor form={form.email} onChange={(email) => change({ email })} isTemplate />
          </Card>
        </Refusal.Provider>
        <div class="stack sticky">
          <Card title={say('Предпросмотр', 'Preview')}>
            {form.email.format ? (
              <Loaded from={preview}>{(mail) => <EmailMessage {...mail} />}</Loaded>
            ) : (
              <Empty>
                {say('Начните писать, и письмо появится здесь.', 'Start typing, and the mail appears here.')}
              </Empty>
            )}
            <Warnings of={preview.data?.warnings} />
          </Card>
          {error?.message !== preview.error?.message && <Problem error={error} />}
          <div class="row end">
            <Submit disabled={form.name.trim() === ''} busy={busy} onClick={() => run(save)}>
              {say('Сохранить', 'Save')}
            </Submit>
          </div>
        </div>
      </div>
    </Screen>
  );
}
