import { Slice } from '@tiptap/pm/model';
import MarkdownIt from 'markdown-it';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { dialect, readMarkdown } from '../../../../../../domain/content/markdown-dialect.js';
import { useUpload } from '../../lib/use-upload.js';
import { say } from '../../lib/words.js';
import { Icon } from '../../ui/icon.js';
import { Problem } from '../../ui/states.js';
import { FieldMenu } from '../field-menu.js';
import { uploadAsset } from '../upload.js';
import { mailExtensions, telegramExtensions } from './extensions.js';
import { LinkBar, type LinkKind, LinkTool } from './link-bar.js';
import { cleanPasted } from './paste.js';
import { insertPicture, PictureBar } from './picture-bar.js';
import { toParagraphs, toTelegramHtml } from './telegram-document.js';
import { toMarkdown } from './to-markdown.js';
import { Toggles, Tool } from './tools.js';
import { type Editing, useEditor } from './use-editor.js';

const parser = new MarkdownIt(dialect.options).disable(dialect.without);
parser.linkify.set(dialect.links);

const fromMarkdown = (markdown: string): string =>
  readMarkdown(markdown, (text) => parser.render(text), parser.utils.escapeHtml);

/** Gives the editor's cleaner of what is pasted, and a notice for when it had to leave pictures out. */
function usePaste(channel: 'email' | 'telegram'): [(html: string) => string, VNode | false] {
  const [lost, setLost] = useState(false);
  function clean(pasted: string): string {
    const { html, lostPictures } = cleanPasted(pasted, channel);
    setLost(lostPictures > 0);
    return html;
  }
  return [
    clean,
    lost && (
      <p class="notice warn" role="status">
        {say(
          'Картинки не вставились вместе с текстом: добавьте их файлами.',
          'The pictures did not come with the text: add them as files.',
        )}
      </p>
    ),
  ];
}

export function VisualMail(editing: Editing): VNode {
  const upload = useUpload();
  const chooser = useRef<HTMLInputElement>(null);
  const [linking, setLinking] = useState<LinkKind>();
  const [transformPastedHTML, pasteNotice] = usePaste('email');
  const [editor, place] = useEditor(editing, {
    read: fromMarkdown,
    write: toMarkdown,
    options: {
      extensions: mailExtensions,
      editorProps: {
        transformPastedHTML,
        // Word also offers a picture of the text that was copied.
        handlePaste: (_, { clipboardData: data }) => !data?.getData('text/plain') && addPictures(data?.files),
        handleDrop: (_, { dataTransfer: data }, __, moved) => !moved && addPictures(data?.files),
      },
    },
  });

  function addPictures(files?: FileList | null): boolean {
    const pictures = [...(files ?? [])].filter(({ type }) => type.startsWith('image/'));
    if (pictures.length === 0) return false;
    upload.run(async () => {
      for (const file of pictures) {
        const { url } = await uploadAsset(file);
        if (!editor.isDestroyed) insertPicture(editor, url);
      }
    });
    return true;
  }
  return (
    <>
      <div class="editor visual" aria-busy={upload.busy}>
        <div class="tools">
          <div class="row">
            <Toggles
              editor={editor}
              names={['heading', 'subheading', 'bold', 'italic', 'bullets', 'numbers', 'quote']}
            />
            <LinkTool editor={editor} kind="link" open={setLinking} />
            <LinkTool editor={editor} kind="button" open={setLinking} />
            <Tool title={say('Картинка', 'Picture')} onClick={() => chooser.current?.click()}>
              <Icon path="M4 5h16v14H4zM4 16l5-5 5 5 2-2 4 4M15 9h.5" />
            </Tool>
            <Tool
              title={say('Разделитель', 'Divider')}
              onClick={() => editor.chain().focus().setHorizontalRule().run()}
            >
              <Icon path="M4 12h16" />
            </Tool>
            <FieldMenu
              own={['name', 'email']}
              onPick={(text) => editor.chain().focus().insertContent({ type: 'text', text }).run()}
            />
            {upload.busy && <small role="status">{say('Загрузка…', 'Uploading…')}</small>}
          </div>
          {linking && <LinkBar editor={editor} kind={linking} onClose={() => setLinking(undefined)} />}
          {!linking && <PictureBar editor={editor} />}
        </div>
        <div ref={place} class="for-mail" />
        <input
          ref={chooser}
          type="file"
          accept="image/png,image/jpeg,image/gif"
          multiple
          hidden
          onChange={({ currentTarget: input }) => {
            addPictures(input.files);
            input.value = '';
          }}
        />
      </div>
      {pasteNotice}
      <Problem error={upload.error} />
    </>
  );
}

export function VisualTelegram({ personal, ...editing }: Editing & { personal: boolean }): VNode {
  const [linking, setLinking] = useState<LinkKind>();
  const [transformPastedHTML, pasteNotice] = usePaste('telegram');
  const [editor, place] = useEditor(editing, {
    read: toParagraphs,
    write: toTelegramHtml,
    options: {
      extensions: telegramExtensions(personal),
      parseOptions: { preserveWhitespace: 'full' },
      coreExtensionOptions: { clipboardTextSerializer: { blockSeparator: '\n' } },
      editorProps: {
        transformPastedHTML,
        // The library's own reader drops empty lines.
        clipboardTextParser(text, _, __, { state: { schema } }) {
          const lines = text
            .split(/\r\n?|\n/)
            .map((line) => schema.node('paragraph', null, line ? schema.text(line) : []));
          return Slice.maxOpen(schema.node('doc', null, lines).content);
        },
      },
    },
  });
  return (
    <>
      <div class="editor visual">
        <div class="tools">
          <div class="row">
            <Toggles editor={editor} names={['bold', 'italic', 'underline', 'strike', 'spoiler', 'code', 'quote']} />
            <LinkTool editor={editor} kind="link" open={setLinking} />
            {personal && (
              <FieldMenu onPick={(text) => editor.chain().focus().insertContent({ type: 'text', text }).run()} />
            )}
          </div>
          {linking && <LinkBar editor={editor} kind={linking} onClose={() => setLinking(undefined)} />}
        </div>
        <div ref={place} />
      </div>
      {pasteNotice}
    </>
  );
}
