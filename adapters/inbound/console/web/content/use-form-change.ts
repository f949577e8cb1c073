import { useLayoutEffect, useRef } from 'preact/hooks';

export type ChangeForm<Form> = (changes: Partial<Form> | ((form: Form) => Partial<Form>)) => void;

/**
 * Changes an editor's form as it is at that moment, since typing goes on while a file uploads. An upload that ends after
 * its editor has closed changes nothing: the form has since been sent, cleared or changed elsewhere.
 */
export function useFormChange<Form>(form: Form, onChange: (form: Form) => void): ChangeForm<Form> {
  const editor = useRef({ form, onChange, open: true }).current;
  Object.assign(editor, { form, onChange });
  useLayoutEffect(
    () => () => {
      editor.open = false;
    },
    [],
  );
  return (changes) => {
    if (editor.open)
      editor.onChange({ ...editor.form, ...(typeof changes === 'function' ? changes(editor.form) : changes) });
  };
}
