import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path, post, request } from '../lib/api.js';
import type { List } from '../lib/types.js';
import { number, say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { Check, TextField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Paged } from '../ui/paged.js';
import { Table } from '../ui/table.js';

function ListDialog({ list, onClose }: { list?: List; onClose: () => void }): VNode {
  const [title, setTitle] = useState(list?.title ?? '');
  const [open, setOpen] = useState(list?.public ?? false);
  const save = (key: string): Promise<unknown> =>
    list
      ? request('PATCH', path`/lists/${list.key}`, { title, public: open })
      : post('/lists', { name: title, public: open }, key);
  return (
    <Dialog
      title={list?.title ?? say('Новый список', 'New list')}
      verb={say('Сохранить', 'Save')}
      work={save}
      onClose={onClose}
    >
      <TextField label={say('Название', 'Title')} names={/^(name|title)/} required value={title} onChange={setTitle} />
      <Check label={say('Открытая форма подписки', 'Public sign-up form')} value={open} onChange={setOpen} />
    </Dialog>
  );
}

export const Lists = (): VNode => (
  <Card
    title={say('Списки', 'Lists')}
    actions={<Opener label={say('Новый список', 'New list')}>{(close) => <ListDialog onClose={close} />}</Opener>}
  >
    <Paged<List> route="/lists" empty={say('Списков пока нет.', 'No lists yet.')}>
      {(lists) => (
        <Table
          rows={lists}
          keyOf={({ key }) => key}
          columns={[
            [say('Название', 'Title'), ({ key, title }) => <a href={path`#/people?list=${key}`}>{title}</a>],
            [
              say('Форма подписки', 'Sign-up form'),
              ({ signupUrl }) =>
                signupUrl && (
                  <a href={signupUrl} target="_blank" rel="noreferrer">
                    {say('Открыть', 'Open')} ↗
                  </a>
                ),
            ],
            [say('Людей', 'People'), ({ members }) => number(members), 'number'],
            [
              say('Доступны в Telegram', 'Reachable on Telegram'),
              ({ reachable }) => number(reachable.telegram),
              'number',
            ],
            [say('По почте', 'By email'), ({ reachable }) => number(reachable.email), 'number'],
            [
              say('Действия', 'Actions'),
              (list) => (
                <Opener label={say('Изменить', 'Edit')}>{(close) => <ListDialog list={list} onClose={close} />}</Opener>
              ),
              'actions',
            ],
          ]}
        />
      )}
    </Paged>
  </Card>
);
