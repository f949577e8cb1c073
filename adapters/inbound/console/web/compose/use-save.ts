import { useRef } from 'preact/hooks';
import { ApiError, get, newKey, path, post, request } from '../lib/api.js';
import { useZone } from '../lib/time.js';
import type { Broadcast } from '../lib/types.js';
import { say } from '../lib/words.js';
import { type Draft, requestOf } from './draft.js';

/** Saves the draft on the server, and gives its id. */
export type Save = (key?: string) => Promise<string>;

export class NoLongerDraft extends ApiError {
  constructor(readonly id: string) {
    super(
      say(
        'Этот черновик уже отправлен. Нажмите «Начать заново».',
        'This draft has been sent already. Choose “Start over”.',
      ),
      409,
    );
  }
}

/** Saves run in turn, so that a test's earlier save can neither make a second draft nor land after the send. */
export function useSave(draft: Draft, onCreated: (id: string) => void): Save {
  const zone = useZone();
  const state = useRef({ id: draft.id, last: Promise.resolve<unknown>(null) }).current;

  async function save(key: string): Promise<string> {
    const { id } = state;
    if (id === null) {
      const created = await post<Broadcast>('/broadcasts', { ...requestOf(draft, zone), draft: true }, key);
      state.id = created.id;
      onCreated(created.id);
      return created.id;
    }
    // The same PATCH would change the unsent copies of a broadcast that another tab has started.
    const { status } = await get<Broadcast>(path`/broadcasts/${id}`).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 404) return { status: 'gone' };
      throw error;
    });
    if (status === 'gone' || status === 'cancelled') {
      state.id = null;
      return save(key);
    }
    if (status !== 'draft') throw new NoLongerDraft(id);
    await request('PATCH', path`/broadcasts/${id}`, requestOf(draft, zone));
    return id;
  }

  return (key = newKey()) => {
    const saved = Promise.allSettled([state.last]).then(() => save(key));
    state.last = saved;
    return saved;
  };
}
