import { parseTypedButtons } from '../../../../application/content/telegram/typed-buttons.js';
import { may } from '../../../../domain/access/may.js';
import { takesText } from '../../../../domain/content/telegram-content.js';
import type { Step, Turn } from '../feature.js';
import { refusalNotice } from '../refusals.js';
import type { Message } from '../updates/update.js';
import { lines } from '../words.js';
import { type Draft, type Move, refusedAlbum } from './draft.js';
import { faultOf } from './faults.js';
import { contentOf, gist, whyUnsupported } from './message-content.js';
import { optionLines, optionsStep } from './options-step.js';
import { secondMessageStep } from './second-message.js';

const isAlbum = ({ album, content }: Draft): boolean => album?.refused === false || (content?.media?.length ?? 0) > 1;

async function takeMessage(turn: Turn, message: Message): Promise<Move> {
  const written = contentOf(message);
  if (!written) return { to: 'content', notice: `⚠️ ${whyUnsupported(message, turn.say)}` };
  // A text alone becomes the caption of the media that the draft has.
  const { text, entities, buttons, ...captioned } = turn.draft.content ?? {};
  const isCaption = !written.media && !written.poll && takesText(captioned);
  const content = { ...(isCaption && captioned), ...(buttons && { buttons }), ...written };
  const notice = await faultOf(turn, content);
  return notice ? { to: 'content', notice } : { to: 'ready', changes: { content, album: undefined, previewed: false } };
}

/**
 * An album has no end marker. Its first part gets the one reply, and later parts join the draft in silence, unless
 * they spoil it or the author has already gone further. So nothing waits on a timer that a restart would lose.
 */
async function takeAlbumPart(turn: Turn, message: Message, id: string): Promise<Move> {
  const { draft, say } = turn;
  const earlier = draft.album?.id === id ? draft.album : undefined;
  if (earlier?.refused || earlier?.parts.some(({ messageId }) => messageId === message.message_id)) {
    return { to: draft.step, place: 'nowhere' };
  }
  const written = contentOf(message);
  const parts = [...(earlier?.parts ?? []), { messageId: message.message_id, content: written ?? {} }];
  parts.sort((a, b) => a.messageId - b.messageId);
  const captioned = parts.filter(({ content }) => content.text);
  const content = { ...captioned[0]?.content, media: parts.flatMap((part) => part.content.media ?? []) };

  const oneCaption = say(
    '⚠️ Подпись должна быть только у одного файла альбома.',
    '⚠️ Only one item of an album may have a caption.',
  );
  const fault = !written
    ? `⚠️ ${whyUnsupported(message, say)}`
    : captioned.length > 1
      ? oneCaption
      : await faultOf(turn, content);
  if (fault) {
    const changes = {
      album: refusedAlbum(id),
      previewed: false,
      ...(earlier && { content: undefined }),
    };
    return { to: 'content', changes, notice: fault, place: earlier && 'over-panel' };
  }
  const changes = { content, album: { id, parts, refused: false }, previewed: false };
  if (earlier && draft.step === 'ready') return { to: 'ready', changes, place: 'nowhere' };
  const notice = earlier
    ? say('Пришёл ещё один файл альбома.', 'One more item of the album has arrived.')
    : draft.content?.buttons &&
      say('Кнопки убраны: под альбомом их не бывает.', 'The buttons are gone: an album cannot have any.');
  return { to: 'ready', changes, notice };
}

