import { takesText, type TelegramContent } from '../content/telegram-content.js';
import { checkContent, excerpt, telegramLimits } from '../content/telegram-limits.js';

/** Begins the data of the button under a relayed reply, and the reply's id follows. Old messages keep it. */
export const relayCallback = 'reply:';

/** A reply as the leader sees it, under `heading` where there is room for one. The inbox always has the whole. */
export function relayed(content: TelegramContent, heading: string): TelegramContent {
  const { text = '', entities = [], media } = content;
  if (!takesText(content)) return { media };
  const before = text === '' ? heading : `${heading}\n\n`;
  // Telegram may refuse to mention someone whom the bot has never met.
  const moved = entities
    .filter(({ type }) => type !== 'text_mention')
    .map((entity) => ({ ...entity, offset: entity.offset + before.length }));
  const choices: TelegramContent[] = [
    { text: before + text, entities: [{ type: 'bold', offset: 0, length: heading.length }, ...moved], media },
    { text: before + text, media },
    { text, media },
  ];
  // A person with Premium can write a longer caption than a bot can send.
  return (
    choices.find((choice) => checkContent(choice).ok) ?? {
      text: excerpt(before + text, telegramLimits.caption - 1),
      media,
    }
  );
}
