import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { ok, refuse, type Result } from '../kernel/result.js';
import type { MailContent } from './mail-content.js';

export type TemplateContent = Partial<MailContent>;

export type TemplateEvent =
  { type: 'TemplateSaved'; name: string; content: TemplateContent; at: number } | { type: 'TemplateDeleted' };

export interface Template {
  name: string;
  content: TemplateContent;
  updatedAt: number;
}

type State = Template | undefined;

export const mailTemplate: Aggregate<State, TemplateEvent> = {
  prefix: 'template',
  initial: undefined,
  evolve: (_, event) =>
    event.type === 'TemplateSaved' ? { name: event.name, content: event.content, updatedAt: event.at } : undefined,
};

export const save = (state: State, name: string, content: TemplateContent, at: number): Decision<TemplateEvent> =>
  JSON.stringify(state?.content) === JSON.stringify(content)
    ? emit()
    : emit({ type: 'TemplateSaved', name, content, at });

export const remove = (state: State): Decision<TemplateEvent> => (state ? emit({ type: 'TemplateDeleted' }) : emit());

const slot = /(?<!\\)\{\{\s*content\s*\}\}/;

export const hasSlot = (part: string | undefined): boolean => part !== undefined && slot.test(part);

export const fillSlot = (frame: string, inner: string): string => frame.split(slot).join(inner);

const bodyParts = ['markdown', 'html', 'text'] as const;

/** A mail's own parts replace the template's, or go where the template says `{{content}}`. */
export function applyTemplate(template: TemplateContent, own: TemplateContent): Result<MailContent> {
  const subject = own.subject ?? template.subject;
  const missing = (field: string, message: string): Result<never> =>
    refuse('invalid', 'content-incomplete', message, { field: `content.${field}` });
  if (subject === undefined) return missing('subject', 'A mail needs a subject');
  const framed = hasSlot(template.html) && template.markdown === undefined;
  if (framed && (own.html ?? own.markdown) === undefined) {
    return missing('html', 'The template has a {{content}} slot, so the mail needs html or markdown to put there');
  }
  if (hasSlot(template.markdown) && own.markdown === undefined) {
    return missing('markdown', 'The template has a {{content}} slot, so the mail needs markdown to put there');
  }
  const bringsBody = bodyParts.some((name) => own[name] !== undefined);
  const part = (name: (typeof bodyParts)[number]): string | undefined => {
    const [frame = '', inner] = [template[name], own[name]];
    if (inner !== undefined) return hasSlot(frame) ? fillSlot(frame, inner) : inner;
    // The template's other part would say something else than the part that the mail brings.
    return bringsBody || hasSlot(frame) ? undefined : template[name];
  };
  const [markdown, text] = [part('markdown'), part('text')];
  const html = part('html') ?? (markdown !== undefined && hasSlot(template.html) ? template.html : undefined);
  if ((markdown ?? html ?? text) === undefined) return missing('html', 'A mail needs markdown, html or text');
  const layout = own.layout ?? (markdown !== undefined && html === undefined ? template.layout : undefined);
  return ok({ ...template, ...own, subject, markdown, layout, html, text });
}
