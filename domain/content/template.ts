import type { Entity, TelegramContent } from './telegram-content.js';
import {
  type Fill,
  fillText,
  fillUrl,
  type Person,
  replace,
  type Replacement,
  replacementsIn,
  valuesOf,
} from './template-text.js';

/** Fills in one person's values as plain text. Formatting stays on the words it was on. */
export const personalise = (content: TelegramContent, person: Person): TelegramContent =>
  fillContent(content, valuesOf(person));

export function fillContent(content: TelegramContent, fill: Fill): TelegramContent {
  const { text, entities, poll, buttons } = content;
  const replacements = replacementsIn(text ?? '', fill);
  const filled = { ...content };
  if (text !== undefined) filled.text = replace(text, replacements);
  if (entities) {
    const shifted = withShifts(replacements);
    filled.entities = entities.flatMap((entity) => fillEntity(entity, shifted, fill));
  }
  if (buttons) {
    filled.buttons = buttons.map((row) =>
      row.map((button) => {
        const label = fillText(button.text, fill);
        return button.set ? { text: label, set: button.set } : { text: label, url: fillUrl(button.url, fill) };
      }),
    );
  }
  if (poll) {
    const options = poll.options.map((option) => fillText(option, fill));
    filled.poll = { ...poll, question: fillText(poll.question, fill), options };
  }
  return filled;
}

/** An entity that touches any part of a placeholder takes the whole value. One left with no text is dropped. */
function fillEntity(entity: Entity, replacements: Shifted[], fill: Fill): Entity[] {
  if (replacements.length === 0 && entity.url === undefined) return [entity];
  const offset = moved(entity.offset, replacements, 'start');
  const length = moved(entity.offset + entity.length, replacements, 'end') - offset;
  if (length <= 0) return [];
  return [{ ...entity, offset, length, ...(entity.url !== undefined && { url: fillUrl(entity.url, fill) }) }];
}

/** `shift` is how far the text after the replacement has moved. */
type Shifted = Replacement & { shift: number };

function withShifts(replacements: Replacement[]): Shifted[] {
  let shift = 0;
  return replacements.map(({ start, end, value }) => {
    shift += value.length - (end - start);
    return { start, end, value, shift };
  });
}

function moved(position: number, replacements: Shifted[], edge: 'start' | 'end'): number {
  // A binary search for the last replacement that starts before the position.
  let [low, high] = [0, replacements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((replacements[middle]?.start ?? Infinity) < position) low = middle + 1;
    else high = middle;
  }
  const last = replacements[low - 1];
  if (!last || position >= last.end) return position + (last?.shift ?? 0);
  return last.end + last.shift - (edge === 'start' ? last.value.length : 0);
}
