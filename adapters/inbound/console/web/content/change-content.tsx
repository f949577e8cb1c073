import type { VNode } from 'preact';
import { patch, post, request } from '../lib/api.js';
import type { Answer, Broadcast, PostOrSeries, Warning } from '../lib/types.js';
import { useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { type Edit, EditDialog } from '../ui/edit.js';
import { Time } from '../ui/marks.js';
import { Warnings } from '../ui/warnings.js';
import { EmailEditor } from './email-editor.js';
import { emailContent, type EmailForm, emailForm, telegramContent, type TelegramForm, telegramForm } from './forms.js';
import { TelegramEditor } from './telegram-editor.js';

type Found = Broadcast | PostOrSeries;

interface Form {
  telegram: TelegramForm;
  email: EmailForm;
}

interface Props {
  route: string;
  of: Found;
  /** Whether what is not yet sent can be changed now. */
  editable: boolean;
  /** Whether there are sent copies that can be edited now. */
  correctable: boolean;
}

const isMail = (found: Found): boolean => 'channel' in found && found.channel === 'email';

const formOf = (found: Found): Form => ({
  telegram: telegramForm(isMail(found) ? {} : found.content),
  email: emailForm(isMail(found) ? found.content : {}),
});

const contentOf = (found: Found, form: Form): object =>
  isMail(found) ? emailContent(form.email) : telegramContent(form.telegram);

function ContentWarnings({ of, form }: { of: Found; form: Form }): VNode {
  const content = contentOf(of, form);
  const route = isMail(of) ? '/previews/email' : '/previews/post';
  // Saving shows any refusal, so only the warnings are taken from the preview.
  const ask = async (): Promise<Warning[] | undefined> =>
    (await post<Answer<'POST /previews/email'> | Answer<'POST /previews/post'>>(route, { content })).warnings;
  return <Warnings of={useLoad(JSON.stringify(content), ask, { delayMs: 300 }).data} />;
}

function Timing({ of, editable, correctable }: Props): VNode | null {
  if (!editable) {
    return (
      <p class="notice warn" role="status">
        {say('Пока вы редактировали, началась отправка.', 'It began to go out while you were editing.')}{' '}
        {correctable && say('Ваши правки исправят отправленное.', 'Your changes will correct what was sent.')}
        {isMail(of) && say('Отправленные письма уже не изменить.', 'Mail that was sent cannot be changed.')}
      </p>
    );
  }
  if (of.status !== 'scheduled') return null;
  return (
    <p class="muted">
      {say('Отправка не ждёт правок', 'It does not wait for your changes')}:{' '}
      <Time
        at={
          ('nextTimes' in of ? of.nextTimes[0] : undefined) ??
          of.sendAt ??
          ('waiting' in of ? of.waiting?.nextAt : null)
        }
      />
    </p>
  );
}

function ContentDialog({
  asCorrection,
  onClose,
  ...props
}: Props & { asCorrection?: boolean; onClose: () => void }): VNode {
  const { route, of, editable, correctable } = props;
  const correcting = asCorrection ?? (!editable && correctable);

  async function save({ form, current }: Edit<Found, Form>): Promise<unknown> {
    const content = contentOf(of, form);
    if (!correcting) return patch(route, { content }, current);
    // A correction keeps what it omits, so a cleared caption and the last button's removal are spelt out.
    return request(
      'POST',
      `${route}/correct`,
      { content: { html: '', buttons: [], ...content } },
      { version: current.version },
    );
  }
  return (
    <EditDialog
      {...{ route, formOf, save, onClose }}
      name="content"
      found={of}
      verb={correcting ? say('Исправить у всех', 'Correct every copy') : undefined}
      title={
        correcting
          ? say('Исправить отправленное', 'Correct what was sent')
          : say('Изменить неотправленное', 'Edit what is not yet sent')
      }
    >
      {(form, change) => (
        <>
          {!asCorrection && <Timing {...props} />}
          {isMail(of) ? (
            <EmailEditor form={form.email} onChange={(email) => change({ email })} />
          ) : (
            <TelegramEditor
              form={form.telegram}
              personal={'audience' in of}
              fixedMedia={asCorrection}
              onChange={(telegram) => change({ telegram })}
            />
          )}
          <ContentWarnings of={of} form={form} />
        </>
      )}
    </EditDialog>
  );
}

/** Edit and Correct, for a broadcast or a post. Render it always: an edit that sending overtakes becomes a correction. */
export const ChangeContent = (props: Props): VNode => (
  <>
    <Opener label={say('Изменить', 'Edit')} offered={props.editable}>
      {(close) => <ContentDialog {...props} onClose={close} />}
    </Opener>
    <Opener label={say('Исправить', 'Correct')} offered={props.correctable}>
      {(close) => <ContentDialog {...props} asCorrection onClose={close} />}
    </Opener>
  </>
);
