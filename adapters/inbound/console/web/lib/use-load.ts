import { useEffect, useState } from 'preact/hooks';
import { type ApiError, asApiError, get } from './api.js';

export const changedEvent = 'vestnik:changed';

export interface Loading<Data> {
  data?: Data;
  error?: ApiError;
  /** The data answers an earlier question. */
  stale: boolean;
  reload: () => void;
}

interface Options {
  /** Asks again this long after each answer, while the tab is visible. */
  everyMs?: number;
  /** Waits for a pause in typing. */
  delayMs?: number;
}

/** Loads whenever `key` changes. A null key loads nothing. */
export function useLoad<Data>(
  key: string | null,
  load: () => Promise<Data>,
  { everyMs, delayMs = 0 }: Options = {},
): Loading<Data> {
  const [state, setState] = useState<{ key?: string; data?: Data; error?: ApiError }>({});
  const [round, setRound] = useState(0);

  useEffect(() => {
    if (key === null) return undefined;
    let wanted = true;
    const ask = async (again: boolean): Promise<void> => {
      try {
        if (!again || !document.hidden) {
          const data = await load();
          if (wanted) setState({ key, data });
        }
      } catch (error) {
        if (wanted)
          setState((before) => ({ key, data: before.key === key ? before.data : undefined, error: asApiError(error) }));
      }
      if (wanted && everyMs) timer = setTimeout(() => void ask(true), everyMs);
    };
    let timer = setTimeout(() => void ask(false), delayMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, round, everyMs]);

  const reload = (): void => setRound((before) => before + 1);
  if (key === null) return { stale: false, reload };
  return { data: state.data, error: state.key === key ? state.error : undefined, stale: state.key !== key, reload };
}

/** Reads a route, and reads it again after any action on the page. */
export function useGet<Data>(route: string | null, options?: Options): Loading<Data> {
  const loading = useLoad(route, () => get<Data>(route ?? ''), options);
  useEffect(() => {
    addEventListener(changedEvent, loading.reload);
    return () => removeEventListener(changedEvent, loading.reload);
  }, []);
  return loading;
}
