import { say } from './words.js';

const russian: Partial<Record<string, string>> = {
  'content-empty': 'Добавьте текст или файл',
  'text-too-long': 'Текст длиннее 4096 знаков',
  'caption-too-long': 'Подпись к файлу длиннее 1024 знаков',
  'too-many-entities': 'Оформленных фрагментов больше ста',
  'url-invalid': 'Нужна полная ссылка без пробелов, например https://example.org',
  'album-too-large': 'В альбоме не больше 10 файлов',
  'album-mixed': 'В альбоме могут быть фото и видео, или только документы, или только аудио',
  'album-with-buttons': 'У альбома не бывает кнопок',
  'button-empty': 'У кнопки нет надписи',
  'placeholder-malformed': 'Подстановка пишется так: {{name}} или {{name|друг}}',
  'placeholder-misplaced': 'Подстановка в ссылке может стоять только после адреса сайта',
  'body-too-large': 'Слишком большой файл или текст',
  'idempotency-key-reused': 'Прошлая попытка уже сработала. Проверьте результат, прежде чем повторять',
  'broadcast-not-found': 'Такой рассылки нет',
  'broadcast-started': 'Рассылка уже началась',
  'subscriber-not-found': 'Такого подписчика нет',
  'publication-not-found': 'Такого поста нет',
  'email-off': 'Почта выключена: задайте SMTP_URL и MAIL_FROM',
  'public-url-unset': 'Для ссылок в сообщениях нужен VESTNIK_PUBLIC_URL',
  'store-unavailable': 'Хранилище недоступно. Повторите через несколько секунд',
  'internal-error': 'Внутренняя ошибка. Причина записана в журнал сервера',
};

/** For these, the server's own words name the tag or the field at fault. */
const russianLeads: Partial<Record<string, string>> = {
  'placeholder-unknown': 'Такого поля нет',
  'html-invalid': 'Ошибка в разметке',
  'invalid-request': 'Неверное значение',
};

/** The API words its refusals in English. */
export const wordRefusal = (code = '', detail: string): string =>
  say(russian[code] ?? `${russianLeads[code] ?? 'Отказ'}: ${detail}`, detail);

const reasons: [RegExp, string, string][] = [
  [/blocked by the user|USER_IS_BLOCKED/i, 'Заблокировал бота', 'Blocked the bot'],
  [/user is deactivated/i, 'Удалил аккаунт', 'Deleted their account'],
  [/chat not found/i, 'Telegram не знает такого чата', 'Telegram knows no such chat'],
  [/bot was kicked|bot is not a member/i, 'Бота нет в этом чате', 'The bot is not in this chat'],
  [/^Erased$/, 'Данные стёрты', 'Erased'],
  [/^Deleted$/, 'Удалён', 'Deleted'],
  [/^Cancelled$/, 'Отменено', 'Cancelled'],
  [/^No longer reachable$/, 'Больше недоступен', 'No longer reachable'],
  [/^Consent withdrawn$/, 'Согласие отозвано', 'Consent withdrawn'],
  [/^Not allowed for their source$/, 'Запрещено для его источника', 'Not allowed for their source'],
  [/^No longer in the audience$/, 'Больше не в аудитории', 'No longer in the audience'],
];

/** A stored reason: in the reader's language if it is a common one, and else as the provider gave it. */
export function wordReason(reason: string | null): string {
  const known = reasons.find(([pattern]) => pattern.test(reason ?? ''));
  return known ? say(known[1], known[2]) : (reason ?? '');
}
