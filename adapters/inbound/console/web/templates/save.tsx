import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { emailContent, emailForm, type EmailForm } from '../content/forms.js';
import { find, path, request } from '../lib/api.js';
import { same } from '../lib/unsaved.js';
import { say } from '../lib/words.js';
import { ask } from '../ui/ask.js';
import { ConfirmButton } from '../ui/buttons.js';
import { TextField } from '../ui/fields.js';
import type { Template } from './choose.js';

export const findTemplate = (name: string): Promise<Template | undefined> => find<Template>(path`/templates/${name}`);

/** `over` is the template that it replaces, as that was read. */
export const saveTemplate = (name: string, form: EmailForm, over?: Template): Promise<unknown> =>
  request('POST', '/templates', { name, ...emailContent(form) }, { version: over?.version });

/**
 * Asks before replacing a template of the same name, which the API would not. An identical one is from our own earlier
 * try.
 */
export async function saveAsNew(name: string, form: EmailForm): Promise<unknown> {
  const taken = await findTemplate(name);
  if (taken && !same(emailContent(emailForm(taken)), emailContent(form)))
    await ask(say('Шаблон с таким названием уже есть', 'There is a template of that name'), name, {
      yes: say('Заменить', 'Replace it'),
    });
  return saveTemplate(name, form, taken);
}

export const NameField = (props: { value: string; onChange: (name: string) => void }): VNode => (
  <TextField label={say('Название шаблона', 'Template name')} names={/^name$/} required {...props} />
);

export function SaveAsTemplate({ form }: { form: EmailForm }): VNode {
  const [name, setName] = useState('');
  const [saved, setSaved] = useState<EmailForm>();
  return (
    <div class="row">
      <span role="status">{same(saved, form) && say('Шаблон сохранён', 'The template is saved')}</span>
      <ConfirmButton
        label={say('Сохранить как шаблон', 'Save as a template')}
        title={say('Новый шаблон', 'New template')}
        verb={say('Сохранить', 'Save')}
        disabled={name.trim() === ''}
        work={() => saveAsNew(name.trim(), form).then(() => setSaved(form))}
      >
        <NameField value={name} onChange={setName} />
      </ConfirmButton>
    </div>
  );
}
