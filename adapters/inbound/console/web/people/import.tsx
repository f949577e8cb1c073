import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { request, withQuery } from '../lib/api.js';
import { useAction } from '../lib/use-action.js';
import { useGet } from '../lib/use-load.js';
import { number, percent, say } from '../lib/words.js';
import { Check, FileButton, Refusal, TextField } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { Empty, Problem } from '../ui/states.js';
import { ImportPreview } from './import-preview.js';
import { type Imported, ImportReport, type Report } from './import-report.js';
import type { Funnel } from './structures.js';

/** The server answers only at the end, so the growing number of people stands for its progress. */
function Progress({ uploaded }: { uploaded: number }): VNode {
  const total = useGet<Funnel>(uploaded < 1 ? null : '/funnel', { everyMs: 2000 }).data?.total;
  const name = say('Ход импорта', 'Import progress');
  return (
    <div role="status">
      {uploaded < 1 ? (
        <progress key="upload" aria-label={name} value={uploaded} />
      ) : (
        <progress key="rows" aria-label={name} />
      )}
      {uploaded < 1
        ? `${say('Файл загружается', 'Uploading')}: ${percent(uploaded, 1)}`
        : say('Читаем строки.', 'Reading the rows.')}
      {total !== undefined && ` ${say('Людей в базе', 'People so far')}: ${number(total)}`}
    </div>
  );
}

function ImportFile({ file }: { file: File }): VNode {
  const [list, setList] = useState('');
  const [consent, setConsent] = useState(false);
  const [uploaded, setUploaded] = useState(0);
  const [result, setResult] = useState<Imported>();
  const { run, busy, error } = useAction();

  const start = (dryRun: boolean): void =>
    run(async (key) => {
      setResult(undefined);
      setUploaded(0);
      const route = withQuery('/subscribers/import', { consent, list: list.trim(), dryRun });
      // A browser on Windows calls a CSV file an Excel workbook.
      const report = await request<Report>('POST', route, file.slice(0, file.size, 'text/csv'), {
        key,
        onUpload: setUploaded,
      });
      setResult({ report, dryRun, list: list.trim() });
    });

  return (
    <>
      {result?.dryRun !== false && (
        <Card title={file.name}>
          <ImportPreview file={file} />
          <Refusal.Provider value={error}>
            <div class="filters">
              <TextField
                label={say('Добавить в список', 'Add to the list')}
                names={/^list/}
                placeholder={say('Необязательно', 'Optional')}
                value={list}
                onChange={setList}
              />
            </div>
          </Refusal.Provider>
          <Check
            label={say('Эти люди согласились на маркетинговые рассылки', 'These people agreed to marketing messages')}
            value={consent}
            onChange={setConsent}
            hint={say(
              'Для строк, где это не указано. Отозванное согласие не вернётся.',
              'For rows that do not say. A withdrawn consent stays withdrawn.',
            )}
          />
          <Problem error={error} />
          {busy && <Progress uploaded={uploaded} />}
          <div class="row end">
            <button type="button" aria-disabled={busy} onClick={() => start(true)}>
              {say('Только проверить', 'Check only')}
            </button>
            <button type="button" class="primary" aria-busy={busy} onClick={() => start(false)}>
              {say('Импортировать', 'Import')}
            </button>
          </div>
        </Card>
      )}
      {result && <ImportReport {...result} />}
    </>
  );
}

export function Import(): VNode {
  const [picked, setPicked] = useState<{ file: File; at: number }>();
  const pick = (
    <FileButton
      label={picked ? say('Другой файл', 'Choose another file') : say('Выбрать файл', 'Choose a file')}
      accept=".csv,.tsv,.txt"
      onPick={([file]) => setPicked({ file, at: Date.now() })}
    />
  );
  return (
    <Screen title={say('Импорт людей', 'Import people')} actions={picked && pick}>
      {picked ? (
        <ImportFile key={picked.at} file={picked.file} />
      ) : (
        <Card>
          <Empty>
            <p>
              {say(
                'Нужен CSV со столбцом email, telegram_id или id. Сначала вы увидите, как поняты столбцы.',
                'A CSV file with an email, telegram_id or id column. You will see how its columns are read before anything changes.',
              )}
            </p>
            {pick}
          </Empty>
        </Card>
      )}
    </Screen>
  );
}
