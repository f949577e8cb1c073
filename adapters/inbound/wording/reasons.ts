import type { ContentRefusalCode } from '../../../domain/content/telegram-limits.js';
import { fillIn, type Reason, type ReasonCode } from '../../../domain/kernel/reason.js';

type Wording = readonly [ru: string, en: string];

/** How the bot and the console tell each reason. Of several wordings, the first whose blanks can be filled is used. */
const wordings: Record<ReasonCode, Wording | readonly Wording[]> = {
  unreachable: [
    'Недоступен: заблокировал бота или адрес отключён',
    'Unreachable: blocked the bot, or the address is dead',
  ],
  'no-address': ['Нет адреса в этом канале', 'No address on this channel'],
  deleted: ['Удалён', 'Deleted'],
  erased: ['Данные стёрты', 'Erased'],
  'no-consent': ['Не давал согласия', 'Never consented'],
  'consent-withdrawn': ['Отписался', 'Unsubscribed'],
  'bot-muted': ['Отключил рассылки этого бота', 'Has muted this bot'],
  unconfirmed: ['Не подтвердил адрес', 'Has not confirmed their address'],
  'source-policy': ['Запрещено для его источника', 'Not allowed for their source'],
  'same-person': ['Получает под другой своей записью', 'They get it under another record of theirs'],
  'left-audience': ['Больше не в аудитории', 'No longer in the audience'],
  'frequency-cap': ['Лимит сообщений исчерпан', 'Has reached the frequency cap'],
  'quiet-hours': ['Ждёт конца тихих часов', 'Waits for the end of quiet hours'],
  'local-time': ['Ждёт своего местного времени', 'Waits for their local time'],
  cancelled: ['Отменено до отправки', 'Cancelled before it was sent'],
  recalled: ['Отозвано', 'Recalled'],
  'refused-once-personalised': [
    'Не подходит после подстановки полей ({refusal})',
    'Refused once personalised: {refusal}',
  ],

  'sender-stopped': ['Сервис остановился во время отправки', 'The service stopped during the send'],
  'not-repeated': [
    'Исход попытки неизвестен, повтора не было. {cause}',
    'An attempt was in doubt and was not repeated. {cause}',
  ],
  'resolved-as-sent': ['Было неясно; отмечено как дошедшее', 'In doubt; resolved as sent'],
  'resolved-by-discarding': ['Было неясно; решено не отправлять', 'In doubt; resolved by discarding'],

  'same-failure': ['Одна ошибка у {count} получателей подряд. {cause}', '{count} recipients in a row: {cause}'],
  'recipients-unknown-to-bot': [
    'Бот не знает первых {count} получателей. Может быть, это токен другого бота?',
    "The first {count} recipients are unknown to this bot. Is the token another bot's?",
  ],
  'bounce-spike': [
    'Почтовые серверы отклонили {blocked} из {sent} последних писем ({status}). Проверьте SPF, DKIM, DMARC и чёрные списки, затем продолжите',
    'Receiving servers blocked {blocked} of {sent} recent mails ({status}). Check SPF, DKIM, DMARC and blocklists, then resume',
  ],
  'author-suspended': [
    'Автор отстранён. Рассылка продолжится, когда его восстановят',
    'Its author is suspended. It goes on when they are reinstated',
  ],
  rejected: ['Администратор отклонил: {detail}', 'An administrator rejected it: {detail}'],
  'author-not-leader': [
    'Автор больше не лидер. Оператор может продолжить рассылку или отменить её',
    'Its author is no longer a leader. The operator can resume it or cancel it',
  ],
  'dead-address-run': [
    '{domain} назвал несуществующими {dead} из {tried} адресов подряд и, возможно, блокирует отправителя. Там никто не отключён. Проверьте, затем продолжите',
    '{domain} called {dead} of {tried} addresses in a row dead, and may be blocking us. Nobody there is suppressed. Check, then resume',
  ],
  'held-after-restore': [
    'Задержано после восстановления: могло уйти после резервной копии',
    'Held after a restore: it may have gone out since the backup',
  ],
  'email-off': ['Почта выключена: задайте SMTP_URL и MAIL_FROM', 'Email is off: set SMTP_URL and MAIL_FROM'],
  'public-url-unset': ['Для ссылок в сообщениях нужен VESTNIK_PUBLIC_URL', 'Links in messages need VESTNIK_PUBLIC_URL'],
  'content-invalid': ['Такое сообщение отправить нельзя ({detail})', 'This content cannot be sent ({detail})'],
  'file-missing': ['Файл пропал: загрузите его снова', 'An uploaded file is missing: upload it again'],
  'file-unreadable': ['Не удалось прочитать файл ({detail})', 'Cannot read an uploaded file ({detail})'],
  'unexpected-error': ['Неожиданная ошибка: {detail}', 'Unexpected error: {detail}'],

  'no-sender': ['Не запущен ни один процесс с ролью sender', 'No process with the sender role is running'],
  'sender-just-started': [
    'Отправка только что запустилась. Если это не проходит, процесс перезапускается снова и снова: посмотрите его журнал',
    'Sending has only just started. If this lasts, the process keeps restarting: see its log',
  ],
  'provider-down': ['Нет связи с провайдером: {cause}', 'The provider cannot be used: {cause}'],
  'provider-asks-to-wait': ['Провайдер просит подождать', 'The provider told us to wait'],
  'store-unavailable': ['Хранилище недоступно или отстаёт: {detail}', 'A store is unavailable or behind: {detail}'],
  'checks-too-slow': [
    'База данных отвечает слишком медленно, чтобы вовремя проверить согласие',
    'The database answers too slowly for consent to be checked in time',
  ],
  'job-kind-unknown': [
    'Задание {job} ({kind}) создано более новой версией. Обновите Vestnik',
    'Job {job} ({kind}) was made by a newer version. Upgrade Vestnik',
  ],
  'stalled-unexplained': ['Причина неизвестна: посмотрите журнал', 'The cause is not known: see the log'],

  expired: [
    ['Срок поста истёк до отправки. {cause}', 'The post expired before it could be sent. {cause}'],
    ['Срок поста истёк до отправки', 'The post expired before it could be sent'],
  ],
  'previous-occurrence-pending': [
    'Предыдущий пост серии всё ещё отправлялся',
    'The previous post of the series was still being tried',
  ],
  'due-after-backup': [
    'Срок наступил после восстановленной резервной копии',
    'It fell due after the backup that was restored',
  ],
  'post-author-suspended': [
    'Автор был отстранён. Повторите, когда его восстановят',
    'Its author was suspended. Retry it once they are reinstated',
  ],
  'post-id-unknown': ['Неизвестно, какое сообщение в чате — этот пост', "The post's message id is not known"],
  'copy-id-unknown': ['Неизвестно, какое это сообщение в чате', "The copy's message id is not known"],
  'chat-unknown': ['Чат неизвестен', 'The chat is not known'],
  'telegram-id-removed': ['У человека больше нет id в Telegram', 'No Telegram id any more'],
  'became-supergroup': [
    'Группа стала супергруппой, и прежние сообщения боту недоступны',
    'The group has become a supergroup, where the bot cannot reach its earlier messages',
  ],
  'album-partly-left': [
    'От альбома осталось {left} из {items}. {cause}',
    "{left} of the album's {items} items are left. {cause}",
  ],
  undeletable: [
    'Telegram не даёт удалить сообщение: прошло больше 48 часов, или у бота нет такого права',
    'Telegram will not delete the message: it is over 48 hours old, or the bot lacks the right',
  ],

  'telegram-unreachable': [
    ['Нет соединения с Telegram ({detail})', 'Cannot connect to Telegram ({detail})'],
    ['Нет соединения с Telegram', 'Cannot connect to Telegram'],
  ],
  'telegram-connection-broke': [
    'Связь с Telegram оборвалась ({detail})',
    'The connection to Telegram broke ({detail})',
  ],
  'telegram-timeout': ['Telegram не ответил за {seconds} с', 'Telegram did not answer within {seconds} s'],
  'telegram-reply-unreadable': ['Ответ Telegram не удалось прочитать', "Telegram's reply was unreadable"],
  'telegram-error': ['Сбой Telegram ({status} {detail})', 'Telegram answered {status}: {detail}'],
  'telegram-redirects': [
    [
      '{setting} перенаправляет ({status}): укажите конечный адрес',
      '{setting} redirects ({status}): set it to the final address',
    ],
    [
      'TELEGRAM_API_ROOT перенаправляет ({status}): укажите конечный адрес',
      'TELEGRAM_API_ROOT redirects ({status}): set it to the final address',
    ],
  ],
  'proxy-failed': [
    ['Нет связи с Telegram через {setting} ({detail})', 'Cannot connect to Telegram through {setting} ({detail})'],
    [
      'Нет связи с Telegram через TELEGRAM_PROXY ({detail})',
      'Cannot connect to Telegram through TELEGRAM_PROXY ({detail})',
    ],
  ],
  'turned-away': [
    'Прокси или сетевой экран перед Telegram ответил {status}',
    'A proxy or firewall in front of Telegram answered {status}',
  ],
  'request-too-large': [
    'Сообщение или его файлы слишком велики для прокси перед Telegram (413)',
    'The message or its files are too large for a proxy in front of Telegram (413)',
  ],
  'paid-not-allowed': [
    'Боту не разрешены платные рассылки: включите их в @BotFather',
    'This bot may not send paid broadcasts: turn them on in @BotFather',
  ],
  'stars-run-out': [
    'У бота не хватает звёзд на платную рассылку: пополните баланс',
    'The bot has too few Stars for a paid broadcast: top up its balance',
  ],
  'bot-frozen': [
    'Telegram заморозил бота: владелец может обжаловать это через @SpamBot',
    'Telegram has frozen the bot: its owner can appeal through @SpamBot',
  ],
  'token-rejected': [
    'Telegram не принял токен бота ({status} {detail})',
    'Telegram rejected the bot token ({status} {detail})',
  ],
  'call-stopped': ['Запрос к Telegram прерван', 'The call to Telegram was stopped'],
  'bot-busy': ['Бот сейчас перегружен', 'The bot is too busy'],
  'album-in-doubt': ['Часть альбома могла дойти ({detail})', 'Part of the album may have arrived ({detail})'],
  'chat-moved': ['У чата теперь другой id', 'The chat has moved to another id'],

  'blocked-bot': ['Заблокировал бота', 'Blocked the bot'],
  'account-deleted': ['Удалил аккаунт', 'Deleted their account'],
  'bot-not-started': ['Не запускал бота', 'Has never started the bot'],
  'chat-not-found': ['Telegram не знает такого чата', 'Telegram knows no such chat'],
  'bot-not-in-chat': ['Бота нет в этом чате', 'The bot is not in this chat'],
  'no-right-to-pin': ['У бота нет права закреплять сообщения', 'The bot has no right to pin messages'],
  'no-right-to-post': ['У бота нет права публиковать в этом чате', 'The bot has no right to post in this chat'],
  'topic-closed': ['Тема форума закрыта', 'The forum topic is closed'],
  'message-gone': ['Сообщение уже удалено', 'The message has been deleted'],
  uneditable: ['Telegram не даёт изменить это сообщение', 'Telegram will not edit this message'],
  'file-unknown': ['Telegram не знает такого файла', 'Telegram knows no such file'],
  'file-not-fetched': ['Telegram не смог скачать файл по ссылке', 'Telegram could not fetch the file from its link'],
  'too-many-requests': ['Telegram просит подождать', 'Telegram asks us to wait'],
  'telegram-refused': ['Отказ Telegram ({detail})', 'Telegram refused it ({detail})'],

  'relay-unreachable': ['Нет соединения с почтовым сервером ({detail})', 'No connection to the mail relay ({detail})'],
  'relay-silent': ['Почтовый сервер не ответил на письмо ({detail})', 'No reply to the mail ({detail})'],
  'relay-deferred': ['Почтовый сервер просит повторить позже ({detail})', 'The relay asks us to try later ({detail})'],
  'relay-refused': ['Почтовый сервер отказал ({detail})', 'The relay refused it ({detail})'],
  'relay-quota': [
    'Исчерпана квота почтового сервера, отправка продолжится сама ({detail})',
    "The relay's quota is used up, and sending will go on by itself ({detail})",
  ],
  'relay-ascii-only': [
    'Почтовый сервер принимает только адреса на латинице: у него нет SMTPUTF8',
    'The relay takes only ASCII addresses: it does not offer SMTPUTF8',
  ],
  'no-such-mailbox': ['Такого ящика нет ({detail})', 'No such mailbox ({detail})'],
  'mailbox-full': ['Ящик переполнен ({detail})', 'The mailbox is full ({detail})'],

  bounced: ['Письмо вернулось ({status})', 'A mail bounced ({status})'],
  complained: ['Пожаловался на письмо', 'Complained of a mail'],
  suppressed: ['Этот адрес отключён раньше', 'This address was suppressed earlier'],
  reported: ['Отмечен как недоступный', 'Marked as unreachable'],

  'webhook-refused': ['Получатель ответил ошибкой {status}', 'The receiver answered with the error {status}'],
  'webhook-redirects': [
    'Адрес перенаправляет на другой ({status}): укажите конечный',
    'The address redirects to another ({status}): give the final one',
  ],
  'webhook-gone': [
    'Получатель ответил 410 и просит больше не присылать',
    'The receiver answered 410, which asks for no more',
  ],
  'webhook-timeout': ['Получатель не ответил за {seconds} с', 'The receiver did not answer within {seconds} s'],
  'webhook-unreachable': ['Нет соединения с получателем ({detail})', 'No connection to the receiver ({detail})'],
  'webhook-slow': ['Получатель отвечал {seconds} с', 'The receiver took {seconds} s to answer'],
  'webhook-behind': ['Событие ждёт своей очереди {seconds} с', 'An event has waited {seconds} s for its turn'],
  'webhook-held': [
    'Приостановлен после восстановления: часть событий могла уже уйти',
    'Held after a restore: some events may have gone already',
  ],

  'deal-without-chat': ['Чат сделки не появился за {seconds} с', 'The deal had no chat within {seconds} s'],
  'record-invalid': ['Запись не подходит под контракт ({detail})', 'The record breaks the contract ({detail})'],

  'not-given': ['Причина не названа', 'No reason was given'],
  various: ['Другие причины', 'Other reasons'],
  other: ['{detail}', '{detail}'],
};

