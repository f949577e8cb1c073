import type { Clock } from '../../application/ports/clock.js';

/** What a caller can know of a value that it changes: each change took effect between its request and its answer. */
export function timeline<Value extends object>(clock: Clock, first: Value) {
  const entries = [{ value: first, asked: -Infinity, answered: -Infinity }];
  const may = (holds: (value: Value) => boolean, from: number, to: number) =>
    entries.some(({ value, asked }, at) => asked <= to && (entries[at + 1]?.answered ?? to) >= from && holds(value));
  return {
    now: () => entries.at(-1)!.value,
    /** At some moment of that time, perhaps. */
    may,
    /** All that time, for certain. */
    surely: (holds: (value: Value) => boolean, from: number, to: number) => !may((value) => !holds(value), from, to),
    /** One at a time. A refused request changes nothing. */
    async change(changes: Partial<Value>, request: () => Promise<{ ok: boolean }>) {
      const entry = { value: { ...entries.at(-1)!.value, ...changes }, asked: clock.elapsed(), answered: Infinity };
      entries.push(entry);
      const { ok } = await request();
      if (ok) entry.answered = clock.elapsed();
      else entries.pop();
      return ok;
    },
  };
}

export type Timeline<Value extends object> = ReturnType<typeof timeline<Value>>;
