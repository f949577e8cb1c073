import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { writeToSegment } from '../compose/open-compose.js';
import { SegmentFields } from '../compose/segment.js';
import { find, path, post, request } from '../lib/api.js';
import { may } from '../lib/rights.js';
import type { Answer, SavedSegment, Segment } from '../lib/types.js';
import { same } from '../lib/unsaved.js';
import { useLoad } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { ask } from '../ui/ask.js';
import { ConfirmButton, Opener } from '../ui/buttons.js';
import { Dialog } from '../ui/dialog.js';
import { EditDialog } from '../ui/edit.js';
import { TextField } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Paged } from '../ui/paged.js';
import { Problem } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { Warnings } from '../ui/warnings.js';
import { isBlank, SegmentName } from './describe.js';

function Builder({ segment, onChange }: { segment: Segment; onChange: (segment: Segment) => void }): VNode {
  const audience = { everyone: true, segment };
  const { data, error, reload, stale } = useLoad(
    JSON.stringify(segment),
    () => post<Answer<'POST /audiences/count'>>('/audiences/count', { audience }),
    { delayMs: 300 },
  );
  return (
    <>
      <SegmentFields segment={segment} onChange={(changed = {}) => onChange(changed)} />
      <Problem error={error} retry={reload} />
      <Warnings of={data?.warnings} />
      {!error && (
        <p class="notice live" role="status" aria-busy={stale}>
          {data ? `${say('Сейчас подходят', 'Matching now')}: ${number(data.matching)}` : say('Считаем…', 'Counting…')}
        </p>
      )}
    </>
  );
}

async function saveAs(name: string, segment: Segment, key: string): Promise<void> {
  const taken = await find<SavedSegment>(path`/segments/${name}`);
  if (taken && !same(taken.segment, segment)) {
    await ask(
      say(`Сегмент «${name}» уже есть`, `There is a segment named “${name}” already`),
      <p>
        <SegmentName of={taken.segment} />
      </p>,
      { yes: say('Заменить', 'Replace it') },
    );
  }
  await request('POST', '/segments', { name, segment }, { key });
}

/** It begins with the conditions in `from`. */
export function NewSegment({
  from = {},
  onSaved,
  onClose,
}: {
  from?: Segment;
  onSaved?: (name: string) => void;
  onClose: () => void;
}): VNode {
  const [name, setName] = useState('');
  const [segment, setSegment] = useState(from);
  return (
    <Dialog
      title={say('Новый сегмент', 'New segment')}
      verb={say('Сохранить', 'Save')}
      disabled={name.trim() === '' || isBlank(segment)}
      work={(key) => saveAs(name.trim(), segment, key).then(() => onSaved?.(name.trim()))}
      onClose={onClose}
    >
      <TextField label={say('Название', 'Name')} names={/^name/} required value={name} onChange={setName} />
      <Builder segment={segment} onChange={setSegment} />
    </Dialog>
  );
}

function Actions({ saved }: { saved: SavedSegment }): VNode {
  const { name } = saved;
  const route = path`/segments/${name}`;
  return (
    <>
      <button type="button" onClick={() => writeToSegment(name)}>
        {say('Написать', 'Write')}
      </button>
      <Opener label={say('Изменить', 'Edit')}>
        {(close) => (
          <EditDialog
            {...{ route, name: 'segment', found: saved, title: name, onClose: close }}
            formOf={({ segment }) => ({ segment })}
            save={({ form, current }) => request('POST', '/segments', { name, ...form }, { version: current.version })}
          >
            {(form, change) => <Builder segment={form.segment} onChange={(segment) => change({ segment })} />}
          </EditDialog>
        )}
      </Opener>
      <ConfirmButton
        label={say('Удалить', 'Delete')}
        verb={say('Удалить сегмент', 'Delete the segment')}
        title={say(`Удалить сегмент «${name}»?`, `Delete the segment “${name}”?`)}
        danger
        work={() => request('DELETE', route, undefined, { version: saved.version })}
      >
        <p>
          {say(
            'Люди останутся, и запланированные рассылки уйдут как задумано. Черновикам и другим сегментам, где он указан, понадобится другое условие.',
            'Its people stay, and scheduled broadcasts go as planned. Drafts and other segments that name it will need another condition.',
          )}
        </p>
      </ConfirmButton>
    </>
  );
}

export const SavedSegments = (): VNode => (
  <Card
    title={say('Сегменты', 'Segments')}
    actions={
      <Opener label={say('Новый сегмент', 'New segment')} offered={may('change segments')}>
        {(close) => <NewSegment onClose={close} />}
      </Opener>
    }
  >
    <Paged<SavedSegment>
      route="/segments"
      empty={say(
        'Сегментов пока нет. Сегмент — это условия с названием: например, «новички, которые ещё не переходили по ссылке».',
        'No segments yet. A segment is a set of conditions with a name, such as “newcomers who have not clicked yet”.',
      )}
    >
      {(segments) => (
        <Table
          rows={segments}
          keyOf={({ name }) => name}
          columns={[
            [say('Название', 'Name'), ({ name }) => <strong>{name}</strong>],
            [
              say('Условия', 'Conditions'),
              ({ segment }) => (
                <span>
                  <SegmentName of={segment} />
                </span>
              ),
            ],
            [say('Действия', 'Actions'), (saved) => may('change segments') && <Actions saved={saved} />, 'actions'],
          ]}
        />
      )}
    </Paged>
  </Card>
);
