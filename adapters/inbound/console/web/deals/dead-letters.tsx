import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path, post } from '../lib/api.js';
import { optionsOf } from '../lib/labels.js';
import { wordReason } from '../lib/reasons.js';
import { may } from '../lib/rights.js';
import { useFilter } from '../lib/route.js';
import type { Answer, Item } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { ActionButton, ConfirmButton } from '../ui/buttons.js';
import { Choice } from '../ui/fields.js';
import { Card } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { Paged } from '../ui/paged.js';
import { Loaded } from '../ui/states.js';

type Letter = Item<'GET /crm/dead-letters'>;

const outcomes: Partial<Record<string, string>> = {
  applied: say('Событие обработано.', 'The event was applied.'),
  parked: say('Запрос отложен: он ждёт своей сделки.', 'The request is parked: it waits for its deal.'),
  dropped: say('Человек стёрт, и событие отброшено.', 'The person is erased, so the event was dropped.'),
  'skipped-duplicate': say('Событие уже было обработано.', 'The event had been applied already.'),
};

const decode = (base64: string): string =>
  new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));

const Original = ({ route }: { route: string }): VNode => (
  <Loaded from={useGet<Answer<'GET /crm/dead-letters/{id}'>>(route)}>
    {({ original }) => <pre>{decode(original.value ?? '')}</pre>}
  </Loaded>
);

function LetterItem({ letter, onReplayed }: { letter: Letter; onReplayed: (outcome: string) => void }): VNode {
  const { id, status, code, origin, createdAt, messageId, dealId, documentId } = letter;
  const [open, setOpen] = useState(false);
  const route = path`/crm/dead-letters/${id}`;
  return (
    <li>
      <div class="row spread">
        <div>
          <strong>{wordReason(letter)}</strong>
          {dealId && (
            <div>
              {say('Сделка', 'Deal')} <a href={path`#/deals/id/${dealId}`}>{dealId}</a>
              {documentId && ` · ${say('документ', 'document')} ${documentId}`}
            </div>
          )}
          <small class="muted block">
            {code} · {origin.topic} · {messageId && `${messageId} · `}
            <Time at={createdAt} />
          </small>
        </div>
        {status === 'open' && may('handle dead letters') && (
          <div class="row">
            <ActionButton
              label={say('Повторить', 'Replay')}
              work={async (key) =>
                onReplayed(
                  (await post<Answer<'POST /crm/dead-letters/{id}/replay'>>(`${route}/replay`, undefined, key)).outcome,
                )
              }
            />
            <ConfirmButton
              label={say('Отбросить', 'Discard')}
              title={say('Отбросить событие?', 'Discard this event?')}
              danger
              work={(key) => post(`${route}/discard`, undefined, key)}
            />
          </div>
        )}
      </div>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{say('Исходное событие', 'The original event')}</summary>
        {open && <Original route={route} />}
      </details>
    </li>
  );
}

export function DeadLetters(): VNode {
  const [status, setStatus] = useFilter('status', 'open');
  const [outcome, setOutcome] = useState('');
  return (
    <Card>
      <Choice
        label={say('Статус', 'Status')}
        value={status}
        onChange={setStatus}
        options={optionsOf(['open', 'replayed', 'discarded'])}
      />
      {outcome && (
        <p class="notice good" role="status">
          {outcomes[outcome] ?? outcome}
        </p>
      )}
      <Paged<Letter>
        route={`/crm/dead-letters?status=${status}`}
        everyMs={5000}
        empty={say('Таких событий нет.', 'No such dead letters.')}
      >
        {(letters) => (
          <ul class="items">
            {letters.map((letter) => (
              <LetterItem key={letter.id} letter={letter} onReplayed={setOutcome} />
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
