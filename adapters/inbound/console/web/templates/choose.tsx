import type { VNode } from 'preact';
import { fillSlot, hasSlot } from '../../../../../domain/content/mail-template.js';
import { type EmailForm, emailForm } from '../content/forms.js';
import type { Answer, Item } from '../lib/types.js';
import { useAction } from '../lib/use-action.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { ask } from '../ui/ask.js';
import { SelectField } from '../ui/fields.js';

export type Template = Item<'GET /templates'>;

/** What is written goes where the template says `{{content}}`. Without such a place, it asks before replacing that. */
export async function startFrom(template: Template, form: EmailForm): Promise<EmailForm> {
  const { markdown, html } = template;
  const own = form.format === 'html' ? form.html : form.markdown;
  const started = emailForm({ ...form, format: undefined, markdown: '', html: '', text: '', ...template });
  if (markdown && hasSlot(markdown) && (form.format !== 'html' || own === ''))
    return { ...started, markdown: fillSlot(markdown, own || '…') };
  if (html && hasSlot(html) && !markdown)
    return form.format === 'html' && own !== ''
      ? { ...started, html: fillSlot(html, own) }
      : { ...started, format: 'markdown', markdown: form.markdown };
  if (own.trim() !== '')
    await ask(say('Заменить написанное шаблоном?', 'Replace what you wrote with the template?'), template.name, {
      yes: say('Заменить', 'Replace it'),
    });
  return { ...started, markdown: fillSlot(started.markdown, '…') };
}

export function TemplateChoice({
  form,
  onChange,
}: {
  form: EmailForm;
  onChange: (form: EmailForm) => void;
}): VNode | null {
  const templates = useGet<Answer<'GET /templates'>>('/templates?limit=200').data?.items ?? [];
  const { run } = useAction();
  if (templates.length === 0) return null;
  return (
    <SelectField
      label={say('Начать с шаблона', 'Start from a template')}
      value=""
      options={[['', '—'], ...templates.map(({ name }): [string, string] => [name, name])]}
      onChange={(chosen) => {
        const template = templates.find(({ name }) => name === chosen);
        if (template) run(async () => onChange(await startFrom(template, form)));
      }}
    />
  );
}
