import { setImmediate as nextTurn } from 'node:timers/promises';

export interface SharedCommits<Request, Answer> {
  add: (request: Request) => Promise<Answer>;
  /** Resolves once no request is left waiting for its transaction. Their callers hear of a failure. */
  settled: () => Promise<unknown>;
}

/** The requests of one turn of the event loop share a transaction, and so one write to the disk. */
export function sharedCommits<Request, Answer>(
  commit: (requests: Request[]) => Promise<Answer[]>,
): SharedCommits<Request, Answer> {
  let open: { requests: Request[]; answers: Promise<Answer[]> } | undefined;

  async function commitSoon(requests: Request[]): Promise<Answer[]> {
    await nextTurn();
    open = undefined;
    return commit(requests);
  }

  return {
    async add(request) {
      if (!open) {
        const requests: Request[] = [];
        open = { requests, answers: commitSoon(requests) };
      }
      const place = open.requests.push(request) - 1;
      return (await open.answers)[place] as Answer;
    },
    settled: () => Promise.allSettled([open?.answers]),
  };
}
