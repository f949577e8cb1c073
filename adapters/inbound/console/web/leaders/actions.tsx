import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path, post } from '../lib/api.js';
import { may } from '../lib/rights.js';
import type { Item, Subscriber } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { MoveTeam } from '../people/team.js';
import { Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { PersonPicker } from '../ui/person-picker.js';

export type Leader = Item<'GET /leaders'>;

function aboutAppointing({ role, reachability }: Subscriber): string {
  if (role === 'leader') return say('Этот человек уже лидер.', 'This person is a leader already.');
  return reachability.telegram
    ? say('Бот сообщит о назначении и даст ссылку-приглашение.', 'The bot will tell them, and offer their invite link.')
    : say(
        'Бот не может написать этому человеку. Лидер работает в боте, поэтому попросите его нажать там /start.',
        'The bot cannot write to this person. A leader works in the bot, so ask them to press /start there.',
      );
}

function AppointDialog({ onClose }: { onClose: () => void }): VNode {
  const [subscriberId, setSubscriberId] = useState('');
  const { data } = useGet<Subscriber>(subscriberId ? path`/subscribers/${subscriberId}` : null);
  const person = data?.id === subscriberId ? data : undefined;
  return (
    <Dialog
      title={say('Назначить лидера', 'Appoint a leader')}
      verb={say('Назначить', 'Appoint')}
      disabled={!person || person.role === 'leader'}
      work={() => post('/leaders', { subscriberId })}
      onClose={onClose}
    >
      <PersonPicker label={say('Кого', 'Who')} value={subscriberId} onChange={setSubscriberId} />
      <p class="muted" role="status">
        {person
          ? aboutAppointing(person)
          : say(
              'Здесь найдётся каждый, кто нажал /start в боте.',
              'Anyone who has pressed /start in the bot is found here.',
            )}
      </p>
    </Dialog>
  );
}

export const Appoint = (): VNode => (
  <Opener label={say('Назначить лидера', 'Appoint a leader')} primary>
    {(close) => <AppointDialog onClose={close} />}
  </Opener>
);

function Suspension({ leader, onClose }: { leader: Leader; onClose: () => void }): VNode {
  // The button keeps its meaning if someone else acts while the dialog is open.
  const [{ id, name, suspended }] = useState(leader);
  const verb = suspended ? say('Восстановить', 'Reinstate') : say('Отстранить', 'Suspend');
  return (
    <Dialog
      title={`${verb}: ${name ?? id}`}
      verb={verb}
      danger={!suspended}
      work={() => post(path`/leaders/${id}/${suspended ? 'reinstate' : 'suspend'}`)}
      onClose={onClose}
    >
      <p>
        {suspended
          ? say(
              'Задержанные рассылки продолжатся. Те, чьё время прошло, уйдут сразу, поэтому ненужные сначала отмените.',
              'The broadcasts that were held go on. Those whose time has passed go at once, so first cancel any that are not wanted.',
            )
          : say(
              'Идущие и запланированные рассылки будут задержаны, а новые создать будет нельзя. Его посты в каналах не выйдут. Структура останется за лидером. Бот ему сообщит.',
              'Their running and scheduled broadcasts are held, and they can make no new ones. Their channel posts do not go out. They keep their team. The bot tells them.',
            )}
      </p>
      {leader.waiting > 0 && (
        <a href={path`#/broadcasts?authorId=${id}`}>
          {say('Незавершённые рассылки', 'Unfinished broadcasts')}: {leader.waiting}
        </a>
      )}
    </Dialog>
  );
}

export const LeaderActions = ({ leader }: { leader: Leader }): VNode => (
  <div class="row end">
    <Opener label={say('Перенести структуру', 'Move the team')} offered={may('move a team') && leader.teamSize > 0}>
      {(close) => <MoveTeam from={leader.id} size={leader.teamSize} onClose={close} />}
    </Opener>
    <Opener
      label={leader.suspended ? say('Восстановить', 'Reinstate') : say('Отстранить', 'Suspend')}
      offered={may('suspend a leader')}
    >
      {(close) => <Suspension leader={leader} onClose={close} />}
    </Opener>
  </div>
);
