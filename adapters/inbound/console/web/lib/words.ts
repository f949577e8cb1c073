import { readStored } from './storage.js';

/** Fixed for the life of the page: choosing another reloads it. */
export const language = (readStored('language') ?? navigator.language.slice(0, 2)) === 'ru' ? 'ru' : 'en';

export const locale = navigator.language.startsWith(language) ? navigator.language : language;

/** Every string is written in both languages where it is used, so a missing one does not compile. */
export const say = (ru: string, en: string): string => (language === 'ru' ? ru : en);

export const number = (value: number): string => value.toLocaleString(locale, { maximumFractionDigits: 1 });

export const percent = (part: number, whole: number): string =>
  (whole > 0 ? Math.floor((part * 1000) / whole) / 1000 : 0).toLocaleString(locale, {
    style: 'percent',
    maximumFractionDigits: 1,
  });

export function counted(
  value: number,
  ru: [one: string, few: string, many: string],
  en: [one: string, other: string],
): string {
  const form = new Intl.PluralRules(language).select(value);
  const russian = form === 'one' ? ru[0] : form === 'many' ? ru[2] : ru[1];
  return `${number(value)} ${say(russian, form === 'one' ? en[0] : en[1])}`;
}

export const people = (value: number): string =>
  counted(value, ['человек', 'человека', 'человек'], ['person', 'people']);

export const perSecond = (rate: number): string => say(`${number(rate)} в секунду`, `${number(rate)} a second`);
