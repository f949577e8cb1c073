import type { Button, FieldsToSet } from '../../../domain/content/telegram-content.js';
import { ok, refuse, type Result } from '../../../domain/kernel/result.js';

const address = /^(?:(?:https?|tg):\/\/|(?<bare>t\.me\/|www\.))\S+$/i;

/** Whoever writes in the bot may not set people's other fields, so all of theirs begin with this. */
const fieldPrefix = 'answer_';

function linkIn(line: string): Button | undefined {
  const words = line.split(' ');
  const link = address.exec(words.pop() ?? '');
  const text = words.join(' ').replace(/ ?[-–—|:]$/, '');
  return link && text !== '' ? { text, url: link.groups?.bare ? `https://${link[0]}` : link[0] } : undefined;
}

function answerIn(line: string): Button | undefined {
  const [, text, topic, value] = /^(.+?) [-–—|] ([\p{L}\p{N}_]{1,40}) ?= ?(.{1,200})$/u.exec(line) ?? [];
  if (text === undefined || topic === undefined || value === undefined) return undefined;
  const set: FieldsToSet = { [fieldPrefix + topic.toLowerCase().replace(fieldPrefix, '')]: value };
  return { text, set };
}

/** Reads a button from each line: its label, a dash or bar, and a link or, with `answers`, `topic=answer`. */
export function parseTypedButtons(text: string, { answers = false } = {}): Result<Button[][]> {
  const rows: Button[][] = [];
  for (const [index, typed] of text.split('\n').entries()) {
    const line = typed.trim().replace(/\s+/g, ' ');
    if (line === '') continue;
    const button = linkIn(line) ?? (answers ? answerIn(line) : undefined);
    if (!button) {
      const details = { line: index + 1 };
      return refuse('invalid', 'button-unreadable', `Line ${details.line} is not a label and a link`, { details });
    }
    rows.push([button]);
  }
  return ok(rows);
}
