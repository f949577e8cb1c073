export type Language = 'ru' | 'en';

/** Takes a language tag, such as `ru-RU`. */
export const isRussian = (tag: string): boolean => /^ru\b/i.test(tag);
