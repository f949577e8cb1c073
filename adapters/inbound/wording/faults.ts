import { type FaultCode, withValues } from '../../../domain/kernel/fault.js';
import type { Refusal } from '../../../domain/kernel/result.js';

/** The English is the API's own, except where that speaks of the command line's flags. */
export const faultWordings: Record<FaultCode, readonly [ru: string, en?: string]> = {
  'tag-unknown': ['в Telegram нет тега <{tag}>. Строку переносят клавишей Enter, а знак < пишут как &lt;'],
  'tag-malformed': ['тег не дописан. Знак < пишут как &lt;'],
  'end-tag-malformed': ['у закрывающего тега нет знака >'],
  'tag-not-closed': ['тег <{tag}> не закрыт'],
  'tag-not-opened': ['у </{tag}> нет открывающего тега'],
  'tags-crossed': ['нужен </{expected}>, а стоит </{tag}>'],
  'tags-too-deep': ['вложенность тегов больше {limit}'],
  'span-not-spoiler': ['тегу <span> нужен class="tg-spoiler"'],
  'tag-needs-number': ['тегу <{tag}> нужен числовой {attribute}'],
  'elements-too-deep': ['Вложенность элементов больше {limit}. Закройте их теги'],
  'indents-too-deep': ['Вложенность цитат и списков больше {limit}. Закройте их теги'],

  'too-long': ['знаков больше, чем {limit}'],
  'not-text': ['есть знак, которого не бывает в тексте'],
  'blank-or-padded': ['значение пустое или с пробелом по краю'],
  'control-character': ['есть перенос строки или служебный знак'],
  'field-name-reserved': ['поле нельзя назвать __proto__'],
  'too-many': ['у одного человека может быть не больше {limit}'],
  'too-much-text': ['знаков у одного человека может быть не больше {limit}'],
  'not-person-id': ['нужен id человека, а не группы: целое число больше нуля'],
  'not-telegram-id': ['нужен числовой id Telegram, а не @имя и не телефон'],
  'not-username': ['нужно имя в Telegram, например @anna_k'],
  'not-email': ['нужен один адрес, например anna@example.org'],
  'not-timezone': ['нужен часовой пояс вида Europe/Moscow'],
  'not-whole-number': ['нужно целое число'],
  'number-out-of-range': ['нужно целое число от 0 до {limit}'],
  'not-bot-standing': ['нужно started, not-started, muted или blocked; несколько слов разделяйте знаком ;'],
  'not-role': ['нужно «участник» или «лидер»'],
  'not-status': [
    'нужен статус active, unconfirmed, unsubscribed, blocklisted, bounced или deleted',
    'must be active, unconfirmed, unsubscribed, blocklisted, bounced or deleted; correct it, or choose what the column means',
  ],
  'not-yes-or-no': ['нужно «да» или «нет»'],
  'not-mark': ['нужно «да», «нет» или дата'],
  'not-names': ['нужны названия через «;» или массив JSON'],
  'not-json-object': ['нужен объект JSON'],
  'not-date': ['нужна дата, например 31.12.2026'],
  'no-such-date': ['такой даты или времени не бывает'],
  'date-ambiguous': ['неясно, где день, а где месяц; пишите 31.12.2026'],
  'time-too-early': ['нужна дата не раньше 1970 года'],
  'time-out-of-range': ['нужна дата от 1970 до 9999 года'],
  'rounded-to-exponent': ['таблица округлила число; сделайте столбец текстовым и заполните его заново'],
  'rounded-to-millions': ['таблица округлила число; сделайте столбец текстовым и заполните его заново'],
  'rounded-to-15-digits': ['таблица округлила число; сделайте столбец текстовым и заполните его заново'],
  'spreadsheet-error': ['в ячейке ошибка таблицы'],
  'formatted-as-number': ["записано как число, с дробью или разделителями; уберите их или поставьте впереди знак '"],
  taken: ['уже есть у подписчика {ownerId}'],
  'taken-by-other-account': ['уже есть у подписчика {ownerId} с другим id Telegram'],
  erased: ['принадлежит стёртому человеку; вернуть его может только его /start или подтверждённая подписка'],
  'other-email': [
    'у человека уже другой адрес; чтобы заменить его, выберите для столбца «Почта»',
    'is not this person’s present one; to replace theirs, choose “Email” for its column',
  ],

  'row-names-nobody': ['В строке нет ни id, ни id в Telegram, ни почты'],
  'row-is-total': ['Это строка итогов, а не человек'],
  'row-of-one-cell': ['В строке одна ячейка, а в заголовке: {titles}. Строка оборвана, или пропущен разделитель'],
  'row-too-short': ['Ячеек в строке: {cells}, а в заголовке: {titles}. Строка оборвана, или пропущен разделитель'],
  'row-too-wide': [
    'Ячеек в строке: {cells}, а в заголовке: {titles}. Значение с разделителем внутри возьмите в кавычки',
  ],
  'row-not-text': ['Есть байты в другой кодировке. Сохраните файл как CSV в UTF-8'],
  'line-too-long': ['Байтов в строке больше, чем {limit}'],
  'quote-not-closed': ['Кавычка открыта и не закрыта'],
  'column-untitled': ['У столбца {place} нет заголовка'],

  'file-empty': ['Файл пуст'],
  'file-old-workbook': ['Это старая книга Excel или книга с паролем. Сохраните её как CSV или .xlsx'],
  'file-gzip': ['Файл сжат gzip. Сначала распакуйте его'],
  'file-pdf': ['Это документ PDF, а нужен CSV или .xlsx'],
  'file-zip': ['Это архив или повреждённая книга. Распакуйте архив или сохраните книгу как CSV'],
  'workbook-too-large': ['Книга слишком велика: можно около 50 000 строк. Сохраните её как CSV'],
  'sheet-empty': ['Первый лист книги пуст'],
  'header-not-text': ['В заголовке есть байты в другой кодировке. Сохраните файл как CSV в UTF-8'],
  'header-not-found': [
    'Не видно столбца с почтой или id. Выберите, что значат столбцы',
    'No column of emails or ids was found. Choose what the columns mean',
  ],
  'header-names-nobody': [
    'Не видно столбца с почтой или id. Выберите, что значат столбцы',
    'No column of emails or ids was found. Choose what the columns mean',
  ],
  'column-missing': ['Столбца «{title}» в файле нет. Есть: {titles}'],
  'column-reserved': [
    'Столбец «{title}» неизвестен. Выберите, что он значит',
    'The column "{title}" is unknown. Choose what it means',
  ],
  'column-of-unknown-bot': [
    'Столбец «{title}» — о боте «{bot}», которого нет в настройках. Задайте {setting} или пропустите столбец: тогда не перенесётся, кто запустил и кто отключил этого бота',
    'The column "{title}" is about the bot "{bot}", which the settings do not declare. Set {setting}, or ignore the column and lose who started and muted that bot',
  ],
  'column-not-field': [
    'Название столбца «{title}» не годится для поля: оно пустое, слишком длинное или со служебным знаком',
  ],
  'two-email-columns': [
    'Адреса есть и в «{title}», и в «{other}». Выберите, какой столбец — почта',
    'Both "{title}" and "{other}" hold email addresses. Choose which is the email',
  ],
  'columns-mean-same': [
    'Столбцы «{title}» и «{other}» значат одно и то же. Выберите для одного из них другое значение',
    'The columns "{title}" and "{other}" both mean {meaning}. Choose another meaning for one',
  ],
};

const isFaultCode = (code: unknown): code is FaultCode => typeof code === 'string' && code in faultWordings;

/** Words the fault that `details` name, with where it is. `message` is the API's English, and `say` picks a language. */
export function wordFault(
  message: string,
  details: Refusal['details'] = {},
  say: (ru: string, en: string) => string,
): string {
  const { fault, position, column } = details;
  if (!isFaultCode(fault)) return say(`Отказ: ${message}`, message);
  const [ru, en] = faultWordings[fault];
  const russian = withValues(ru, details);
  const english = en && withValues(en, details);
  if (position !== undefined) return say(`Ошибка в разметке, знак ${position}: ${russian}`, message);
  if (column !== undefined) return say(`${column}: ${russian}`, english ? `${column} ${english}` : message);
  return say(russian, english ?? message);
}
