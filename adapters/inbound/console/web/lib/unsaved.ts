import { useRef, useState } from 'preact/hooks';
import { newKey } from './api.js';
import { type Change, readStored, writeStored } from './storage.js';

// The one rule for typed work: the browser keeps only the parts that were changed, each with the value that it was
// changed from, until they are saved or discarded. All the rest of a form is always what the server has now.

interface Kept<Form> {
  changes: Partial<Form>;
  /** The saved value of each changed part, when it was first changed. */
  base: Partial<Form>;
  key: string;
}

export interface Unsaved<Form> extends Pick<Kept<Form>, 'changes'> {
  form: Form;
  change: Change<Form>;
  dirty: boolean;
  /** The changes were left by an earlier visit. */
  restored: boolean;
  /**
   * The idempotency key for creating something from this work. It survives a reload, so a retry after a lost answer
   * creates nothing twice.
   */
  key: string;
  /** Replaces the key and gives the new one, for when the same work must create a second thing. */
  renewKey: () => string;
  /** The parts of `saved` that someone else changed after they were changed here. */
  clashesWith: (saved: Form) => Partial<Form>;
  /** Forgets the changes to these parts, or to all. */
  discard: (parts?: Partial<Form>) => void;
}

export const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

const only = <Form>(parts: Partial<Form>, wanted: (name: keyof Form) => boolean): Partial<Form> =>
  Object.fromEntries(Object.entries(parts).filter(([name]) => wanted(name as keyof Form))) as Partial<Form>;

const isEmpty = (parts: object): boolean => Object.keys(parts).length === 0;

function read<Form>(name: string): Kept<Form> {
  const stored = readStored(name) ?? {};
  // Version 0.1.0 kept a whole form.
  return Object.hasOwn(stored, 'changes') ? (stored as Kept<Form>) : { changes: stored, base: {}, key: newKey() };
}

/** For a screen that hands work to another: what that one holds, and a way to replace it. */
export const unsavedIn = <Form>(name: string): Partial<Form> => read<Form>(name).changes;
export const leaveUnsaved = <Form>(name: string, changes: Partial<Form>): void =>
  writeStored(name, { ...read(name), changes, base: {} });

/** A form whose changes survive a reload. `saved` is what the server has now, or a blank form for something new. */
export function useUnsaved<Form extends object>(name: string, saved: Form): Unsaved<Form> {
  const [kept, setKept] = useState(() => read<Form>(name));
  const [restored, setRestored] = useState(!isEmpty(kept.changes));
  const latest = useRef(kept);

  function keep(next: Kept<Form>): void {
    latest.current = next;
    writeStored(name, isEmpty(next.changes) ? null : next);
    setKept(next);
  }
  const changes = only(kept.changes, (part) => !same(kept.changes[part], saved[part]));
  return {
    form: { ...saved, ...changes },
    changes,
    dirty: !isEmpty(changes),
    restored,
    key: kept.key,
    change(more) {
      const { changes: before, base, key } = latest.current;
      const after = { ...before, ...more };
      const differs = (part: keyof Form): boolean => part in after && !same(after[part], saved[part]);
      keep({ changes: only(after, differs), base: only<Form>({ ...saved, ...base }, differs), key });
    },
    renewKey() {
      keep({ ...latest.current, key: newKey() });
      return latest.current.key;
    },
    clashesWith: (now) =>
      only<Form>(now, (part) => part in changes && ![kept.base, changes].some((own) => same(own[part], now[part]))),
    discard(parts) {
      const stays = (part: keyof Form): boolean => parts !== undefined && !(part in parts);
      const { changes: before, base } = latest.current;
      keep({ changes: only(before, stays), base: only(base, stays), key: newKey() });
      setRestored(false);
    },
  };
}
