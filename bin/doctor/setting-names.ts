import { type Environment, environmentSchema } from '../settings/settings.js';
import { splitSuffix } from '../settings/suffixes.js';
import { type Finding, problem, warning } from './check.js';

const maxSlips = 2;

const known = Object.keys(environmentSchema.shape);

/** A misspelt setting is ignored in silence, and its default applies. */
export const unknownNames = (environment: Environment): Finding[] =>
  Object.keys(environment)
    .filter((name) => !known.includes(splitSuffix(name)?.variable ?? name))
    .flatMap((name) => judge(name) ?? []);

/** Other programs have settings too, so only a near miss under our own prefixes is a problem. */
function judge(name: string): Finding | undefined {
  const text = `${name} is not a setting, and is ignored`;
  const upper = name.toUpperCase();
  const { variable, suffix } = splitSuffix(upper) ?? { variable: upper };
  const isOurs = /^(VESTNIK|TELEGRAM)_/.test(upper);
  const meant = nearestTo(variable) ?? (isOurs ? withWordsOf(variable) : undefined);
  if (meant) {
    const fix = `rename it to ${meant}${suffix ? `__${suffix}` : ''}`;
    return isOurs ? problem(text, fix) : warning(text, `${fix}, unless another program reads it`);
  }
  const stem = known.find((each) => upper.startsWith(`${each}_`) && takesSuffix(each));
  if (stem) {
    const suffixed = `${stem}__${upper.slice(stem.length + 1)}`;
    return warning(text, `if it is for a further sender, rename it to ${suffixed}, with two underscores`);
  }
  const shared = known.find((each) => upper.startsWith(`${each}__`));
  if (shared) return warning(text, `remove it: all senders share ${shared}`);
  return isOurs ? warning(text, 'remove it, unless another program reads it') : undefined;
}

const takesSuffix = (variable: string): boolean => splitSuffix(`${variable}__NAME`) !== undefined;

function nearestTo(name: string): string | undefined {
  const slips = known.map((each) => slipsBetween(name, each));
  const fewest = Math.min(...slips);
  return fewest <= maxSlips ? known[slips.indexOf(fewest)] : undefined;
}

const withWordsOf = (name: string): string | undefined =>
  known.findLast((each) => name.split('_').every((word) => each.split('_').includes(word)));

/** The edit distance. */
function slipsBetween(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const [diagonal = 0, above = 0, left = 0] = [row[j], row[j + 1], next[j]];
      next.push(Math.min(diagonal + (a[i] === b[j] ? 0 : 1), above + 1, left + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
