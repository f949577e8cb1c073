import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path, post, withQuery } from '../lib/api.js';
import { may } from '../lib/rights.js';
import type { Answer, Subscriber } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { people, say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { SelectField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { PersonPicker } from '../ui/person-picker.js';

export function MoveTeam({ from, size, onClose }: { from: string; size: number; onClose: () => void }): VNode {
  const [whither, setWhither] = useState<'leader' | 'nobody'>('leader');
  const [leaderId, setLeaderId] = useState('');
  const to = whither === 'leader' ? leaderId : null;
  return (
    <Dialog
      title={`${say('Перенести структуру', 'Move the team')}: ${people(size)}`}
      verb={say('Перенести', 'Move')}
      disabled={to === '' || to === from}
      onClose={onClose}
      work={(key) => post(path`/subscribers/${from}/move-team`, { to }, key)}
    >
      <SelectField
        label={say('Куда', 'Where to')}
        value={whither}
        onChange={setWhither}
        options={[
          ['leader', say('К другому лидеру', 'To another leader')],
          ['nobody', say('Оставить без лидера', 'Leave them without a leader')],
        ]}
      />
      {to !== null && (
        <PersonPicker label={say('Новый лидер', 'The new leader')} role="leader" value={to} onChange={setLeaderId} />
      )}
      {to !== null && (
        <p class="muted">
          {say(
            'Они получат и рассылки нового лидера, которые ещё не закончились. Одобренные из них придётся одобрить заново.',
            'They also get the new leader’s unfinished broadcasts. Any of those that were approved need approval again.',
          )}
        </p>
      )}
    </Dialog>
  );
}

/** Shown for anyone whom people name as their leader, so also for a leader who was demoted or erased. */
export function Team({ person: { id, role } }: { person: Subscriber }): VNode | null {
  const size = useGet<Answer<'GET /funnel'>>(withQuery('/funnel', { leaderId: id })).data?.total ?? 0;
  if (size === 0) return null;
  return (
    <Card
      title={say('Структура', 'Team')}
      actions={
        may('move a team') && (
          <Opener label={say('Перенести структуру', 'Move the team')}>
            {(close) => <MoveTeam from={id} size={size} onClose={close} />}
          </Opener>
        )
      }
    >
      <a href={path`#/people?leaderId=${id}`}>{people(size)}</a>
      {role !== 'leader' && (
        <p class="muted">
          {say(
            'Этот человек сейчас не лидер, поэтому они могут принять приглашение другого лидера.',
            'This person is no leader now, so they may take another leader’s invite.',
          )}
        </p>
      )}
    </Card>
  );
}