const isOne = (entry: Wording | readonly Wording[]): entry is Wording => typeof entry[0] === 'string';

/** What a person's own values can do to a copy. A reason keeps only the refusal's code, which reads as English. */
const spoiltCopies: Partial<Record<string, string>> = {
  'content-empty': 'сообщение пустое',
  'text-too-long': 'текст слишком длинный',
  'caption-too-long': 'подпись слишком длинная',
  'copy-too-large': 'сообщение слишком большое',
  'text-malformed': 'в тексте повреждённый символ',
  'entity-invalid': 'форматирование не подходит',
  'entities-too-long': 'ссылки слишком длинные',
  'url-invalid': 'ссылка не подходит',
  'button-empty': 'у кнопки нет надписи',
  'poll-incomplete': 'в опросе пустая строка',
  'poll-text-too-long': 'строка опроса слишком длинная',
} satisfies Partial<Record<ContentRefusalCode, string>>;

/** `say` picks the reader's language. */
export function wordReason(reason: Reason, say: (ru: string, en: string) => string): string {
  const entry = wordings[reason.code];
  const refusal = spoiltCopies[reason.values?.refusal ?? ''] ?? '{refusal}';
  const templates = (isOne(entry) ? [entry] : entry).map(([ru, en]) => say(ru.replace('{refusal}', refusal), en));
  return fillIn(templates, reason, (cause) => wordReason(cause, say));
}
