import { type Role, roleWords } from '../access/words.js';
import type { Item } from '../lib/types.js';
import { say } from '../lib/words.js';

type Entry = Item<'GET /audit'>;
type Action = Entry['action'];
type SubjectType<Name = Action> = Name extends `${infer Type}.${string}` ? Type : never;

const actions: Record<Action, [ru: string, en: string]> = {
  'session.signed-in': ['Вход', 'Signed in'],
  'session.signed-out': ['Выход', 'Signed out'],
  'user.sign-in-failed': ['Неудачная попытка входа', 'Refused a sign-in'],
  'user.added': ['Добавлен пользователь', 'Added a user'],
  'user.renamed': ['Изменено имя пользователя', 'Renamed a user'],
  'user.role-changed': ['Изменена роль', 'Changed a role'],
  'user.disabled': ['Закрыт доступ', 'Disabled a user'],
  'user.enabled': ['Открыт доступ', 'Enabled a user'],
  'user.removed': ['Удалён пользователь', 'Removed a user'],
  'user.link-issued': ['Выдана ссылка для пароля', 'Issued a password link'],
  'user.password-set': ['Задан пароль', 'Set a password'],
  'key.issued': ['Выдан ключ', 'Issued a key'],
  'key.revoked': ['Отозван ключ', 'Revoked a key'],
  'policy.changed': ['Изменены правила', 'Changed the policy'],
  'bot.changed': ['Изменены настройки бота', 'Changed a bot’s settings'],
  'brand.changed': ['Изменено оформление писем', 'Changed the brand'],
  'report.exported': ['Выгружен отчёт', 'Exported a report'],

  'subscribers.imported': ['Загружен файл с людьми', 'Imported people'],
  'subscribers.exported': ['Выгружены все люди', 'Exported everyone'],
  'subscriber.added': ['Добавлен человек', 'Added a person'],
  'subscriber.changed': ['Изменены данные человека', 'Changed a person'],
  'subscriber.consent-given': ['Отмечено согласие', 'Recorded consent'],
  'subscriber.consent-withdrawn': ['Отмечен отказ', 'Recorded a withdrawal'],
  'subscriber.unsuppressed': ['Адрес снова доступен', 'Made an address reachable'],
  'subscriber.merged': ['Объединены два человека', 'Merged two people'],
  'subscriber.suspended': ['Лидер отстранён', 'Suspended a leader'],
  'subscriber.reinstated': ['Лидер восстановлен', 'Reinstated a leader'],
  'subscriber.team-moved': ['Передана команда', 'Moved a team'],
  'subscriber.data-exported': ['Выгружены данные человека', 'Exported a person’s data'],
  'subscriber.erased': ['Стёрты данные человека', 'Erased a person'],
  'list.created': ['Создан список', 'Created a list'],
  'list.changed': ['Изменён список', 'Changed a list'],
  'list.emptied': ['Все убраны из списка', 'Emptied a list'],
  'list.deleted': ['Удалён список', 'Deleted a list'],
  'field.hidden': ['Скрыто поле', 'Hid a field'],
  'field.shown': ['Поле снова видно', 'Showed a field'],
  'source.policy-set': ['Изменены правила источника', 'Set a source’s policy'],
  'segment.saved': ['Сохранён сегмент', 'Saved a segment'],
  'segment.deleted': ['Удалён сегмент', 'Deleted a segment'],

  'webhook.added': ['Добавлен вебхук', 'Added a webhook'],
  'webhook.changed': ['Изменён вебхук', 'Changed a webhook'],
  'webhook.secret-rotated': ['Сменён секрет вебхука', 'Rotated a webhook’s secret'],
  'webhook.replayed': ['Повторены доставки вебхука', 'Replayed a webhook’s deliveries'],
  'webhook.deleted': ['Удалён вебхук', 'Deleted a webhook'],

  'file.uploaded': ['Загружен файл', 'Uploaded a file'],
  'template.saved': ['Сохранён шаблон', 'Saved a template'],
  'template.deleted': ['Удалён шаблон', 'Deleted a template'],
  'broadcast.drafted': ['Написан черновик', 'Wrote a draft'],
  'broadcast.scheduled': ['Рассылка передана в отправку', 'Submitted a broadcast'],
  'broadcast.changed': ['Рассылка изменена', 'Changed a broadcast'],
  'broadcast.approval-requested': ['Запрошено одобрение', 'Asked for approval'],
  'broadcast.approved': ['Рассылка одобрена', 'Approved a broadcast'],
  'broadcast.rejected': ['Рассылка отклонена', 'Rejected a broadcast'],
  'broadcast.paused': ['Рассылка приостановлена', 'Paused a broadcast'],
  'broadcast.resumed': ['Рассылка продолжена', 'Resumed a broadcast'],
  'broadcast.cancelled': ['Рассылка отменена', 'Cancelled a broadcast'],
  'broadcast.recalled': ['Рассылка отозвана', 'Recalled a broadcast'],
  'broadcast.corrected': ['Рассылка исправлена', 'Corrected a broadcast'],
  'broadcast.retried': ['Повторены неудачные', 'Retried the failed'],
  'broadcast.recipient-resolved': ['Решена судьба неясной отправки', 'Settled an unknown recipient'],
  'broadcast.dead-run-judged': ['Решено, что делать с отказами домена', 'Judged a domain’s bounces'],
  'broadcast.ledger-exported': ['Выгружен список получателей', 'Exported a ledger'],
  'mail.test-sent': ['Отправлено пробное письмо', 'Sent a test mail'],
  'conversation.closed': ['Переписка закрыта', 'Closed a conversation'],
  'conversation.reopened': ['Переписка снова открыта', 'Reopened a conversation'],
  'message.sent': ['Сообщение передано в отправку', 'Submitted a message'],
  'message.cancelled': ['Сообщение отменено', 'Cancelled a message'],
  'message.retried': ['Сообщение повторено', 'Retried a message'],
  'publication.scheduled': ['Пост передан в отправку', 'Submitted a post'],
  'publication.changed': ['Пост изменён', 'Changed a post'],
  'publication.cancelled': ['Пост отменён', 'Cancelled a post'],
  'publication.retried': ['Пост повторён', 'Retried a post'],
  'publication.recalled': ['Пост отозван', 'Recalled a post'],
  'publication.corrected': ['Пост исправлен', 'Corrected a post'],
  'series.started': ['Начата серия', 'Started a series'],
  'series.changed': ['Серия изменена', 'Changed a series'],
  'series.paused': ['Серия приостановлена', 'Paused a series'],
  'series.resumed': ['Серия продолжена', 'Resumed a series'],
  'series.ended': ['Серия завершена', 'Ended a series'],
  'sequence.saved': ['Сохранена цепочка', 'Saved a sequence'],
  'sequence.resumed': ['Включена цепочка', 'Turned a sequence on'],
  'sequence.paused': ['Цепочка приостановлена', 'Paused a sequence'],
  'sequence.deleted': ['Удалена цепочка', 'Deleted a sequence'],
  'sequence.audience-enrolled': ['В цепочку добавлены люди', 'Enrolled an audience in a sequence'],

  'deal.cards-closed': ['Закрыты карточки документа', 'Closed a document’s cards'],
  'dead-letter.replayed': ['Событие CRM повторено', 'Replayed a CRM event'],
  'dead-letter.discarded': ['Событие CRM отброшено', 'Discarded a CRM event'],
  'reactor.resumed': ['Обработчик продолжен', 'Resumed a reactor'],
};

