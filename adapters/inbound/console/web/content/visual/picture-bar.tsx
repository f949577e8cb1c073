import type { Editor } from '@tiptap/core';
import type { VNode } from 'preact';
import { say } from '../../lib/words.js';
import { TextField } from '../../ui/fields.js';

/** It gets a paragraph of its own, and replaces nothing: the selection may have moved to other words during the upload. */
export function insertPicture(editor: Editor, src: string): void {
  const { $to } = editor.state.selection;
  const { inlineContent, content } = $to.parent;
  const picture = { type: 'image', attrs: { src } };
  const chain = editor.chain().focus();
  if ($to.parent.type.name === 'paragraph' && content.size === 0) {
    chain
      .insertContentAt($to.pos, picture)
      .setTextSelection($to.pos + 1)
      .run();
    return;
  }
  const place = inlineContent ? $to.after() : $to.pos;
  chain
    .insertContentAt(place, { type: 'paragraph', content: [picture] })
    .setTextSelection(place + 2)
    .run();
}

/** Describes the picture that is selected, or that stands just before the caret, as a new one does. */
export function PictureBar({ editor }: { editor: Editor }): VNode | null {
  const { nodeBefore: picture, pos: end } = editor.state.selection.$to;
  if (picture?.type.name !== 'image') return null;
  return (
    <div
      class="panel"
      onKeyDown={(event) => event.key === 'Enter' && editor.commands.focus() && event.preventDefault()}
    >
      <TextField
        label={say('Описание картинки', 'Description of the picture')}
        placeholder={say('Для тех, у кого картинки выключены', 'For those who have pictures off')}
        value={String(picture.attrs.alt ?? '')}
        onChange={(alt) => editor.view.dispatch(editor.state.tr.setNodeAttribute(end - 1, 'alt', alt))}
      />
    </div>
  );
}
