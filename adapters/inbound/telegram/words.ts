/** Russian, then English. Each screen keeps its own wording beside its logic. */
export type Words = readonly [ru: string, en: string];

export type Say = (...words: Words) => string;

export const sayIn =
  (language: string | null | undefined): Say =>
  (ru, en) =>
    !language || /^ru(?:$|[-_])/i.test(language) ? ru : en;

/** One line of at most `max` UTF-16 units, never cut inside a character. */
export function excerpt(text: string, max: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length <= max ? line : `${line.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export const maxTextLength = 4096;

/** The last resort for a text that Telegram would refuse as too long. */
export const fitted = (text: string): string =>
  text.length <= maxTextLength ? text : `${text.slice(0, maxTextLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;

/** Joins the lines that are present. */
export const lines = (...all: (string | false | undefined)[]): string =>
  all.filter((line) => typeof line === 'string').join('\n');
