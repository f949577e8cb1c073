import type { VNode } from 'preact';
import { type AmendmentOutcome, outcomeOf } from '../../../wording/amendments.js';
import { post } from '../lib/api.js';
import { label } from '../lib/labels.js';
import { wordReason } from '../lib/reasons.js';
import { may } from '../lib/rights.js';
import type { Amendment, Item } from '../lib/types.js';
import { number, say } from '../lib/words.js';
import { ConfirmButton } from '../ui/buttons.js';
import { Card } from '../ui/layout.js';
import { Share, Status } from '../ui/marks.js';
import { NamedPerson } from '../ui/names.js';
import { Paged } from '../ui/paged.js';
import { Table } from '../ui/table.js';

export const Recall = ({ route, again }: { route: string; again?: boolean }): VNode => (
  <ConfirmButton
    label={again ? say('Отозвать ещё раз', 'Recall again') : say('Отозвать', 'Recall')}
    verb={say('Удалить у всех', 'Delete every copy')}
    title={say('Отозвать сообщение?', 'Recall this message?')}
    danger
    work={(key) => post(`${route}/recall`, undefined, key)}
  >
    <p>
      {say(
        'Отправка остановится, а отправленное будет удалено из чатов. Telegram разрешает это в течение 48 часов. Вернуть будет нельзя.',
        'Sending stops, and what was sent is deleted from the chats. Telegram allows that for 48 hours. It cannot be undone.',
      )}
    </p>
  </ConfirmButton>
);

type Kind = 'recall' | 'correction';

const outcomes: Record<Kind, Record<AmendmentOutcome, string>> = {
  recall: {
    running: say('Идёт отзыв', 'Recalling'),
    whole: say('Отозвано', 'Recalled'),
    partial: say('Отозвано не у всех', 'Partly recalled'),
    none: say('Отозвать не удалось', 'Not recalled'),
    stopped: say('Отзыв остановлен', 'Recall stopped'),
    superseded: say('Отзыв остановлен', 'Recall stopped'),
  },
  correction: {
    running: say('Идёт исправление', 'Correcting'),
    whole: say('Исправлено', 'Corrected'),
    partial: say('Исправлено не у всех', 'Partly corrected'),
    none: say('Исправить не удалось', 'Not corrected'),
    stopped: say('Исправление остановлено', 'Correction stopped'),
    superseded: say('Исправление прервано', 'Correction overtaken'),
  },
};

const tones = { running: 'live', whole: 'good', partial: 'warn', none: 'bad', stopped: 'bad', superseded: '' };

function Outcome({ kind, report }: { kind: Kind; report: Amendment }): VNode {
  const outcome = outcomeOf(report);
  return <span class={`badge ${tones[outcome]}`}>{outcomes[kind][outcome]}</span>;
}

interface Recallable {
  status: string;
  recall: Amendment | null;
}

/** A broadcast or a post keeps its status when it is recalled, so what the recall achieved is shown in its place. */
export const Standing = ({ of: { status, recall } }: { of: Recallable }): VNode =>
  recall ? <Outcome kind="recall" report={recall} /> : <Status of={status} />;

export const standingOf = ({ status, recall }: Recallable): string =>
  recall ? outcomes.recall[outcomeOf(recall)] : label(status);

/** A recall has stopped, or has ended with copies that a second try or a correction may still reach. */
export const leftCopies = (recall: Amendment): boolean =>
  recall.status === 'failed' || (recall.status === 'done' && recall.failed > 0);

export const amendedCount = (kind: Kind, { done, total }: Amendment): string =>
  `${kind === 'recall' ? say('Удалено', 'Deleted') : say('Исправлено', 'Edited')} ${number(done)} ${say('из', 'of')} ${number(total)}`;

interface Source {
  route: string;
  /** False once its ledgers have expired. */
  withCopies?: boolean;
}

function Report({ route, withCopies = true, kind, report }: Source & { kind: Kind; report: Amendment }): VNode {
  const { total, done, failed, inDoubt } = report;
  return (
    <Card title={label(kind)} actions={<Outcome kind={kind} report={report} />}>
      <Share part={done} whole={total} />
      <p>
        {amendedCount(kind, report)}. {wordReason(report)}
        {inDoubt > 0 &&
          ` ${say('Возможные копии, до которых не добраться', 'Possible copies that are out of reach')}: ${number(inDoubt)}.`}
      </p>
      {failed > 0 && withCopies && may('see who got a broadcast') && (
        <Paged<Item<'GET /broadcasts/{id}/recall/copies'>>
          key={failed}
          route={`${route}/${kind}/copies?status=failed`}
          limit={5}
          empty={`${label('unknown')}: ${number(failed)}`}
        >
          {(copies) => (
            <Table
              rows={copies}
              columns={[
                [
                  say('Не удалось у', 'Failed for'),
                  ({ subscriberId }) => subscriberId && <NamedPerson id={subscriberId} />,
                ],
                [say('Причина', 'Reason'), wordReason],
              ]}
            />
          )}
        </Paged>
      )}
    </Card>
  );
}

export const Amendments = ({ of, ...source }: Source & { of: Record<Kind, Amendment | null> }): VNode => (
  <>
    {(['recall', 'correction'] as const).map(
      (kind) => of[kind] && <Report key={kind} {...source} kind={kind} report={of[kind]} />,
    )}
  </>
);
