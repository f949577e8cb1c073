import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, path, post } from '../lib/api.js';
import { nameOf } from '../lib/labels.js';
import type { Subscriber } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { ask } from '../ui/ask.js';
import { Dialog } from '../ui/dialog.js';
import { Status } from '../ui/marks.js';
import { PersonPicker } from '../ui/person-picker.js';
import { Table } from '../ui/table.js';

type Pair = [survivor: Subscriber, other: Subscriber];

/** If one of the two is a leader, their record survives, because their team refers to its id. */
const survivorFirst = (person: Subscriber, other: Subscriber): Pair =>
  other.role === 'leader' && person.role !== 'leader' ? [other, person] : [person, other];

const merge = ([survivor, other]: Pair): Promise<unknown> =>
  post(path`/subscribers/${survivor.id}/merge`, { other: other.id });

const Merging = ({ pair }: { pair: Pair }): VNode => (
  <>
    <Table
      rows={pair}
      columns={[
        [
          say('Имя', 'Name'),
          (each) => (
            <>
              {nameOf(each)} {each === pair[0] && <span class="badge">{say('остаётся', 'stays')}</span>}
            </>
          ),
        ],
        [say('Адреса', 'Addresses'), ({ email, telegramId }) => [email, telegramId].filter(Boolean).join(', ')],
        [say('Статус', 'Status'), ({ status }) => <Status of={status} />],
      ]}
    />
    <p>
      {say(
        'Сохранятся оба адреса, списки и история. Отписка в любой из записей остаётся в силе. Разделить их обратно будет нельзя.',
        'Both addresses, the lists and the history are kept. An unsubscribe in either record stands. They cannot be split again.',
      )}
    </p>
  </>
);

export function MergePerson({ person, onClose }: { person: Subscriber; onClose: () => void }): VNode {
  const [pickedId, setPickedId] = useState('');
  const { data, stale } = useGet<Subscriber>(pickedId ? path`/subscribers/${pickedId}` : null);
  const picked = data?.id === pickedId && pickedId !== person.id ? data : undefined;
  // After a lost answer, or someone else's merge, the picked id leads to this same person.
  const alreadyOne = pickedId !== '' && !stale && data?.id === person.id;
  const pair = picked && survivorFirst(person, picked);
  return (
    <Dialog
      title={say('Объединить две записи', 'Merge two records')}
      verb={say('Объединить', 'Merge')}
      danger
      disabled={!pair && !alreadyOne}
      onClose={onClose}
      work={async () => pair && merge(pair)}
    >
      <PersonPicker
        label={say('Другая запись этого человека', 'The other record of this person')}
        value={pickedId}
        onChange={setPickedId}
      />
      {pair && <Merging pair={pair} />}
      {alreadyOne && <p role="status">{say('Это уже одна запись.', 'These are one record already.')}</p>}
    </Dialog>
  );
}

/** For an address that turned out to be someone else's. It gives the merge to run, and ends the action on a no. */
export async function offerMerge(person: Subscriber, ownerId: string): Promise<() => Promise<unknown>> {
  const pair = survivorFirst(person, await get<Subscriber>(path`/subscribers/${ownerId}`));
  const question = say('Этот адрес уже занят. Это один человек?', 'Someone has this address. Are they one person?');
  await ask(question, <Merging pair={pair} />, { merge: say('Объединить', 'Merge') });
  return () => merge(pair);
}
