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
  const { text, entities, buttons } = content;
  const replacements = replacementsIn(text ?? '', fill);
  const filled = { ...content };
  if (text !== undefined) filled.text = replace(text, replacements);
  if (entities) filled.entities = entities.flatMap((entity) => fillEntity(entity, replacements, fill));
  if (buttons) {
    filled.buttons = buttons.map((row) =>
      row.map((button) => ({ text: fillText(button.text, fill), url: fillUrl(button.url, fill) })),
    );
  }
  return filled;
}

/** An entity that touches any part of a placeholder takes the whole value. One left with no text is dropped. */
function fillEntity(entity: Entity, replacements: Replacement[], fill: Fill): Entity[] {
  if (replacements.length === 0 && entity.url === undefined) return [entity];
  const offset = moved(entity.offset, replacements, 'start');
  const length = moved(entity.offset + entity.length, replacements, 'end') - offset;
  if (length <= 0) return [];
  return [{ ...entity, offset, length, ...(entity.url !== undefined && { url: fillUrl(entity.url, fill) }) }];
}

function moved(position: number, replacements: Replacement[], edge: 'start' | 'end'): number {
  let shift = 0;
  for (const { start, end, value } of replacements) {
    if (position <= start) break;
    if (position < end) return start + shift + (edge === 'end' ? value.length : 0);
    shift += value.length - (end - start);
  }
  return position + shift;
}
