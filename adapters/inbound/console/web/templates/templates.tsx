import type { VNode } from 'preact';
import { writeMail } from '../compose/open-compose.js';
import { path, request } from '../lib/api.js';
import type { Route } from '../lib/route.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { ActionButton, ConfirmButton } from '../ui/buttons.js';
import { Card, Screen } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { Paged } from '../ui/paged.js';
import { Loaded } from '../ui/states.js';
import { type Column, Table } from '../ui/table.js';
import { startFrom, type Template } from './choose.js';
import { TemplateEditor } from './template.js';

const Actions = ({ template }: { template: Template }): VNode => (
  <div class="row end">
    <ActionButton
      label={say('Написать письмо', 'Write a mail')}
      work={() => writeMail((begun) => startFrom(template, begun))}
    />
    <ConfirmButton
      label={say('Удалить', 'Delete')}
      title={say(`Удалить шаблон «${template.name}»?`, `Delete the template “${template.name}”?`)}
      danger
      work={() => request('DELETE', path`/templates/${template.name}`, undefined, { version: template.version })}
    >
      <p>{say('Письма, сделанные из него, не изменятся.', 'Mail that was made from it stays as it is.')}</p>
    </ConfirmButton>
  </div>
);

function TemplateList(): VNode {
  const columns: Column<Template>[] = [
    [say('Название', 'Name'), ({ name }) => <a href={path`#/templates/name/${name}`}>{name}</a>],
    [say('Тема', 'Subject'), ({ subject }) => subject],
    [say('Изменён', 'Changed'), ({ updatedAt }) => <Time at={updatedAt} />],
    [say('Действия', 'Actions'), (template) => <Actions template={template} />, 'actions'],
  ];
  return (
    <Screen
      title={say('Шаблоны', 'Templates')}
      actions={
        <a class="button primary" href="#/templates/new">
          {say('Новый шаблон', 'New template')}
        </a>
      }
    >
      <Card>
        <Paged<Template>
          route="/templates"
          empty={say(
            'Шаблон — это письмо, с которого начинают следующие. Их пока нет.',
            'A template is a mail that later ones start from. There are none yet.',
          )}
        >
          {(rows) => <Table rows={rows} columns={columns} keyOf={({ name }) => name} />}
        </Paged>
      </Card>
    </Screen>
  );
}

function SavedTemplate({ name }: { name: string }): VNode {
  return (
    <Loaded from={useGet<Template>(path`/templates/${name}`)}>{(saved) => <TemplateEditor saved={saved} />}</Loaded>
  );
}

export function Templates({ parts: [, view, name] }: Route): VNode {
  if (view === 'new') return <TemplateEditor />;
  return name ? <SavedTemplate name={name} /> : <TemplateList />;
}
