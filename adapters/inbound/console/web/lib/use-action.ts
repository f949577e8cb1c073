import { useRef, useState } from 'preact/hooks';
import { type ApiError, asApiError, newKey } from './api.js';
import { changedEvent } from './use-load.js';

export type Work = (idempotencyKey: string) => Promise<unknown>;

export interface Action {
  run: (work: Work) => void;
  busy: boolean;
  error?: ApiError;
}

/**
 * Runs one change at a time. A retry after a lost answer carries the same key, so it takes effect once. A refusal of
 * `form` is dropped when that changes.
 */
export function useAction(form?: object): Action {
  const [state, setState] = useState<{ busy: boolean; error?: ApiError; refused?: object }>({ busy: false });
  const attempt = useRef({ key: newKey(), running: false }).current;

  async function run(work: Work): Promise<void> {
    if (attempt.running) return;
    attempt.running = true;
    setState({ busy: true });
    try {
      await work(attempt.key);
      attempt.key = newKey();
      setState({ busy: false });
      dispatchEvent(new Event(changedEvent));
    } catch (thrown) {
      const error = asApiError(thrown);
      if (error.status >= 400 && error.status < 500) attempt.key = newKey();
      setState({ busy: false, error, refused: form });
    } finally {
      attempt.running = false;
    }
  }
  return { busy: state.busy, error: state.refused === form ? state.error : undefined, run: (work) => void run(work) };
}
