import { ok, refuse, type Result } from '../kernel/result.js';
import { kindOf, type Step, type WantedStep } from './step.js';

const deedOf = (step: WantedStep): string =>
  JSON.stringify('send' in step ? step.send : 'wait' in step ? step.wait : step.set);

/**
 * Says which of the wanted steps are the stored ones, and numbers the rest from `used` on. A script that sends no ids
 * must not make every step a new one, which people would get again. Its steps are therefore matched with stored ones
 * that are the same, and then in order with those of the same kind.
 */
export function identify(stored: readonly Step[], wanted: readonly WantedStep[], used: number): Result<Step[]> {
  const free = new Set(stored);
  const ids = new Map<WantedStep, string>();
  function match(fits: (step: WantedStep, old: Step) => boolean): void {
    for (const step of wanted.filter((each) => !ids.has(each))) {
      const old = [...free].find((each) => kindOf(each) === kindOf(step) && fits(step, each));
      if (old && free.delete(old)) ids.set(step, old.id);
    }
  }

  const named = wanted.map(({ id }) => id);
  const wrong = named.findIndex(
    (id, place) => id !== undefined && (named.indexOf(id) < place || !stored.some((old) => old.id === id)),
  );
  // Someone who copies a sequence sends the other's ids, which mean nothing here.
  if (wrong >= 0 && stored.length > 0) {
    const message = `steps.${wrong}.id: each id must be that of a present step, once; leave it out for a new step`;
    return refuse('invalid', 'step-not-found', message, { field: `steps.${wrong}.id` });
  }
  if (named.some((id) => id !== undefined)) match((step, old) => step.id === old.id);
  else {
    match((step, old) => deedOf(step) === deedOf(old));
    match(() => true);
  }
  let last = used;
  return ok(wanted.map((step) => ({ ...step, id: ids.get(step) ?? String(++last) })));
}

/** For each step that is gone, the first later one that is left. */
export function successorsOf(before: readonly Step[], after: readonly Step[]): Record<string, string | null> {
  const isLeft = ({ id }: Step): boolean => after.some((step) => step.id === id);
  const gone = before.flatMap((step, place) =>
    isLeft(step) ? [] : [[step.id, before.slice(place).find(isLeft)?.id ?? null] as const],
  );
  return Object.fromEntries(gone);
}
