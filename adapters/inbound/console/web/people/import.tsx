import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Via } from '../compose/open-compose.js';
import { post, request, withQuery } from '../lib/api.js';
import { useAction } from '../lib/use-action.js';
import { useGet, useLoad } from '../lib/use-load.js';
import { number, percent, say } from '../lib/words.js';
import { Check, FileButton, Refusal, SelectField, TextField } from '../ui/fields.js';
import { Card, Screen } from '../ui/layout.js';
import { defaultSender, SenderPicker } from '../ui/senders.js';
import { Empty, Loaded, Problem } from '../ui/states.js';
import type { Funnel } from './funnel.js';
import { type ColumnMap, entriesOf, ImportColumns, type Preview, withEntries } from './import-columns.js';
import { ImportPreview } from './import-preview.js';
import { type Imported, ImportReport } from './import-report.js';
import type { Report } from './import-words.js';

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

interface Choices {
  list: string;
  sender: string;
  consent: boolean;
  trigger: boolean;
  encoding: string;
  map: ColumnMap;
}

/** Enough for the rows that a preview rehearses. A workbook cannot be cut. */
const previewBytes = 1024 * 1024;

const encodings: [string, string][] = [
  ['windows-1251', say('Кириллица, Windows', 'Cyrillic, Windows')],
  ['koi8-r', say('Кириллица, KOI8-R', 'Cyrillic, KOI8-R')],
  ['cp866', say('Кириллица, DOS', 'Cyrillic, DOS')],
  ['mac-cyrillic', say('Кириллица, Mac', 'Cyrillic, Mac')],
  ['windows-1252', say('Западная, Windows', 'Western, Windows')],
  ['mac-roman', say('Западная, Mac', 'Western, Mac')],
  ['windows-1250', say('Центральноевропейская', 'Central European')],
  ['windows-1257', say('Балтийская', 'Baltic')],
  ['windows-1253', say('Греческая', 'Greek')],
  ['windows-1254', say('Турецкая', 'Turkish')],
  ['windows-1255', say('Иврит', 'Hebrew')],
  ['windows-1256', say('Арабская', 'Arabic')],
  ['gb18030', say('Китайская', 'Chinese')],
  ['shift_jis', say('Японская', 'Japanese')],
  ['euc-kr', say('Корейская', 'Korean')],
  ['utf-8', 'UTF-8'],
];

/** A browser on Windows calls a CSV file an Excel workbook, and the service tells the two apart by their bytes. */
const startOf = (file: File, bytes: number): Blob => file.slice(0, bytes, 'text/csv');

const routeFor = (
  path: string,
  { list, sender, consent, trigger, encoding, map }: Choices,
  flags: Record<string, boolean>,
): string =>
  entriesOf(map).reduce(
    (route, entry) => withQuery(route, { map: entry }),
    withQuery(path, {
      consent,
      trigger,
      list: list.trim(),
      sender: sender === defaultSender ? '' : sender,
      encoding,
      ...flags,
    }),
  );

function viaFor(preview: Preview | undefined, bot: string): Via {
  const onlyEmails = preview?.people.every(({ subscriber }) => subscriber.telegramId === null);
  return onlyEmails ? { channel: 'email', sender: defaultSender } : { channel: 'telegram', sender: bot };
}

function ImportFile({ file }: { file: File }): VNode {
  const [choices, setChoices] = useState<Choices>({
    list: '',
    sender: defaultSender,
    consent: false,
    trigger: false,
    encoding: '',
    map: new Map(),
  });
  const { list, sender, consent, encoding, map } = choices;
  const [uploaded, setUploaded] = useState(0);
  const [result, setResult] = useState<Imported>();
  const { run, busy, error } = useAction();

  function choose(change: Partial<Choices>): void {
    setChoices({ ...choices, ...change });
    // A check speaks of the choices that it was made with.
    setResult(undefined);
  }

  const whole = file.size <= previewBytes || /\.xls.$/i.test(file.name);
  const previewRoute = routeFor('/subscribers/import/preview', choices, { whole, forMapping: true });
  const previewed = useLoad(
    previewRoute,
    () => post<Preview>(previewRoute, startOf(file, whole ? file.size : previewBytes)),
    {
      delayMs: 200,
    },
  );
  const isUnicode = previewed.data?.report?.warnings.every(({ code }) => code !== 'not-unicode') ?? !previewed.error;

  const start = (dryRun: boolean): void =>
    run(async (key) => {
      setResult(undefined);
      setUploaded(0);
      const route = routeFor('/subscribers/import', choices, { dryRun, rejectedFile: true });
      const report = await request<Report>('POST', route, startOf(file, file.size), {
        key,
        onUpload: setUploaded,
      });
      setResult({ report, dryRun, list: list.trim(), via: viaFor(previewed.data, sender) });
    });

  return (
    <>
      {result?.dryRun !== false && (
        <Card title={file.name}>
          {previewed.data && (
            <ImportColumns preview={previewed.data} map={map} onChange={(to) => choose({ map: to })} />
          )}
          <Refusal.Provider value={error}>
            <div class="filters">
              <TextField
                label={say('Добавить в список', 'Add to the list')}
                names={/^list/}
                placeholder={say('Необязательно', 'Optional')}
                value={list}
                onChange={(name) => choose({ list: name })}
              />
              <SenderPicker channel="telegram" value={sender} onChange={(name) => choose({ sender: name })} />
              {(encoding !== '' || !isUnicode) && (
                <SelectField
                  label={say('Кодировка', 'Encoding')}
                  value={encoding}
                  onChange={(name) => choose({ encoding: name })}
                  options={[['', say('Автоматически', 'Automatic')], ...encodings]}
                />
              )}
            </div>
          </Refusal.Provider>
          <Check
            label={say('Эти люди согласились на маркетинговые рассылки', 'These people agreed to marketing messages')}
            value={consent}
            onChange={(agreed) => choose({ consent: agreed })}
            hint={say(
              'Для строк, где это не указано. Отозванное согласие не вернётся.',
              'For rows that do not say. A withdrawn consent stays withdrawn.',
            )}
          />
          <Check
            label={say('Запускать цепочки', 'Trigger sequences')}
            value={choices.trigger}
            onChange={(trigger) => choose({ trigger })}
            hint={say(
              'Кто из-за файла попадёт в список или на этап, войдёт в их цепочки и получит сообщения.',
              'Whoever the file puts on a list or at a stage enters its sequences, and gets their messages.',
            )}
          />
          <Loaded from={previewed}>
            {(preview) => (
              <ImportPreview preview={preview} onMap={(entries) => choose({ map: withEntries(map, entries) })} />
            )}
          </Loaded>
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
      accept=".csv,.tsv,.txt,.xlsx"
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
                'Подойдёт CSV или .xlsx с почтой или id в Telegram, в том числе выгрузка из Mailchimp, UniSender, listmonk и других. Сначала вы увидите, как поняты столбцы.',
                'A CSV or .xlsx file with emails or Telegram ids, such as an export of Mailchimp, UniSender or listmonk. You will see how its columns are read before anything changes.',
              )}
            </p>
            {pick}
          </Empty>
        </Card>
      )}
    </Screen>
  );
}
