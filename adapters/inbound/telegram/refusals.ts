import type { Refusal } from '../../../domain/kernel/result.js';
import { contentRefusals } from '../wording/content-refusals.js';
import { wordFault } from '../wording/faults.js';
import { excerpt, type Say, type Words } from './words.js';

/** `<key>` stands for that entry of the refusal's `details`. */
const others: Record<string, Words> = {
  'not-a-leader': ['Это доступно только лидерам.', 'Only leaders can do this.'],
  'paused-by-another': [
    'Эту рассылку приостановили не вы, и продолжить её может только оператор.',
    'Someone else paused this broadcast, so only the operator can resume it.',
  ],
  'admin-only': ['Это доступно только администраторам.', 'Only administrators can do this.'],
  'leader-suspended': [
    'Администратор приостановил ваши рассылки. Обратитесь к нему.',
    'An administrator has suspended your broadcasts. Please speak to them.',
  ],
  'quota-used-up': [
    'На сегодня рассылок не осталось: в день можно <limit>. Следующую можно будет создать завтра.',
    'No broadcasts are left today: the daily quota is <limit>. You can make the next one tomorrow.',
  ],
  'broadcast-awaiting-approval': ['Рассылка ждёт согласования.', 'The broadcast awaits approval.'],
  'correction-awaiting-approval': [
    'Сначала администратор решит об исправлении.',
    'A correction of it awaits approval.',
  ],
  'broadcast-rejected': ['Рассылка отклонена: измените её текст.', 'The broadcast was rejected: change its text.'],
  'already-approved': ['Её уже одобрили.', 'It has been approved already.'],
  'already-rejected': ['Её уже отклонили.', 'It has been rejected already.'],
  'not-awaiting-approval': ['Она больше не ждёт согласования.', 'It no longer awaits approval.'],
  'approval-outdated': [
    'Рассылка с тех пор изменилась: смотрите более новый запрос.',
    'The broadcast has changed since: see the newer request.',
  ],
  'reason-invalid': ['Напишите причину, до <limit> симв.', 'Type a reason of up to <limit> characters.'],
  'not-own-structure': ['Лидер пишет только своей структуре.', 'A leader writes only to their own structure.'],
  'subscriber-not-found': ['Такого человека нет.', 'There is no such person.'],
  'ledger-expired': [
    'Это давняя рассылка: список её получателей удалён, остались только итоги.',
    'This broadcast is old: its list of recipients has expired, and only the counts are kept.',
  ],
  'segment-expired': [
    'Этот сегмент опирается на давнюю рассылку, список получателей которой удалён. Выберите другой.',
    'This segment asks about an old broadcast, whose list of recipients has expired. Choose another.',
  ],
  'broadcast-not-found': ['Такой рассылки нет.', 'There is no such broadcast.'],
  'broadcast-done': ['Рассылка уже завершена.', 'The broadcast has finished.'],
  'broadcast-cancelled': ['Рассылка уже отменена.', 'The broadcast was cancelled.'],
  'broadcast-failed': ['Рассылка остановлена из-за ошибки.', 'The broadcast has stopped with an error.'],
  'broadcast-recalled': ['Рассылка отозвана.', 'The broadcast was recalled.'],
  'broadcast-draft': ['Это ещё черновик.', 'It is still a draft.'],
  'not-joined': ['Чтобы начать, нажмите /start', 'To begin, press /start'],
  'not-an-editor': [
    'Telegram не подтверждает, что вы можете публиковать в этом чате. Администраторами там должны быть и вы, и бот.',
    'Telegram does not say that you may post in this chat. Both you and the bot must be administrators there.',
  ],
  'chat-not-found': [
    'Бот не видит такого канала или группы. Сделайте его там администратором.',
    'The bot sees no such channel or group. Make it an administrator there.',
  ],
  'telegram-unavailable': [
    'Не удалось спросить у Telegram о ваших правах. Повторите чуть позже.',
    'Telegram could not be asked about your rights. Try again shortly.',
  ],
  'publication-not-found': [
    'Такого поста нет, либо вы или бот больше не администратор его канала.',
    'There is no such post, or you or the bot no longer administer its channel.',
  ],
  'publication-publishing': ['Пост уже отправляется.', 'The post is being sent.'],
  'publication-published': ['Пост уже опубликован.', 'The post has been published.'],
  'publication-cancelled': ['Пост отменён.', 'The post was cancelled.'],
  'publication-recalled': ['Пост отозван.', 'The post was recalled.'],
  'publication-expired': [
    'Срок этого поста истёк. Продлить его можно через API.',
    'This post has expired. Its expiry can be changed through the API.',
  ],
  'publication-out-of-reach': [
    'Бот не знает номера этого сообщения. Исправьте или удалите его в самом чате.',
    'The bot does not know which message this is. Edit or delete it in the chat itself.',
  ],
  'publication-is-series': ['Это серия: выберите один из её постов.', 'This is a series: choose one of its posts.'],
  'publication-not-series': ['Это отдельный пост, а не серия.', 'This is a single post, not a series.'],
  'repeat-never': ['По такому расписанию не выйдет ни один пост.', 'This schedule would post nothing.'],
  'send-at-past': ['Это время уже прошло.', 'That time has passed.'],
  'correction-empty': ['В исправлении ничего нет.', 'The correction is empty.'],
  'media-not-correctable': [
    'Файлы в отправленном сообщении заменить нельзя.',
    'The files of a sent message cannot be replaced.',
  ],
  'channel-not-amendable': [
    'Отправленные письма нельзя отозвать или исправить.',
    'Sent mail cannot be recalled or corrected.',
  ],
  'author-suspended': ['Автор этой рассылки отстранён.', 'The author of this broadcast is suspended.'],
  'broadcast-started': ['Рассылка уже началась.', 'The broadcast has begun.'],
  'public-url-unset': [
    'Для этого нужен внешний адрес сервиса. Попросите администратора задать VESTNIK_PUBLIC_URL.',
    "This needs the service's public address. Ask an administrator to set VESTNIK_PUBLIC_URL.",
  ],
  'segment-not-found': [
    'Сегмента «<name>» больше нет. Выберите другой.',
    'The segment "<name>" no longer exists. Choose another.',
  ],
  'segment-circular': [
    'Сегмент «<name>» включает сам себя. Выберите другой.',
    'The segment "<name>" includes itself. Choose another.',
  ],
  'segment-too-large': [
    'В этом сегменте слишком много условий. Выберите другой.',
    'This segment has too many conditions. Choose another.',
  ],
  'broadcast-not-sent': [
    'Этот сегмент опирается на рассылку, которой не было. Выберите другой.',
    'This segment asks about a broadcast that was never sent. Choose another.',
  ],
  'field-unknown': [
    'Этот сегмент опирается на поле «<name>», которого ни у кого нет. Выберите другой.',
    'This segment asks about the field "<name>", which nobody has. Choose another.',
  ],
  'data-missing': [
    'Для подстановки {{<name>}} нет значения. Уберите её или добавьте запасное: {{<name>|нет}}.',
    'The placeholder {{<name>}} has no value. Remove it, or give a fallback: {{<name>|none}}.',
  ],
  'no-address': ['У этого человека не указан Telegram.', 'This person has no Telegram id.'],
  'bot-not-started': ['Этот человек не запускал этого бота.', 'This person has not started this bot.'],
  'subscriber-erased': ['Данные этого человека стёрты.', "This person's data has been erased."],
  'version-stale': [
    'Это только что изменили. Посмотрите ещё раз и повторите.',
    'This has just been changed. Look it over, and try again.',
  ],
  'idempotency-key-reused': [
    'Прошлая попытка уже сработала. Проверьте результат, прежде чем повторять.',
    'Your earlier try went through. Check the result before you try again.',
  ],
  'operator-only': ['Это доступно только оператору.', 'Only the operator can do this.'],
  'not-yourself': ['Это может сделать только сам человек.', 'Only that person can do this.'],
  'publication-unknown': [
    'Неизвестно, появился ли этот пост. Сначала ответьте на это в /posts.',
    'Whether this post appeared is not known. Answer that first, in /posts.',
  ],
  'publication-not-unknown': ['На этот вопрос уже ответили.', 'This question has been answered.'],
  'expires-too-early': ['К этому времени срок поста истечёт.', 'The post will have expired by then.'],
  'button-unreadable': ['В строке <line> должны быть надпись и ссылка.', 'Line <line> must hold a label and a link.'],
  'time-unreadable': ['Не удалось разобрать дату и время.', 'That does not read as a date and time.'],
  'time-impossible': ['Такой даты или такого времени не бывает.', 'There is no such date or time.'],
  'time-too-far': [
    'До этого времени больше <limit> лет. Проверьте год.',
    'That is more than <limit> years away. Check the year.',
  ],
  'audience-empty': [
    'В этом сегменте рассылку сейчас никто не получит. Выберите другой.',
    'Nobody in this segment can be reached now. Choose another.',
  ],
  'leader-replies-off': [
    'Сейчас на сообщения отвечает администратор.',
    'An administrator answers messages at present.',
  ],
  'not-own-conversation': [
    'Это сообщение не от человека из вашей структуры.',
    'This message is not from someone in your structure.',
  ],
  'person-unreachable': ['Человек заблокировал бота или удалён.', 'This person has blocked the bot, or was deleted.'],
  'button-unknown': ['Эта кнопка не работает.', 'This button does not work.'],
  'poll-not-changeable': [
    'Опрос уже рассылается, и менять его нельзя.',
    'The poll has begun to go out, and cannot be changed.',
  ],
  'time-past': ['Это время уже прошло.', 'That time has passed.'],
  'time-skipped': [
    'В этот день часы переводят вперёд, и такого времени не будет.',
    'The clocks go forward that day and skip that time.',
  ],
};

