import type { Audience, Content, Subscriber } from './types.js';
import { say } from './words.js';

const labels: Partial<Record<string, string>> = {
  telegram: 'Telegram',
  email: say('Почта', 'Email'),
  marketing: say('Маркетинг', 'Marketing'),
  urgent: say('Срочное', 'Urgent'),
  digest: say('Дайджест', 'Digest'),
  report: say('Отчёт', 'Report'),
  draft: say('Черновик', 'Draft'),
  'awaiting-approval': say('На согласовании', 'Awaiting approval'),
  rejected: say('Отклонено', 'Rejected'),
  scheduled: say('Запланировано', 'Scheduled'),
  sending: say('Отправляется', 'Sending'),
  paused: say('На паузе', 'Paused'),
  done: say('Готово', 'Done'),
  cancelled: say('Отменено', 'Cancelled'),
  failed: say('Ошибка', 'Failed'),
  pending: say('Ожидает', 'Pending'),
  sent: say('Отправлено', 'Sent'),
  skipped: say('Пропущено', 'Skipped'),
  unknown: say('Неизвестно', 'Unknown'),
  opened: say('Открыли', 'Opened'),
  clicked: say('Перешли', 'Clicked'),
  replied: say('Ответили', 'Replied'),
  bounced: say('Возврат', 'Bounced'),
  unsubscribed: say('Отписка', 'Unsubscribed'),
  publishing: say('Публикуется', 'Publishing'),
  published: say('Опубликовано', 'Published'),
  stopped: say('Остановлено', 'Stopped'),
  'switched-off': say('Выключено', 'Off'),
  running: say('Идёт', 'Running'),
  ready: say('Работает', 'Working'),
  waiting: say('Ждёт', 'Waiting'),
  down: say('Недоступен', 'Down'),
  stalled: say('Очередь стоит', 'Stalled'),
  undriven: say('Нет отправителя', 'No sender'),
  off: say('Выключен', 'Off'),
  active: say('Активен', 'Active'),
  unconfirmed: say('Не подтверждён', 'Unconfirmed'),
  deleted: say('Удалён', 'Deleted'),
  erased: say('Стёрт', 'Erased'),
  member: say('Участник', 'Member'),
  leader: say('Лидер', 'Leader'),
  'sequence-step': say('Шаг цепочки', 'Step of a sequence'),
  broadcast: say('Рассылка', 'Broadcast'),
  message: say('Сообщение', 'Message'),
  publication: say('Пост', 'Post'),
  post: say('Пост', 'Post'),
  series: say('Серия', 'Series'),
  'publication-pin': say('Закрепление поста', 'Pinning a post'),
  'broadcast-amendment': say('Отзыв или исправление рассылки', 'Recall or correction of a broadcast'),
  'publication-amendment': say('Отзыв или исправление поста', 'Recall or correction of a post'),
  recalled: say('Отозвано', 'Recalled'),
  recall: say('Отзыв', 'Recall'),
  correction: say('Исправление', 'Correction'),
  photo: say('Фото', 'Photo'),
  video: say('Видео', 'Video'),
  animation: say('Анимация', 'Animation'),
  document: say('Документ', 'Document'),
  audio: say('Аудио', 'Audio'),
  voice: say('Голосовое сообщение', 'Voice message'),
  video_note: say('Видеосообщение', 'Video note'),
  sticker: say('Стикер', 'Sticker'),
  relay: say('Ответ человека его лидеру', 'A reply, to the person’s leader'),
  closed: say('Закрыто', 'Closed'),
  open: say('Открыто', 'Open'),
  replayed: say('Повторено', 'Replayed'),
  discarded: say('Отброшено', 'Discarded'),
  completed: say('Выполнено', 'Completed'),
  delivered: say('Доставлено', 'Delivered'),
  working: say('Работает', 'Working'),
  slow: say('Отстаёт', 'Slow'),
  failing: say('Не принимает', 'Failing'),
  gone: say('Отказался', 'Gone'),
  held: say('Приостановлен', 'Held'),
  overdue: say('Просрочено', 'Overdue'),
};

/** Enums in answers may grow, so a value without a label is shown as it is. */
export const label = (value: string): string => labels[value.toLowerCase()] ?? value;

export const optionsOf = <Value extends string>(values: readonly Value[]): [Value, string][] =>
  values.map((value) => [value, label(value)]);

export const nameOf = ({ name, email, id }: Subscriber): string => name ?? email ?? id;

const maxTitleLength = 70;

export function titleOf({ subject, text = '', media, poll }: Content): string {
  const line = (subject ?? poll?.question ?? text.trim().split('\n')[0] ?? '').replace(
    /\{\{\s*([^|}]*)[^}]*\}\}/g,
    '[$1]',
  );
  if (line === '') return label(media?.[0]?.type ?? 'message');
  return line.length > maxTitleLength ? `${Array.from(line).slice(0, maxTitleLength).join('')}…` : line;
}

/** A broadcast goes by its name if it has one. */
export const nameOrTitle = ({ name, content }: { name?: string | null; content: Content }): string =>
  name ?? titleOf(content);

export function describeScope(
  { lists, leaderId, excludeLists = [] }: Audience,
  leaderName: string,
  titleOfList: (key: string) => string,
): string {
  return [
    lists
      ? `${say('Списки', 'Lists')}: ${lists.map(titleOfList).join(', ')}`
      : leaderId
        ? `${say('Структура', 'Structure')}: ${leaderName}`
        : say('Все', 'Everyone'),
    excludeLists.length > 0 && `${say('кроме', 'except')} ${excludeLists.map(titleOfList).join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
