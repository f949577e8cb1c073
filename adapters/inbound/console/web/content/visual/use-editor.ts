import { Editor, type EditorOptions, type JSONContent } from '@tiptap/core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import type { Wiring } from '../../ui/fields.js';

export interface Editing {
  label: string;
  wiring: Wiring;
  value: string;
  onChange: (value: string) => void;
}

interface Format {
  read: (value: string) => string;
  write: (document: JSONContent) => string;
  options: Partial<EditorOptions>;
}

/** An editor over a value that is kept as text. The value is rewritten only when the writer changes the document. */
export function useEditor(
  editing: Editing,
  { read, write, options }: Format,
): [Editor, RefObject<HTMLDivElement | null>] {
  const { label, wiring, value } = editing;
  const place = useRef<HTMLDivElement>(null);
  const latest = useRef({ ...editing, written: '', shown: value }).current;
  latest.onChange = editing.onChange;
  const [, redraw] = useReducer((count: number, _: unknown) => count + 1, 0);
  const [editor] = useState(
    () =>
      new Editor({
        ...options,
        element: null,
        content: read(value),
        // The page's policy allows no inline styles.
        injectCSS: false,
        onTransaction: redraw,
        onUpdate({ editor: changed }) {
          const written = write(changed.getJSON());
          if (written === latest.written) return;
          latest.written = latest.shown = written;
          latest.onChange(written);
        },
      }),
  );

  useLayoutEffect(() => {
    if (place.current) editor.mount(place.current);
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    if (value !== latest.shown)
      editor.commands.setContent(read(value), { emitUpdate: false, parseOptions: options.parseOptions });
    Object.assign(latest, { shown: value, written: write(editor.getJSON()) });
  }, [value]);

  useLayoutEffect(() => {
    const named = { ...wiring, 'aria-label': label, 'aria-multiline': true, role: 'textbox' };
    const attributes = Object.fromEntries(Object.entries(named).map(([name, each]) => [name, String(each)]));
    editor.setOptions({ editorProps: { ...options.editorProps, attributes } });
  }, [label, wiring['aria-invalid']]);

  return [editor, place];
}