const known = new Map<string, Words>(Object.entries({ ...contentRefusals, ...others }));
const maxDetailLength = 400;

const russianOfKind: Record<Refusal['kind'], string> = {
  invalid: 'Это не подходит',
  'not-found': 'Этого больше нет',
  forbidden: 'Вам это недоступно',
  conflict: 'Сейчас это сделать нельзя',
  stale: 'Это только что изменили',
  limited: 'Слишком часто, повторите позже',
};

/** The use case's sentence is English, so a Russian reader gets the kind of refusal, and its code to quote. */
function wordUnlisted({ kind, code, message, details }: Refusal, say: Say): string {
  return details?.fault === undefined
    ? say(`${russianOfKind[kind]} (${code}).`, message)
    : wordFault(message, details, say);
}

export function wordRefusal(refusal: Refusal, say: Say): string {
  const { code, details = {} } = refusal;
  const words = known.get(code);
  if (!words) return excerpt(wordUnlisted(refusal, say), maxDetailLength);
  return say(...words).replace(/<(\w+)>/g, (_, key: string) => excerpt(String(details[key] ?? ''), maxDetailLength));
}

/** A refusal as a line of a screen. */
export const refusalNotice = (refusal: Refusal, say: Say): string => `⚠️ ${wordRefusal(refusal, say)}`;
