import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { wordFault } from '../../../wording/faults.js';
import { type Via, writeToList } from '../compose/open-compose.js';
import { number, say } from '../lib/words.js';
import { Card, Figures } from '../ui/layout.js';
import { Table } from '../ui/table.js';
import { ImportWarnings } from './import-warnings.js';
import type { Report } from './import-words.js';

const rowsAtOnce = 50;

export interface Imported {
  report: Report;
  dryRun: boolean;
  /** The list that they were added to, or ''. */
  list: string;
  /** The channel and sender that Compose opens with, to write to them. */
  via: Via;
}

/** The imported people can be written to as a group only if they were added to a list. */
const Onward = ({ list, via }: Pick<Imported, 'list' | 'via'>): VNode =>
  list ? (
    <button type="button" class="primary" onClick={() => writeToList(list, via)}>
      {say('Написать этому списку', 'Write to this list')}
    </button>
  ) : (
    <a class="button primary" href="#/people">
      {say('К людям', 'Go to People')}
    </a>
  );

function RejectedFile({ csv, rows, of }: NonNullable<Report['rejectedFile']> & { of: number }): VNode {
  const url = useMemo(() => URL.createObjectURL(new Blob([csv], { type: 'text/csv' })), [csv]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return (
    <p class="row">
      <a class="button" href={url} download="rejected.csv">
        {say('Скачать отклонённые строки', 'Download the rejected rows')}
        {rows < of && ` (${say('первые', 'the first')} ${number(rows)})`}
      </a>
      <span class="muted">{say('Исправьте их и загрузите этот файл.', 'Correct them, and import that file.')}</span>
    </p>
  );
}

export function ImportReport({ report, dryRun, list, via }: Imported): VNode {
  const { created, updated, unchanged, rejectedCount, rejected, withoutConsent, keptWithdrawn } = report;
  const [shown, setShown] = useState(rowsAtOnce);
  return (
    <Card
      title={
        dryRun
          ? say('Проверка: ничего не изменено', 'Checked: nothing was changed')
          : say('Импорт завершён', 'Import finished')
      }
      actions={!dryRun && created + updated + unchanged > 0 && <Onward list={list} via={via} />}
    >
      <Figures
        figures={[
          { name: say('Новых', 'New'), value: number(created) },
          { name: say('Обновлено', 'Updated'), value: number(updated) },
          { name: say('Прежних', 'Unchanged'), value: number(unchanged) },
          { name: say('Отклонено', 'Rejected'), value: number(rejectedCount) },
          { name: say('Получат рассылку', 'Reachable'), value: number(report.reachable) },
        ]}
      />
      <ImportWarnings report={report} />
      {withoutConsent > 0 && (
        <p class="notice warn">
          {say('Без согласия на маркетинг', 'Without marketing consent')}: {number(withoutConsent)}
        </p>
      )}
      {keptWithdrawn > 0 && (
        <p class="notice warn">
          {say('Раньше отозвали согласие, и это осталось в силе', 'Had withdrawn their consent, which stands')}:{' '}
          {number(keptWithdrawn)}
        </p>
      )}
      {report.rejectedFile && <RejectedFile {...report.rejectedFile} of={rejectedCount} />}
      {rejected.length > 0 && (
        <Table
          rows={rejected.slice(0, shown)}
          columns={[
            [say('Отклонённая строка', 'Rejected row'), ({ line }) => `${say('Строка', 'Line')} ${line}`],
            [say('Причина', 'Reason'), ({ reason, details }) => wordFault(reason, details, say)],
          ]}
        />
      )}
      {shown < rejected.length ? (
        <button type="button" onClick={() => setShown(shown + rowsAtOnce)}>
          {say('Показать ещё', 'Show more')}
        </button>
      ) : (
        rejectedCount > rejected.length && (
          <p class="muted">
            {say(
              'Остальные покажет повторный импорт, когда вы исправите эти.',
              'Fix these and import again to see the rest.',
            )}
          </p>
        )
      )}
    </Card>
  );
}
