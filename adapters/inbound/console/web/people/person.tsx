import type { VNode } from 'preact';
import { apiUrl, path, post } from '../lib/api.js';
import { label, nameOf } from '../lib/labels.js';
import { may } from '../lib/rights.js';
import type { Channel, Subscriber } from '../lib/types.js';
import { useFields } from '../lib/use-fields.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { PersonSequences } from '../sequences/person-sequences.js';
import { ConfirmButton, Opener } from '../ui/buttons.js';
import { Card, Facts, Screen } from '../ui/layout.js';
import { PersonLink, Status, Time } from '../ui/marks.js';
import { useListTitles, usePersonName } from '../ui/names.js';
import { defaultSender } from '../ui/senders.js';
import { Loaded } from '../ui/states.js';
import { Consent } from './consent.js';
import { Deliveries } from './deliveries.js';
import { EditPerson } from './edit-person.js';
import { MergePerson } from './merge-person.js';
import { Team } from './team.js';
import { Unsuppress } from './unsuppress.js';

function botLine({ name, reachable, muted }: Subscriber['bots'][number]): string {
  if (!reachable) return `${name} (${say('недоступен', 'unreachable')})`;
  return muted ? `${name} (${say('рассылки отключены', 'muted')})` : name;
}

export function Profile({ person }: { person: Subscriber }): VNode {
  const { id, telegramId, username, email, timezone, leaderId, funnelStage, joinedAt, lastActiveAt } = person;
  const { source, lists, fields, reachability, status } = person;
  const leaderName = usePersonName(leaderId);
  const titleOfList = useListTitles();
  const { hidden } = useFields();
  const address = (channel: Channel, value: string | number | null): VNode | null =>
    value === null ? null : (
      <>
        {value} {!reachability[channel] && <span class="badge bad">{say('недоступен', 'unreachable')}</span>}
      </>
    );
  return (
    <Card
      title={say('Профиль', 'Profile')}
      actions={
        email !== null &&
        !reachability.email &&
        status !== 'deleted' &&
        may('lift a suppression') && <Unsuppress person={person} />
      }
    >
      <Facts
        facts={[
          ['Id', id],
          ['Telegram', address('telegram', telegramId)],
          [say('Ник в Telegram', 'Username'), username && `@${username}`],
          [
            say('Боты', 'Bots'),
            person.bots.some(({ name, muted }) => name !== defaultSender || muted) &&
              person.bots.map(botLine).join(', '),
          ],
          [label('email'), address('email', email)],
          [label('leader'), leaderId && <PersonLink id={leaderId} name={leaderName} />],
          [say('Этап воронки', 'Funnel stage'), funnelStage],
          [say('Часовой пояс', 'Time zone'), timezone],
          [say('С нами с', 'Joined'), joinedAt && <Time at={joinedAt} />],
          [say('Последняя активность', 'Last active'), lastActiveAt && <Time at={lastActiveAt} />],
          [say('Источник', 'Source'), source],
          [say('Списки', 'Lists'), lists.map(titleOfList).join(', ')],
          ...Object.entries(fields)
            .filter(([name]) => !hidden.includes(name))
            .map(([name, value]): [string, string] => [name, String(value)]),
        ]}
      />
    </Card>
  );
}

const Actions = ({ person }: { person: Subscriber }): VNode => (
  <>
    <Opener label={say('Изменить', 'Edit')}>{(close) => <EditPerson person={person} onClose={close} />}</Opener>
    {may('merge subscribers') && (
      <Opener label={say('Объединить', 'Merge')}>{(close) => <MergePerson person={person} onClose={close} />}</Opener>
    )}
    {person.telegramId !== null && (
      <a class="button" href={path`#/inbox/${person.id}`}>
        {say('Переписка', 'Conversation')}
      </a>
    )}
    {may("read all of a subscriber's data") && (
      <a class="button" download="person.json" href={apiUrl(path`/subscribers/${person.id}/data`)}>
        {say('Скачать данные', 'Download their data')}
      </a>
    )}
    {may('erase a subscriber') && (
      <ConfirmButton
        label={say('Стереть', 'Erase')}
        verb={say('Стереть навсегда', 'Erase for good')}
        title={say('Стереть данные человека?', 'Erase this person?')}
        danger
        work={(key) => post(path`/subscribers/${person.id}/erase`, undefined, key)}
      >
        <p>
          <strong>{nameOf(person)}</strong>
        </p>
        <p>
          {say(
            'Имя, адреса, поля, переписка и тексты личных сообщений будут уничтожены, и импорт их не вернёт. Останутся только id и счётчики в статистике.',
            'Their name, addresses, fields, conversation and the text of single messages to them are destroyed, and no import can bring them back. Only the id and the counts in statistics remain.',
          )}
        </p>
      </ConfirmButton>
    )}
  </>
);

export const PersonScreen = ({ id }: { id: string }): VNode => (
  <Loaded from={useGet<Subscriber>(path`/subscribers/${id}`)}>
    {(person) => {
      const erased = person.status === 'erased';
      return (
        <Screen
          title={nameOf(person)}
          note={
            <>
              <Status of={person.status} />
              {!erased && label(person.role)}
            </>
          }
          actions={!erased && <Actions person={person} />}
        >
          {!erased && (
            <div class="columns">
              <Profile person={person} />
              <Consent person={person} />
            </div>
          )}
          <Team person={person} />
          {!erased && <PersonSequences id={person.id} />}
          <Deliveries id={id} />
        </Screen>
      );
    }}
  </Loaded>
);
