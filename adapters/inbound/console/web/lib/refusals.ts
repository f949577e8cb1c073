import { wordFault } from '../../../wording/faults.js';
import { wordInvalid } from './invalid-input.js';
import { rareRefusals } from './rare-refusals.js';
import { wordCode } from './reasons.js';
import type { Problem } from './types.js';
import { say } from './words.js';

type Details = NonNullable<Problem['details']>;

const movedOn = say(
  'Статус уже изменился, и это больше нельзя сделать',
  'Its status has changed, so this can no longer be done',
);

/** By code. The API's own sentences are for programmers: they name keys and statuses. */
const words: Partial<Record<string, string | ((details: Details, field?: string) => string)>> = {
  'content-empty': say('Добавьте текст или файл', 'Add some text or a file'),
  'content-incomplete': say('Нужны тема и текст письма', 'An email needs a subject and a body'),
  'content-too-large': say(
    'Письмо слишком большое. Картинки загружайте отдельно',
    'The email is too large. Upload its images separately',
  ),
  'text-too-long': say('Текст длиннее 4096 знаков', 'The text is over 4096 characters'),
  'caption-too-long': say('Подпись к файлу длиннее 1024 знаков', 'A file’s caption is over 1024 characters'),
  'too-many-entities': say('Оформленных фрагментов больше ста', 'More than a hundred pieces are formatted'),
  'url-invalid': say(
    'Нужна полная ссылка без пробелов, например https://example.org',
    'Write a whole link without spaces, such as https://example.org',
  ),
  'album-too-large': say('В альбоме не больше 10 файлов', 'An album holds at most 10 files'),
  'album-mixed': say(
    'В альбоме могут быть фото и видео, или только документы, или только аудио',
    'An album holds photos and videos, or only documents, or only audio',
  ),
  'album-with-buttons': say('У альбома не бывает кнопок', 'An album cannot have buttons'),
  'text-not-allowed': say(
    'У стикера, видеосообщения и опроса не бывает текста',
    'A sticker, a video note or a poll cannot have text',
  ),
  'media-not-visual': say(
    'Спойлер и подпись сверху бывают только у фото, видео и анимации',
    'Only a photo, video or animation can be a spoiler, or have its caption above',
  ),
  'person-unreachable': say(
    'Человек заблокировал бота или удалён, и ответ до него не дойдёт',
    'This person has blocked the bot or was deleted, so no answer can reach them',
  ),
  'conversation-moved-on': say(
    'Пришло новое сообщение. Сначала прочитайте его',
    'A new message has arrived. Read it first',
  ),
  'button-field-invalid': say(
    'Нужно название поля, без пробелов по краям',
    'Give a field’s name, with no space at either end',
  ),
  'poll-incomplete': say('Заполните вопрос и все варианты', 'Fill in the question and every option'),
  'poll-text-too-long': ({ limit = '' }) => say(`Не длиннее ${limit} знаков`, `At most ${limit} characters`),
  'poll-not-changeable': say(
    'Опрос уже рассылается, и его варианты менять нельзя',
    'The poll has begun to go out, so its options cannot change',
  ),
  'button-empty': say('У кнопки нет надписи', 'A button has no label'),
  'placeholder-malformed': say(
    'Подстановка пишется так: {{name}} или {{name|друг}}',
    'A placeholder is written {{name}} or {{name|friend}}',
  ),
  'placeholder-misplaced': say(
    'Подстановка может стоять в тексте, а в ссылке — только после адреса сайта',
    'A placeholder may stand in the text, and in a link only after the site’s address',
  ),
  'placeholder-unknown': ({ name = '', known = '' }) =>
    say(`Поля {{${name}}} нет ни у кого. Есть: ${known}`, `Nobody has the field {{${name}}}. There are: ${known}`),
  'field-unknown': ({ name = '' }) =>
    say(
      `Поля «${name}» нет ни у кого, и условию отвечали бы все`,
      `Nobody has the field “${name}”, so everyone would match`,
    ),
  'quiet-hours-empty': say('Начало и конец тихих часов совпадают', 'Quiet hours begin and end at the same time'),
  'media-not-correctable': say(
    'Файлы в отправленном сообщении заменить нельзя',
    'The files of a sent message cannot be replaced',
  ),
  'asset-empty': say('Файл пуст', 'The file is empty'),
  'asset-not-found': say('Файл пропал: загрузите его снова', 'The file is gone: upload it again'),
  'asset-wrong-kind': say(
    'Содержимое файла не соответствует его расширению',
    'The file is not what its extension says',
  ),
  'photo-dimensions': say(
    'Telegram не примет это фото: ширина и высота вместе — до 10 000 точек, одна сторона — не более чем в 20 раз длиннее другой',
    'Telegram will not take this photo: its sides may total 10,000 pixels, and one may be 20 times the other',
  ),
  'body-too-large': say('Слишком большой файл или текст', 'The file or the text is too large'),

  'version-stale': say(
    'Это только что изменили. Посмотрите ещё раз и повторите',
    'This has just been changed. Look it over, and try again',
  ),
  'idempotency-key-reused': say(
    'Прошлая попытка уже сработала. Проверьте результат, прежде чем повторять',
    'Your earlier try went through. Check the result before you try again',
  ),
  'broadcast-not-found': say('Такой рассылки нет', 'There is no such broadcast'),
  'broadcast-started': say('Рассылка уже началась', 'The broadcast has begun'),
  'broadcast-done': say('Рассылка уже закончилась', 'The broadcast has ended'),
  'broadcast-cancelled': say('Рассылка уже отменена', 'The broadcast has been cancelled'),
  'broadcast-recalled': say('Эта рассылка отозвана', 'This broadcast was recalled'),
  'already-approved': say('Её уже одобрили', 'It has been approved already'),
  'already-rejected': say('Её уже отклонили', 'It has been rejected already'),
  'reason-invalid': ({ limit = '' }) =>
    say(`Напишите причину, до ${limit} знаков`, `Give a reason of up to ${limit} characters`),
  'correction-awaiting-approval': say(
    'Сначала одобрите или отклоните исправление',
    'Its correction must be approved or rejected first',
  ),
  'author-suspended': say(
    'Автор отстранён. Восстановите его в разделе «Лидеры»',
    'Its author is suspended. Reinstate them under Leaders',
  ),
  'placeholder-not-name': say(
    'Здесь можно подставить только {{name}} или {{name|друг}}',
    'The only placeholder here is {{name}}, or {{name|friend}}',
  ),
  'broadcast-not-draft': movedOn,
  'not-awaiting-approval': movedOn,
  'recipient-not-unknown': say('По этому получателю уже всё решено', 'This recipient has been settled already'),
  'ledger-expired': say(
    'Список получателей удалён по сроку хранения, остались только итоги',
    'The list of recipients has expired, and only the counts are kept',
  ),
  'segment-expired': say(
    'Список получателей той рассылки удалён по сроку хранения. Уберите это условие из сегмента',
    'That broadcast’s list of recipients has expired. Take that condition out of the segment',
  ),
  'message-expired': say('Это сообщение удалено по сроку хранения', 'This message has expired'),
  'recipient-not-found': say('Этого человека нет среди получателей', 'This person is not among the recipients'),
  'correction-empty': say('В исправлении ничего нет', 'The correction is empty'),
  'no-such-dead-run': say('У этой рассылки нет такой серии возвратов', 'This campaign had no such run of bounces'),
  'publication-not-found': say('Такого поста нет', 'There is no such post'),
  'publication-publishing': say('Пост как раз отправляется', 'The post is being sent right now'),
  'publication-published': say('Пост уже вышел', 'The post has been published'),
  'publication-cancelled': say('Пост или серия уже отменены', 'The post or series has been cancelled'),
  'publication-recalled': say('Этот пост отозван', 'This post was recalled'),
  'publication-expired': say('Срок этого поста истёк', 'This post has expired'),
  'publication-not-unknown': say('По этому посту уже всё решено', 'This post has been settled already'),
  'publication-out-of-reach': say(
    'Номер этого сообщения неизвестен. Исправьте или удалите его в самом чате',
    'This post’s message is not known. Edit or delete it in the chat itself',
  ),
  'telegram-unavailable': say('Telegram не отвечает. Повторите позже', 'Telegram does not answer. Try again later'),
  'chat-not-found': (_, field) =>
    field === 'chatId'
      ? say(
          'Бот не видит такого канала или группы. Сделайте его там администратором',
          'The bot sees no such channel or group. Make it an administrator there',
        )
      : say('У этой сделки нет чата', 'This deal has no chat'),
  'send-at-past': say('Это время уже прошло', 'That time has passed'),
  'expires-too-early': say('К этому времени срок поста истечёт', 'The post expires before that time'),
  'repeat-never': say('По такому расписанию не выйдет ни один пост', 'This schedule would post nothing'),

  'subscriber-not-found': say('Такого подписчика нет', 'There is no such subscriber'),
  'subscriber-erased': say(
    'Это данные стёртого человека; вернуть его может только его /start или подтверждённая подписка',
    'This belongs to someone who was erased; only their own /start or confirmed sign-up brings them back',
  ),
  'address-taken': say('Этот адрес уже есть у другого человека', 'Someone else has this address'),
  'merge-addresses-differ': ({ kind }) =>
    say(
      `У них разные ${kind === 'email' ? 'адреса почты' : 'Telegram id'}, а у человека может быть один. Сначала уберите лишний`,
      `They have different ${kind === 'email' ? 'emails' : 'Telegram ids'}, and a person has one. Clear the spare one first`,
    ),
  'merge-away-leader': say(
    'Оба — лидеры. Сначала перенесите структуру одного из них и сделайте его участником',
    'Both are leaders. First move the team of one, and make them a member',
  ),
  'not-a-leader': say('Этот человек не лидер', 'This person is not a leader'),
  'suppressed-by-complaint': say(
    'Владелец адреса пожаловался на письмо, поэтому блокировка остаётся',
    'The owner of this address complained of a mail, so it stays suppressed',
  ),
  'suppression-cause-unknown': say(
    'По журналу не видно, что причиной был возврат письма, поэтому блокировка остаётся',
    'The log does not show that a bounce was the cause, so it stays suppressed',
  ),
  'no-address': say('У этого человека нет адреса в этом канале', 'This person has no address on this channel'),
  'bot-not-started': say('Этот человек не запускал этого бота', 'This person has not started this bot'),
  'consent-withdrawn': say(
    'Это согласие отозвано. Вернуть его можно только по просьбе самого человека',
    'This consent was withdrawn, and is restored only at their own wish',
  ),
  'field-not-found': say('Такого поля нет', 'There is no such field'),
  'list-not-found': say('Такого списка нет', 'There is no such list'),
  'list-name-taken': say('Список с таким названием уже есть', 'A list has this name already'),
  'list-in-use': say(
    'Этот список указан в незаконченной рассылке. Дождитесь её конца или отмените её',
    'A broadcast that has not ended names this list. Wait for it, or cancel it',
  ),
  'list-in-sequence': ({ name = '' }) =>
    say(
      `Этот список указан в цепочке «${name}». Сначала измените её или дождитесь, пока она добавит выбранных людей`,
      `The sequence “${name}” names this list. Change it first, or let it finish enrolling its audience`,
    ),
  'sequence-not-found': say('Такой цепочки нет', 'There is no such sequence'),
  'sequence-paused': say('Сначала включите цепочку', 'Turn the sequence on first'),
  'sequence-too-large': say(
    'Цепочка слишком большая: разделите её на две',
    'The sequence is too large: split it in two',
  ),
  'step-not-found': say('Такого шага нет', 'There is no such step'),
  'enrolment-under-way': say('Предыдущие люди ещё добавляются', 'The last audience is still being enrolled'),
  'count-changed': say(
    'Людей стало больше. Проверьте число и повторите',
    'More people would enter now. Check the count, and try again',
  ),
  'list-left': say('Человек сам ушёл из этого списка', 'They left this list themselves'),

  'not-a-member': say('Этот человек не участвует в сделке', 'This person is not a member of the deal'),
  'dead-letter-not-found': say('Такой необработанной записи нет', 'There is no such dead letter'),
  'already-replayed': say('Эта запись уже обработана', 'This dead letter has been replayed'),

  'outside-role': say('Ваша роль этого не позволяет', 'Your role does not allow this'),
  'wrong-password': (_, field) =>
    field === 'current'
      ? say('Нынешний пароль не подходит', 'That is not your present password')
      : say('Логин или пароль не подходит', 'The login or the password is wrong'),
  'too-many-guesses': say(
    'Слишком много попыток. Подождите до 10 минут.',
    'Too many tries. Wait for up to 10 minutes.',
  ),
  'password-length': ({ min = '', max = '' }) =>
    say(`В пароле должно быть от ${min} до ${max} знаков`, `A password has ${min} to ${max} characters`),
  'password-weak': say(
    'Пароль не должен совпадать с логином или повторять несколько знаков',
    'A password must not be the login, or a few characters repeated',
  ),
  'setup-link-dead': say(
    'Эта ссылка уже использована, заменена или устарела. Попросите у администратора новую',
    'This link was used, was replaced or has expired. Ask an administrator for another',
  ),
  'login-invalid': say(
    'В логине могут быть буквы, цифры и знаки . _ @ + -, без пробелов, всего до 64',
    'A login has up to 64 letters, digits and the signs . _ @ + -, and no spaces',
  ),
  'login-taken': say('Этот логин уже занят', 'Another user has this login'),
  'last-administrator': say(
    'Это последний администратор. Сначала добавьте другого',
    'This is the last administrator. Add another one first',
  ),
  'user-disabled': say('Сначала откройте этому пользователю доступ', 'Enable this user first'),
  'user-not-found': say('Этот пользователь уже удалён', 'This user has been removed'),

  'webhook-not-found': say(
    'Такого вебхука нет: возможно, он удалён',
    'There is no such webhook: it may have been deleted',
  ),
  'too-many-webhooks': ({ limit = '' }) =>
    say(
      `Вебхуков уже ${limit}, это предел. Сначала удалите один`,
      `There are ${limit} webhooks, which is the limit. Delete one first`,
    ),
  'too-many-secrets': say(
    'Слишком много прежних секретов ещё действует. Дождитесь их конца или отключите их сразу',
    'Too many old secrets are still good. Wait for them to end, or end them at once',
  ),

  'sender-not-found': say('Такого отправителя нет в настройках', 'The settings name no such sender'),
  'email-off': wordCode('email-off'),
  'public-url-unset': wordCode('public-url-unset'),
  'store-unavailable': say(
    'Хранилище недоступно. Повторите через несколько секунд',
    'The store is unavailable. Try again in a few seconds',
  ),
  'internal-error': say(
    'Внутренняя ошибка. Причина записана в журнал сервера',
    'Something went wrong. The cause is in the service’s log',
  ),
};

/** A refusal in the reader's language. A code that this build does not know keeps the API's English. */
export function wordRefusal({ code = '', detail, field, details = {} }: Partial<Problem> & { detail: string }): string {
  const worded = words[code];
  if (worded) return typeof worded === 'string' ? worded : worded(details, field);
  if (/^(invalid-(request|subscriber|list|source)|repeat-invalid)$/.test(code)) return wordInvalid(field, details);
  if (details.status !== undefined) return movedOn;
  const russian = rareRefusals[code]?.replace(/<(\w+)>/g, (_, key: string) => String(details[key] ?? ''));
  return russian && details.fault === undefined ? say(russian, detail) : wordFault(detail, details, say);
}
