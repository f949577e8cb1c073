import { takesText, type TelegramContent } from '../../../../domain/content/telegram-content.js';
import type { Step, Turn } from '../feature.js';
import { lines } from '../words.js';
import type { Move } from './draft.js';
import { faultOf } from './faults.js';
import { contentOf, gist } from './message-content.js';

/** The second one's formatting moves along with its text. */
function joined(first: TelegramContent, second: TelegramContent): TelegramContent {
  const before = first.text ? `${first.text}\n\n` : '';
  const moved = (second.entities ?? []).map((entity) => ({ ...entity, offset: entity.offset + before.length }));
  const buttons = [...(first.buttons ?? []), ...(second.buttons ?? [])];
  return {
    ...first,
    ...(buttons.length > 0 && { buttons }),
    text: before + (second.text ?? ''),
    entities: [...(first.entities ?? []), ...moved],
  };
}

const decide =
  (merge: (first: TelegramContent, second: TelegramContent) => TelegramContent) =>
  async (turn: Turn): Promise<Move | undefined> => {
    const { content: first, second } = turn.draft;
    if (!first || !second) return undefined;
    const content = merge(first, second);
    const notice = await faultOf(turn, content);
    return notice
      ? { to: 'second', notice }
      : { to: 'ready', changes: { content, second: undefined, previewed: false } };
  };

/** A text that comes when the draft has one already is kept until the author says what it is for. */
export const secondMessageStep: Step = {
  name: 'second',
  screen: ({ draft, say, offer }) => ({
    text: lines(
      say('Пришёл ещё один текст. Что с ним сделать?', 'Another text has arrived. What should be done with it?'),
      '',
      `${say('Было', 'Before')}: ${gist(draft.content ?? {}, say)}`,
      `${say('Новый', 'New')}: ${gist(draft.second ?? {}, say)}`,
    ),
    buttons: [
      [offer('second:add', '➕ Дописать в конец', '➕ Add it at the end')],
      [offer('second:replace', '🔄 Заменить прежний', '🔄 Replace the earlier one')],
      [offer('second:drop', '↩️ Оставить прежний', '↩️ Keep the earlier one')],
    ],
  }),
  taps: {
    'second:add': decide(joined),
    'second:replace': decide((first, second) => ({ ...first, entities: undefined, ...second })),
    'second:drop': decide((first) => first),
  },
  leftover({ draft }, message) {
    const written = contentOf(message);
    if (!written || written.media || written.poll || !draft.content || draft.target === undefined) return undefined;
    if (!takesText(draft.content)) return undefined;
    const earlier = draft.step === 'second' ? draft.second : undefined;
    return { to: 'second', changes: { second: earlier ? joined(earlier, written) : written, previewed: false } };
  },
};
