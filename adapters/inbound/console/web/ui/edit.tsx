import type { ComponentChildren, VNode } from 'preact';
import { get } from '../lib/api.js';
import type { Change } from '../lib/storage.js';
import { type Unsaved, useUnsaved } from '../lib/unsaved.js';
import { Dismissed } from '../lib/use-action.js';
import { say } from '../lib/words.js';
import { ask } from './ask.js';
import { ConfirmButton } from './buttons.js';
import { Dialog, type DialogProps } from './dialog.js';

const maxExcerptLength = 600;

/** The words and numbers in a value, which are enough to recognise it by. */
function wordsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return value === '' ? [] : [String(value)];
  return Object.entries(value ?? {}).flatMap(([name, part]) => (/Id$|^type$/.test(name) ? [] : wordsIn(part)));
}

/** Lets the changes go over `saved`, after asking about any part that someone else has changed too. */
export async function settleClashes<Form extends object>(unsaved: Unsaved<Form>, saved: Form): Promise<void> {
  const clashes = unsaved.clashesWith(saved);
  if (Object.keys(clashes).length === 0) return;
  const answer = await ask(
    say('Это изменилось, пока вы редактировали', 'This was changed while you were editing'),
    <>
      <p>{say('Сейчас сохранено:', 'What is saved now:')}</p>
      <p class="notice live lines">{wordsIn(clashes).join('\n').slice(0, maxExcerptLength) || '—'}</p>
    </>,
    { theirs: say('Оставить сохранённое', 'Keep what is saved'), mine: say('Заменить моим', 'Replace it with mine') },
  );
  if (answer === 'mine') return;
  unsaved.discard(clashes);
  throw new Dismissed();
}

/** Warns that the form shows unsaved changes from an earlier visit, and offers to drop them. */
export const Restored = <Form,>({ unsaved }: { unsaved: Unsaved<Form> }): VNode | null =>
  unsaved.restored && unsaved.dirty ? (
    <div class="notice warn row spread">
      <span>{say('Здесь ваши прежние несохранённые правки.', 'This shows changes that you left unsaved.')}</span>
      <button type="button" onClick={() => unsaved.discard()}>
        {say('Вернуть сохранённое', 'Go back to what is saved')}
      </button>
    </div>
  ) : null;

export const StartOver = ({ clear }: { clear: () => void }): VNode => (
  <ConfirmButton
    label={say('Начать заново', 'Start over')}
    title={say('Стереть несохранённое?', 'Clear what you have not saved?')}
    danger
    work={() => Promise.resolve().then(() => clear())}
  />
);

export interface Edit<Found, Form> {
  form: Form;
  /** The parts of the form that were changed here. */
  changes: Partial<Form>;
  /** As the server has it at this moment. Send its `version`. */
  current: Found;
}

interface Props<Found, Form> extends Omit<DialogProps, 'work' | 'unsaved' | 'children' | 'verb'> {
  /** Where `found` is read. */
  route: string;
  /** Tells this dialog's unsaved work from that of the others on the same route. */
  name: string;
  found: Found;
  formOf: (found: Found) => Form;
  save: (edit: Edit<Found, Form>) => Promise<unknown>;
  verb?: string;
  children: (form: Form, change: Change<Form>) => ComponentChildren;
}

/** Edits something that is saved, without losing the typed work or undoing anyone else's. */
export function EditDialog<Found, Form extends object>(props: Props<Found, Form>): VNode {
  const { route, name, found, formOf, save, verb = say('Сохранить', 'Save'), children, ...dialog } = props;
  const unsaved = useUnsaved(`${name}:${route}`, formOf(found));
  const { changes } = unsaved;

  async function work(): Promise<void> {
    const current = await get<Found>(route);
    await settleClashes(unsaved, formOf(current));
    await save({ form: { ...formOf(current), ...changes }, changes, current });
    unsaved.discard();
  }
  return (
    <Dialog {...dialog} verb={verb} work={work} unsaved={unsaved}>
      <Restored unsaved={unsaved} />
      {children(unsaved.form, unsaved.change)}
    </Dialog>
  );
}
