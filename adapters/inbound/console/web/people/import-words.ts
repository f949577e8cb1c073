import type { Answer } from '../lib/types.js';
import { number, say } from '../lib/words.js';

export type Report = Answer<'POST /subscribers/import'>;
type Warning = Report['warnings'][number];

/** What a column can be given to mean, in the order offered. A `+` joins two meanings. */
export const meaningTitles: Record<string, string> = {
  email: say('Почта', 'Email'),
  telegram_id: say('Id в Telegram', 'Telegram id'),
  id: say('Свой id', 'Your own id'),
  'id+telegram_id': say('Свой id и id в Telegram', 'Both your own id and the Telegram id'),
  name: say('Полное имя', 'Full name'),
  first_name: say('Имя', 'First name'),
  last_name: say('Фамилия', 'Last name'),
  username: say('@имя в Telegram', 'Telegram @username'),
  optin_marketing: say('Согласие: да или нет', 'Consent: yes or no'),
  consented_at: say('Дата согласия', 'Date of consent'),
  opted_out: say('Отписка', 'Opted out'),
  bounced: say('Почта не доходит', 'Bounced'),
  blocked_bot: say('Блокировка бота', 'Blocked the bot'),
  status: say('Статус', 'Status'),
  lists: say('Списки', 'Lists'),
  tags: say('Метки, как списки', 'Tags, as lists'),
  attributes: say('Поля в JSON', 'Fields as JSON'),
  is_leader: say('Лидер: да или нет', 'Is a leader'),
  role: say('Роль', 'Role'),
  leader_id: say('Id лидера', "Leader's id"),
  magnet_parent_id: say('Id магнита', "Magnet parent's id"),
  funnel_stage: say('Этап воронки', 'Funnel stage'),
  timezone: say('Часовой пояс', 'Time zone'),
  language: say('Язык', 'Language'),
  joined_at: say('Дата подписки', 'Date of joining'),
  last_active_at: say('Последняя активность', 'Last activity'),
  source: say('Источник', 'Source'),
  ignore: say('Пропустить', 'Ignore'),
};

export const meaningTitle = (meaning: string): string =>
  meaning.startsWith('field:')
    ? say('Своё поле', 'Custom field')
    : (meaningTitles[meaning] ?? meaning.replace(/^vestnik_bot_/, say('Бот ', 'The bot ')));

export function formatTitle(format: string): string {
  const titles: Record<string, string> = {
    vestnik: 'Vestnik',
    'vestnik-ledger': say('Vestnik, получатели рассылки', "Vestnik, a broadcast's recipients"),
    mailchimp: 'Mailchimp',
    ghost: 'Ghost',
    substack: 'Substack',
    brevo: 'Brevo',
    unisender: 'UniSender',
    'google-contacts': say('Google Контакты', 'Google Contacts'),
  };
  return titles[format] ?? format;
}

/** The API's own message speaks of flags, which the console has none of. */
export function wordWarning(
  { code, column = '', count = 0, encoding = '', examples = [] }: Warning,
  format: string | null,
): string {
  const [many, first = '', second = ''] = [number(count), ...examples];
  switch (code) {
    case 'possible-opt-outs':
      return say(
        `Столбец «${column}» похож на отписки, блокировки или недоставки. Строк, которые из-за него остаются без согласия: ${many}. Выберите, что он значит.`,
        `The column "${column}" may mark opt-outs, blocks or bounces. Rows that get no consent because of it: ${many}. Choose what it means.`,
      );
    case 'opt-outs-left-out':
      return format === 'listmonk'
        ? say(
            'В выгрузке listmonk не видно, кто ушёл из списка или не подтвердил подписку. Выгружайте только действующих подписчиков списка, а отписавшихся загрузите отдельно, выбрав для updated_at значение «Отписка».',
            'The export of listmonk does not say who left a list or never confirmed. Export only its current subscribers, and import those who unsubscribed separately, with updated_at as "Opted out".',
          )
        : say(
            'В этой выгрузке не видно, кто отписался. Выгрузите её снова, со статусом подписки.',
            'This export does not say who opted out. Export it again with the subscription status.',
          );
    case 'no-address':
      return say(
        `Людей без почты и без id в Telegram: ${many}. Им ничего не дойдёт. Выберите столбец с адресами.`,
        `People with no email and no Telegram id: ${many}. Nothing can reach them. Choose the column that holds addresses.`,
      );
    case 'address-found-by-values':
      return say(
        `Заголовка для почты нет, поэтому адреса взяты из столбца «${column}».`,
        `No title names the email, so the addresses are taken from "${column}".`,
      );
    case 'not-unicode':
      return say(
        `Файл не в Юникоде и прочитан как ${encoding}${first && `: «${first}»`}. Если буквы не те, выберите другую кодировку (в командной строке это --encoding).`,
        `The file is not Unicode, and was read as ${encoding}${first && `: "${first}"`}. If the letters are wrong, choose another encoding (--encoding on the command line).`,
      );
    case 'other-sheets':
      return say(
        `Листов в книге: ${many}. Читается только первый.`,
        `The workbook has ${many} sheets, and only the first is read.`,
      );
    case 'cells-passed-over':
      return say(
        `Непонятных значений в столбце «${column}»: ${many}. Они остаются только в своём поле.`,
        `Values in "${column}" that cannot be read: ${many}. They are kept only as a custom field.`,
      );
    case 'unknown-leader':
      return say(
        `Строк с id лидера, которого нет среди людей: ${many}. Например: ${examples.join(', ')}.`,
        `Rows whose leader's id is nobody's: ${many}. For example: ${examples.join(', ')}.`,
      );
    case 'unconfirmed':
      return say(
        `Людей с согласием, но с неподтверждённой почтой: ${many}. Рассылки по почте им не идут.`,
        `People with consent whose email is unconfirmed: ${many}. Campaigns pass them by.`,
      );
    case 'list-differs-in-case':
      return say(
        `Список «${first}» новый и отличается от списка «${second}» только регистром.`,
        `The list "${first}" is new, and differs from the list "${second}" only in case.`,
      );
  }
}
