import type { Problem } from './types.js';
import { number, say } from './words.js';

/** What each input of the console must hold, by the field of the request that it fills. */
const needs: [field: RegExp, words: string][] = [
  [
    /funnelStageMin$/,
    say(
      '«Этап от» — целое число, не больше, чем «Этап до»',
      '“Stage from” must be a whole number, no more than “Stage to”',
    ),
  ],
  [/funnelStageMax$/, say('«Этап до» — целое число', '“Stage to” must be a whole number')],
  [
    /(inactive|joinedWithin)Days$/,
    say('Нужно целое число дней, от 1 до 36 500', 'Give a whole number of days, from 1 to 36,500'),
  ],
  [
    /(segment|anyOf\.\d+)\.fields\./,
    say(
      'В условии по полю нужны значения, или границы по порядку: числа либо даты вида 31.12.2026',
      'A field’s condition needs values, or bounds in order: numbers, or dates such as 2026-12-31',
    ),
  ],
  [
    /^content\.subject$/,
    say('Тема — одна непустая строка до 500 знаков', 'The subject must be one line, of up to 500 characters'),
  ],
  [
    /^content\.(from|replyTo)$/,
    say(
      'Нужен один адрес: a@example.org или Имя <a@example.org>',
      'Give one address: a@example.org, or Name <a@example.org>',
    ),
  ],
  [/^(email|to)$/, say('Нужен один адрес, например anna@example.org', 'Give one address, such as anna@example.org')],
  [
    /^telegramId$/,
    say(
      'Нужен числовой id человека в Telegram, а не @имя и не телефон',
      'Give the person’s numeric Telegram id, not a @name or a phone number',
    ),
  ],
  [/^username$/, say('Нужно имя в Telegram, например @anna_k', 'Give a Telegram username, such as @anna_k')],
  [/timezone$/, say('Нужен часовой пояс вида Europe/Moscow', 'Give a time zone such as Europe/Moscow')],
  [/^funnelStage$/, say('Этап — целое число от 0 до миллиона', 'The stage must be a whole number from 0 to a million')],
  [
    /^chatId$/,
    say(
      'Нужно @имя канала или его id, например -1001234567890',
      'Give the channel’s @username, or its id such as -1001234567890',
    ),
  ],
  [
    /^url$/,
    say(
      'Нужен полный адрес вида https://example.org/hook, без логина и пароля',
      'Give a whole address such as https://example.org/hook, with no login or password',
    ),
  ],
  [/^events$/, say('Отметьте хотя бы одно событие', 'Tick at least one event')],
  [
    /^trigger\.tag$/,
    say('Метка — до 64 латинских букв, цифр, _ и -', 'A tag is up to 64 Latin letters, digits, _ and -'),
  ],
  [/^steps\.\d+\.set$/, say('Укажите, что изменить', 'Say what to change')],
  [/^dealId$/, say('Нужен GUID сделки', 'Give the deal’s GUID')],
  [/^sendAt$/, say('Нужны дата и время', 'Give a date and a time')],
  [
    /^repeat\.cron$/,
    say(
      'Нужно пять полей: минута, час, день, месяц, день недели. Например, 0 9 * * 1-5',
      'Give five fields: minute, hour, day, month and weekday, such as 0 9 * * 1-5',
    ),
  ],
  [
    /^repeat/,
    say(
      'Нужно целое число минут, от одной минуты до десяти лет',
      'Give a whole number of minutes, from one minute to ten years',
    ),
  ],
  [
    /^(name|title|list|source|fields)$/,
    say(
      'Название не может быть пустым, слишком длинным или с пробелом по краю',
      'A name cannot be empty or very long, nor begin or end with a space',
    ),
  ],
  [/^content\.(html|text)$/, say('Текст пуст или слишком длинный', 'The text is blank or too long')],
];

/** Words a failed validation. The API's own sentence names keys and types, which mean nothing on a screen. */
export function wordInvalid(field = '', { rule, limit }: NonNullable<Problem['details']>): string {
  const bound = number(Number(limit));
  const byRule: Partial<Record<string, string>> = {
    'max-string': say(`Не больше ${bound} знаков`, `At most ${bound} characters fit`),
    'max-number': say(`Нужно число не больше ${bound}`, `Give a number no more than ${bound}`),
    'min-number': say(`Нужно число не меньше ${bound}`, `Give a number no less than ${bound}`),
    'max-array': say(`Можно не больше ${bound}`, `At most ${bound} are allowed`),
    'min-string': say('Это поле нужно заполнить', 'This must be filled in'),
    'min-array': say('Выберите хотя бы одно значение', 'Choose at least one'),
  };
  return (
    needs.find(([pattern]) => pattern.test(field))?.[1] ??
    byRule[String(rule)] ??
    say('Такое значение не подходит', 'This value cannot be used')
  );
}
