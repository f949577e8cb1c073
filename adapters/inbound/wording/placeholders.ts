import { scan } from '../../../domain/content/template-text.js';

interface Written {
  text?: string;
  poll?: { question: string; options: string[] };
  buttons?: { text: string }[][];
}

/** Each once, as written. An approver needs them: their copy shows either a value or its fallback, and never both. */
export function placeholdersIn({ text: body = '', poll, buttons = [] }: Written): string[] {
  const texts = [body, poll?.question ?? '', ...(poll?.options ?? []), ...buttons.flat().map(({ text }) => text)];
  return [...new Set(texts.flatMap((text) => scan(text).map(({ start, end }) => text.slice(start, end))))];
}
