import type { VNode } from 'preact';
import { number, say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import type { Form, Sequence, Step } from './form.js';

/** A message that moves to another channel or sender is a new step, as the service sees it. */
const stays = ({ id, send }: Step, { steps }: Form): boolean =>
  steps.some((step) => step.id === id && step.send?.channel === send?.channel && step.send?.sender === send?.sender);

/** What saving the form does to the people who are in the sequence. */
export function UnderWay({ saved, form }: { saved: Sequence; form: Form }): VNode | null {
  if (saved.stats.underWay === 0) return null;
  const displaced = saved.steps
    .filter((step) => !stays(step, form))
    .reduce((sum, { id }) => sum + (saved.stepStats[id]?.waiting ?? 0), 0);
  const count = number(saved.stats.underWay);
  return (
    <Card title={say(`Сейчас в пути: ${count}`, `Under way now: ${count}`)}>
      <ul>
        <li>
          {say(
            'Каждый остаётся на своём шаге. Начатое ожидание не меняется.',
            'Each stays at their step. A wait that has begun keeps its time.',
          )}
        </li>
        <li>
          {say(
            'Шаги впереди они получат в новом виде, а вставленные позади — нет.',
            'They get the steps ahead of them as changed, and none that is put in behind them.',
          )}
        </li>
        <li>
          {say(
            'Ни один шаг не придёт дважды, и закончившие ничего не получат.',
            'Nobody gets a step twice, and those who have finished get nothing more.',
          )}
        </li>
      </ul>
      {displaced > 0 && (
        <p class="notice warn" role="status">
          {say(
            `На убранных шагах: ${number(displaced)}. Они перейдут к ближайшему из прежних шагов, а если таких нет, закончат.`,
            `At the steps that you removed: ${number(displaced)}. They go on to the next step that was there before, or finish if none is left.`,
          )}
        </p>
      )}
    </Card>
  );
}
