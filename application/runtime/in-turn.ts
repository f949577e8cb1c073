/** Runs `work` once all earlier work under the same key has ended, well or badly. */
export type InTurn = <Value>(key: string, work: () => Promise<Value>) => Promise<Value>;

export function takingTurns(): InTurn {
  const lastInLine = new Map<string, Promise<unknown>>();
  return async (key, work) => {
    const turn = (lastInLine.get(key) ?? Promise.resolve()).then(work, work);
    lastInLine.set(key, turn);
    try {
      return await turn;
    } finally {
      if (lastInLine.get(key) === turn) lastInLine.delete(key);
    }
  };
}
