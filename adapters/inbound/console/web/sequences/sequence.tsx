import type { VNode } from 'preact';
import { TestSend } from '../compose/test-send.js';
import { path, post, request } from '../lib/api.js';
import { label } from '../lib/labels.js';
import { wordReason } from '../lib/reasons.js';
import { may } from '../lib/rights.js';
import { goTo } from '../lib/route.js';
import { number, say } from '../lib/words.js';
import { ActionButton, ConfirmButton, Opener } from '../ui/buttons.js';
import { Card, Figures, Screen } from '../ui/layout.js';
import { Status } from '../ui/marks.js';
import { useListTitles } from '../ui/names.js';
import { Enrol } from './enrol.js';
import { formOf, type Sequence, type StepForm, type Summary, withSampleData } from './form.js';
import { describeStep, describeTrigger } from './words.js';

export const SequenceStatus = ({ status, stats }: Summary): VNode => (
  <Status of={status === 'active' ? 'running' : status === 'paused' && stats.entered === 0 ? 'switched-off' : status} />
);

function Actions({ sequence }: { sequence: Sequence }): VNode {
  const { id, status, stats } = sequence;
  const route = path`/sequences/${id}`;
  const verb = stats.entered === 0 && status === 'paused' ? say('Включить', 'Turn on') : say('Продолжить', 'Resume');
  return (
    <>
      {status !== 'active' && (
        <ConfirmButton label={verb} title={`${verb}?`} work={() => post(`${route}/resume`)}>
          <p>
            {say(
              'Входить будут те, с кем повод случится с этой минуты. Из тех, кто уже есть, никто не добавится.',
              'Whoever meets the trigger from now on will enter. Nobody who is there already is enrolled.',
            )}
          </p>
          {stats.underWay > 0 && (
            <p>
              {say(
                `В пути: ${number(stats.underWay)}. Чьё время прошло, сразу получат следующий шаг, а дальше паузы сохранятся.`,
                `Under way: ${number(stats.underWay)}. Those whose time has passed get their next step at once, and the later waits still hold.`,
              )}
            </p>
          )}
        </ConfirmButton>
      )}
      {status !== 'paused' && <ActionButton label={say('Пауза', 'Pause')} work={() => post(`${route}/pause`)} />}
      <a class="button" href={`#${route}/edit`}>
        {say('Изменить', 'Edit')}
      </a>
      <Opener label={say('Добавить людей', 'Enrol people')} offered={sequence.active && sequence.enrolling === null}>
        {(close) => <Enrol sequence={sequence} onClose={close} />}
      </Opener>
      <ConfirmButton
        label={say('Удалить', 'Delete')}
        title={say('Удалить цепочку?', 'Delete this sequence?')}
        danger
        work={() => request('DELETE', route).then(() => goTo('#/sequences'))}
      >
        <p>
          {say(
            `В пути: ${number(stats.underWay)}. Они больше ничего из неё не получат. Это нельзя отменить.`,
            `Under way: ${number(stats.underWay)}. They get nothing more from it. This cannot be undone.`,
          )}
        </p>
      </ConfirmButton>
    </>
  );
}

function StepReport({ sequence, step }: { sequence: Sequence; step: StepForm }): VNode {
  const { key, send } = step;
  const {
    waiting = 0,
    sent = 0,
    clicked = 0,
    left = 0,
    failed = 0,
    skipped = 0,
    unknown = 0,
  } = sequence.stepStats[key] ?? {};
  const figures: [name: string, value: number, shown: boolean | undefined][] = [
    [say('Ждут', 'Waiting'), waiting, true],
    [say('Получили', 'Got it'), sent, send !== undefined],
    [label('clicked'), clicked, clicked > 0 || send?.trackClicks[send.channel]],
    [label('skipped'), skipped, skipped > 0],
    [label('failed'), failed, failed > 0],
    [label('unknown'), unknown, unknown > 0],
    [say('Вышли', 'Left'), left, true],
  ];
  return (
    <li class="stack tight">
      <div class="row spread">
        <strong>
          {describeStep(step, useListTitles())}{' '}
          {step.if && <span class="badge">{say('по условию', 'conditional')}</span>}
        </strong>
        {send && (
          <div class="row">
            {may('see who is in a sequence') && (
              <a href={path`#/sequences/${sequence.id}/steps/${key}`}>{say('Получатели', 'Recipients')}</a>
            )}
            {may('change sequences') && <TestSend draft={withSampleData(send, formOf(sequence))} subscriberId="" />}
          </div>
        )}
      </div>
      <Figures
        figures={figures.filter(([, , shown]) => shown).map(([name, value]) => ({ name, value: number(value) }))}
      />
    </li>
  );
}

export function SequenceScreen({ sequence }: { sequence: Sequence }): VNode {
  const { status, stats, enrolling } = sequence;
  return (
    <Screen
      title={sequence.name}
      note={
        <>
          <SequenceStatus {...sequence} /> {describeTrigger(sequence.trigger, useListTitles())}
          {sequence.exitWhen && <span class="badge">{say('есть условие выхода', 'has an exit')}</span>}
        </>
      }
      actions={may('change sequences') && <Actions sequence={sequence} />}
    >
      {status === 'stopped' && (
        <p class="notice bad" role="status">
          {wordReason(sequence)}.{' '}
          {say('Новые люди входят, но никто не движется.', 'Newcomers enter, but nobody moves on.')}
        </p>
      )}
      {status === 'paused' && stats.entered > 0 && (
        <p class="notice warn" role="status">
          {say(
            'Никто не входит, а те, кто в пути, остаются на месте.',
            'Nobody enters, and those under way stay where they are.',
          )}
        </p>
      )}
      {enrolling !== null && (
        <p class="notice live" role="status">
          {say(`Добавляем людей: ${number(enrolling)}…`, `Enrolling ${number(enrolling)}…`)}
        </p>
      )}
      <Card>
        <Figures
          figures={[
            { name: say('Вошли', 'Entered'), value: number(stats.entered) },
            { name: say('В пути', 'Under way'), value: number(stats.underWay) },
            { name: say('Закончили', 'Finished'), value: number(stats.finished) },
            { name: say('Вышли', 'Left'), value: number(stats.left) },
          ]}
        />
      </Card>
      <Card title={say('Шаги', 'Steps')}>
        <ol class="course">
          {formOf(sequence).steps.map((step) => (
            <StepReport key={step.key} sequence={sequence} step={step} />
          ))}
        </ol>
      </Card>
    </Screen>
  );
}
