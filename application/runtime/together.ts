/**
 * Lets those who call at the same moment share one call of `ask`. It begins only after all of them have called, so no
 * answer is older than its question. Hundreds of runs start together, and each asks the stores the same things.
 */
export function together<Answer>(ask: () => Promise<Answer>): () => Promise<Answer> {
  let gathering: Promise<Answer> | undefined;
  return () =>
    (gathering ??= Promise.resolve().then(() => {
      gathering = undefined;
      return ask();
    }));
}

/** Like `together`, for those who each want one key's value. */
export function batched<Value>(
  load: (keys: string[]) => Promise<ReadonlyMap<string, Value>>,
): (key: string) => Promise<Value | undefined> {
  const wanted = new Set<string>();
  const loadWanted = together(() => {
    const keys = [...wanted];
    wanted.clear();
    return load(keys);
  });
  return async (key) => {
    wanted.add(key);
    return (await loadWanted()).get(key);
  };
}

/**
 * Those who wait during one turn of the event loop go on together. They then take each step one after another, while
 * its code is in the processor's cache.
 */
export function inStep(nextTurn: () => Promise<void>): () => Promise<void> {
  let turn: Promise<void> | undefined;
  return () => (turn ??= nextTurn().finally(() => (turn = undefined)));
}