const compose: Step = {
  name: 'content',
  async screen(turn) {
    const { draft, flow, say, offer } = turn;
    const kept = (draft.content?.text ?? draft.content?.media ?? draft.content?.poll) && gist(draft.content ?? {}, say);
    return {
      text: lines(
        await flow.describe(turn),
        '',
        say(
          '✍️ Пришлите одно сообщение: текст, голосовое, видеосообщение, стикер, опрос либо фото, видео, GIF, документ или альбом с подписью. Форматирование сохранится.',
          '✍️ Send one message: text, a voice or video message, a sticker, a poll, or a photo, video, GIF, document or album with a caption. Its formatting is kept.',
        ),
        !flow.verbatim &&
          say(
            'Вместо {{name}} каждый увидит своё имя; с {{name|друг}} тот, у кого имени нет, увидит «друг».',
            'Each reader sees their own name for {{name}}; with {{name|friend}}, one who has none sees "friend".',
          ),
        draft.content?.media &&
          takesText(draft.content) &&
          say(
            '📎 Если пришлёте только текст, он станет подписью, а вложения останутся.',
            '📎 If you send only text, it becomes the caption, and the media stay.',
          ),
        kept && say(`\nИли оставьте прежнее: ${kept}`, `\nOr keep the earlier one: ${kept}`),
      ),
      buttons: [
        kept ? [offer('preview', '👁 Оставить и посмотреть', '👁 Keep it and preview')] : [],
        draft.content?.media ? [offer('media:none', '🗑 Убрать вложения', '🗑 Remove the media')] : [],
      ],
    };
  },
  taps: {
    edit: ({ draft }) => (draft.target === undefined ? undefined : { to: 'content', changes: { previewed: false } }),
    'media:none'({ draft }) {
      if (draft.step !== 'content' || !draft.content) return undefined;
      const { media, captionAbove, ...rest } = draft.content;
      return { to: 'content', changes: { content: rest, album: undefined, previewed: false } };
    },
  },
  claims: ({ album, target }, { media_group_id: id }) => id !== undefined && id === album?.id && target !== undefined,
  capture: (turn, message) =>
    message.media_group_id === undefined
      ? takeMessage(turn, message)
      : takeAlbumPart(turn, message, message.media_group_id),
};

const ready: Step = {
  name: 'ready',
  screen(turn) {
    const { draft, flow, say, offer } = turn;
    const count = draft.content?.buttons?.flat().length ?? 0;
    return {
      text: lines(
        isAlbum(draft)
          ? say('✅ Альбом принят.', '✅ Album accepted.')
          : say('✅ Сообщение принято.', '✅ Message accepted.'),
        count > 0 && say(`🔗 Кнопок: ${count}`, `🔗 Buttons: ${count}`),
        ...optionLines(turn),
        say('Посмотрите, каким его увидят получатели.', 'See it as the readers will.'),
      ),
      buttons: [
        [offer('preview', '👁 Предпросмотр', '👁 Preview')],
        isAlbum(draft) ? [] : [offer('buttons', '🔗 Кнопки', '🔗 Buttons')],
        flow.steps.includes(optionsStep)
          ? [offer('options', '⚙️ Звук, превью, переходы', '⚙️ Sound, previews, clicks')]
          : [],
        [offer('edit', '✏️ Изменить текст', '✏️ Change the text')],
      ],
    };
  },
};

const mayAsk = ({ actor, person }: Turn): boolean =>
  may({ ...actor, leader: person?.role === 'leader' }, 'write answer buttons in the bot');

const buttonsStep: Step = {
  name: 'buttons',
  screen: (turn) => ({
    text: lines(
      turn.say(
        '🔗 Пришлите кнопки, по одной в строке: надпись и ссылка.\n\nЗаписаться - https://example.org/join',
        '🔗 Send the buttons, one to a line: a label and a link.\n\nSign up - https://example.org/join',
      ),
      mayAsk(turn) &&
        turn.say(
          '\nКнопка-ответ запишет выбор человека в его карточку. Вместо ссылки напишите тему и ответ:\n\nПриду - вебинар=да',
          "\nAn answer button saves a person's choice on their card. In place of the link, write a topic and an answer:\n\nI will come - webinar=yes",
        ),
    ),
    buttons: [[turn.offer('buttons:none', 'Без кнопок', 'No buttons')]],
  }),
  taps: {
    buttons({ draft, say }) {
      if (!draft.content || draft.target === undefined) return undefined;
      const refusal = { kind: 'invalid', code: 'album-with-buttons', message: '' } as const;
      return isAlbum(draft) ? { to: draft.step, notice: refusalNotice(refusal, say) } : { to: 'buttons' };
    },
    'buttons:none'({ draft }) {
      if (draft.step !== 'buttons') return undefined;
      return { to: 'ready', changes: { content: { ...draft.content, buttons: undefined }, previewed: false } };
    },
  },
  async capture(turn, { text }) {
    if (text === undefined) return undefined;
    const buttons = parseTypedButtons(text, { answers: mayAsk(turn) });
    if (!buttons.ok) return { to: 'buttons', notice: refusalNotice(buttons.refusal, turn.say) };
    const content = { ...turn.draft.content, buttons: buttons.value };
    const notice = await faultOf(turn, content);
    return notice ? { to: 'buttons', notice } : { to: 'ready', changes: { content, previewed: false } };
  },
};

export const afterContentSteps: Step[] = [ready, buttonsStep, secondMessageStep];

/** They begin at the step `content`, fill in the draft's `content`, and lead on through the tap `preview`. */
export const contentSteps: Step[] = [compose, ...afterContentSteps];
