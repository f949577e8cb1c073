import { contentRefusals } from '../../../wording/content-refusals.js';

/**
 * The Russian of refusals whose English, as the API gives it, is plain enough. `<key>` stands for one of the `details`.
 */
export const rareRefusals: Partial<Record<string, string>> = {
  ...Object.fromEntries(Object.entries(contentRefusals).map(([code, [russian]]) => [code, russian])),
  'asset-private': 'Закрытый файл читателям не виден. Загрузите его как обычный',
  'attachments-too-large': 'Вложения вместе слишком велики',
  'browser-link-unavailable': 'Здесь не может стоять {{browser_url}}',
  'content-of-another-channel': 'Это сообщение написано для другого канала',
  'data-missing': 'В данных сообщения нет значения для {{<name>}}',
  'layout-with-html': 'Оформление выбирают только для письма без HTML',
  'logo-not-picture': 'Логотип должен быть картинкой PNG, JPEG или GIF',
  'markdown-with-html': 'Письмо пишут либо в Markdown, либо в HTML. Рамке из HTML нужно место {{content}}',
  'paid-not-for-email': 'Платные рассылки бывают только в Telegram',
  'template-not-found': 'Такого шаблона нет',
  'file-not-found': 'Такого файла нет',
  'file-not-given': 'Telegram не отдаёт этот файл: боты получают только файлы до 20 МБ',

  'segment-not-found': 'Сегмента «<name>» нет',
  'segment-circular': 'Сегмент «<name>» включал бы сам себя',
  'segment-too-large':
    'Вместе с сегментами, которые в нём названы, в сегменте может быть до <parts> частей и до <fields> условий по полям',
  'broadcast-not-sent': 'Рассылка из условия не отправлена и не запланирована',

  'approval-outdated': 'Рассылка изменилась после этого запроса. Посмотрите её ещё раз',
  'channel-not-amendable': 'Отправленные письма нельзя отозвать или исправить. Оставшиеся можно отменить или изменить',
  'not-a-campaign': 'Это есть только у рассылки по почте',
  'leader-suspended': 'Этот лидер отстранён',
  'quota-used-up': 'У лидера на сегодня не осталось рассылок: в день можно <limit>',
  'message-not-found': 'Такого сообщения нет',
  'message-cancelled': 'Это сообщение отменено',
  'publication-is-series': 'Это серия: выберите один из её постов',
  'publication-not-series': 'Это отдельный пост, а не серия',
  'conversation-not-found': 'С этим человеком нет переписки',

  'merge-with-self': 'Выберите другую запись',
  'invalid-map': 'Так сопоставить столбцы нельзя. Выберите для них другие значения',
  'unknown-encoding': 'Такая кодировка неизвестна',
  'period-invalid': 'Период кончается раньше, чем начинается',
  'bot-not-found': 'Такого бота нет в настройках',
  'delivery-not-found': 'У этого вебхука нет такой доставки',
  'reactor-not-found': 'Такого обработчика нет',
  MSG_DOCUMENT_CARD_INVALID: 'Запись по-прежнему не подходит под контракт',
  CUSTOM_EVENT_INVALID: 'Запись по-прежнему не подходит под контракт',

  unauthorized: 'Сеанс закончился. Войдите снова',
  'cross-site-request': 'Это работает только со страниц самой консоли',
  'outside-scope': 'Права этого ключа такого не позволяют',
  'operator-only': 'Это доступно только оператору',
  'admin-only': 'Это доступно только администратору',
  'key-not-found': 'Такого ключа нет',
  'not-a-user': 'Пароль есть только у пользователя',
  'route-not-found': 'Сервис не знает такого запроса. Обновите страницу',
  'body-incomplete': 'Связь оборвалась, и запрос дошёл не целиком. Повторите',
  'body-too-deep': 'В запросе слишком глубокая вложенность',
  'body-too-many-values': 'В запросе слишком много значений',
};
