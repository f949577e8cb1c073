import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path, post, request } from '../lib/api.js';
import type { Answer, Item } from '../lib/types.js';
import { say } from '../lib/words.js';
import { ConfirmButton, Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { Check, TextField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { Paged } from '../ui/paged.js';
import { ShownOnce } from '../ui/shown-once.js';
import { Table } from '../ui/table.js';
import { scopeHints } from './words.js';

type Key = Item<'GET /keys'>;
type Issued = Answer<'POST /keys'>;

function NewKey({ onIssued, onClose }: { onIssued: (key: Issued) => void; onClose: () => void }): VNode {
  const [name, setName] = useState('');
  const [scopes, setScopes] = useState<string[]>([]);
  return (
    <Dialog
      title={say('Новый ключ', 'New key')}
      verb={say('Выдать', 'Issue')}
      disabled={scopes.length === 0}
      work={(key) => post<Issued>('/keys', { name, scopes }, key).then(onIssued)}
      onClose={onClose}
    >
      <TextField
        label={say('Название', 'Name')}
        hint={say('Для какой он программы, например CRM.', 'The program that it is for, such as the CRM.')}
        names={/^name/}
        required
        value={name}
        onChange={setName}
      />
      {Object.entries(scopeHints).map(([scope, hint]) => (
        <Check
          key={scope}
          label={scope}
          hint={hint}
          value={scopes.includes(scope)}
          onChange={(wanted) => setScopes(wanted ? [...scopes, scope] : scopes.filter((each) => each !== scope))}
        />
      ))}
    </Dialog>
  );
}

const Revoke = ({ of: { id, name } }: { of: Key }): VNode => (
  <ConfirmButton
    label={say('Отозвать', 'Revoke')}
    title={say(`Отозвать ключ «${name}»?`, `Revoke the key “${name}”?`)}
    danger
    work={() => request('DELETE', path`/keys/${id}`)}
  >
    <p>
      {say(
        'Программа с этим ключом сразу потеряет доступ. Вернуть его будет нельзя.',
        'The program that uses it loses access at once. It cannot be undone.',
      )}
    </p>
  </ConfirmButton>
);

export function Keys(): VNode {
  const [issued, setIssued] = useState<Issued>();
  return (
    <Card
      title={say('Ключи API', 'API keys')}
      actions={
        <Opener label={say('Новый ключ', 'New key')}>
          {(close) => <NewKey onIssued={setIssued} onClose={close} />}
        </Opener>
      }
    >
      {issued && (
        <ShownOnce
          key={issued.id}
          label={say(`Токен ключа «${issued.name}»`, `The token of “${issued.name}”`)}
          hint={say('Сохраните его сейчас: он больше не будет показан.', 'Save it now: it is not shown again.')}
          secret={issued.token}
          onDone={() => setIssued(undefined)}
        />
      )}
      <Paged<Key>
        route="/keys"
        empty={say(
          'Ключей пока нет. Дайте каждой программе свой, только с нужными ей правами.',
          'No keys yet. Give each program its own, with only the scopes that it needs.',
        )}
      >
        {(keys) => (
          <Table
            rows={keys}
            keyOf={({ id }) => id}
            columns={[
              [say('Название', 'Name'), ({ id, name }) => <a href={path`#/audit?actorId=${id}`}>{name}</a>],
              [say('Права', 'Scopes'), ({ scopes }) => scopes.join(', ')],
              [say('Выдан', 'Issued'), ({ createdAt }) => <Time at={createdAt} />],
              [say('Последний вызов', 'Last used'), ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} /> : '—')],
              [say('Действия', 'Actions'), (key) => <Revoke of={key} />, 'actions'],
            ]}
          />
        )}
      </Paged>
    </Card>
  );
}