export const wordAction = (action: Action): string => say(...actions[action]);

const subjects: Record<SubjectType, string> = {
  broadcast: say('Рассылки', 'Broadcasts'),
  publication: say('Посты', 'Posts'),
  series: say('Серии постов', 'Series'),
  sequence: say('Цепочки', 'Sequences'),
  message: say('Отдельные сообщения', 'Single messages'),
  mail: say('Пробные письма', 'Test mails'),
  conversation: say('Переписка', 'Conversations'),
  subscriber: say('Люди', 'People'),
  subscribers: say('Загрузки и выгрузки', 'Imports and exports'),
  list: say('Списки', 'Lists'),
  segment: say('Сегменты', 'Segments'),
  field: say('Поля', 'Fields'),
  source: say('Источники', 'Sources'),
  template: say('Шаблоны', 'Templates'),
  file: say('Файлы', 'Files'),
  session: say('Входы', 'Sign-ins'),
  user: say('Пользователи', 'Users'),
  key: say('Ключи', 'Keys'),
  policy: say('Правила', 'Policy'),
  bot: say('Настройки бота', 'Bot settings'),
  brand: say('Оформление писем', 'Brand'),
  report: say('Отчёты', 'Reports'),
  deal: say('Сделки', 'Deals'),
  'dead-letter': say('События CRM', 'CRM events'),
  webhook: say('Вебхуки', 'Webhooks'),
  reactor: say('Обработчики', 'Reactors'),
};

export const subjectTypes = Object.entries(subjects);

/** The keys that people change most. Any other shows as the API names it. */
const keys: Partial<Record<string, string>> = {
  name: say('имя', 'name'),
  email: say('почта', 'email'),
  role: say('роль', 'role'),
  leaderId: say('лидер', 'leader'),
  funnelStage: say('этап', 'stage'),
  timezone: say('часовой пояс', 'time zone'),
  lists: say('списки', 'lists'),
  fields: say('поля', 'fields'),
  deleted: say('пометка об удалении', 'deletion mark'),
  content: say('содержание', 'content'),
  audience: say('получатели', 'audience'),
  category: say('категория', 'category'),
  sendAt: say('время', 'time'),
  sendAtLocal: say('местное время', 'local time'),
  priority: say('место в очереди', 'priority'),
  cap: say('лимит частоты', 'cap'),
  quietHours: say('тихие часы', 'quiet hours'),
  leaders: say('лидеры', 'leaders'),
  greeting: say('приветствие', 'greeting'),
  consent: say('вопрос о согласии', 'consent question'),
  segments: say('сегменты', 'segments'),
  replies: say('ответы', 'replies'),
};

export const wordParticular = (action: Action, particular: string): string =>
  action.startsWith('user.') ? roleWords[particular as Role].title : (keys[particular] ?? particular);

export function authorName({ kind, id, name }: Entry['actor']): string {
  if (kind === 'key') return id === 'operator' ? say('Оператор', 'Operator') : `${say('Ключ', 'Key')} ${name ?? id}`;
  return name ?? say('Человек без имени', 'Someone with no name');
}
