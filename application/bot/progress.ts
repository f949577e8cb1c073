import { close, noteMessage, progress } from '../../domain/progress.js';
import { broadcasts } from '../../projections/broadcasts.js';
import { jobs } from '../../projections/jobs.js';
import { findAll } from '../../projections/page.js';
import { type ProgressRow, progressRows } from '../../projections/progress.js';
import { subscribers } from '../../projections/subscribers.js';
import type { App } from '../app.js';
import { type BroadcastView, broadcastView } from '../broadcasts/queries.js';
import { execute, load } from '../streams.js';

export interface OpenProgress {
  /** At least as new as `broadcastRevision`. */
  broadcast: BroadcastView;
  broadcastRevision: number;
  /** Nothing will change until someone acts on the broadcast. */
  atRest: boolean;
  /** Absent when the author cannot be written to. */
  reader?: { telegramId: number; language: string | null };
}

/** The broadcasts whose progress message may be out of date. With none, it costs one indexed look-up. */
export async function listOpenProgress(app: App): Promise<OpenProgress[]> {
  const { documents } = app;
  const listing = { where: [{ field: 'open', eq: true }], orderBy: 'id' } as const;
  const open: OpenProgress[] = [];
  for await (const rows of findAll<ProgressRow>(documents, progressRows, listing)) {
    // A batch is written row by row, so a broadcast's row may be behind its progress row.
    await app.readModels.catchUp();
    const ids = rows.map(({ id }) => id);
    const states = await documents.getMany(broadcasts, ids);
    const jobRows = await documents.getMany(jobs, ids);
    const authors = await documents.getMany(
      subscribers,
      [...states.values()].flatMap(({ authorId }) => authorId ?? []),
    );
    for (const { id, broadcastRevision } of rows) {
      const state = states.get(id);
      if (!state) continue;
      const job = jobRows.get(id);
      const broadcast = broadcastView(id, state, job);
      const { telegramId = null, language = null, reachability } = authors.get(state.authorId ?? '') ?? {};
      open.push({
        broadcast,
        broadcastRevision,
        atRest: broadcast.status !== 'sending' && (job?.counts.sending ?? 0) === 0,
        reader: telegramId !== null && reachability?.telegram ? { telegramId, language } : undefined,
      });
    }
  }
  return open;
}

/** Read from the log, because a read model that lags would have a second message sent. */
export const progressMessageOf = async (app: App, broadcastId: string): Promise<number | null> =>
  (await load(app, progress, broadcastId)).state.messageId;

export async function noteProgressMessage(app: App, broadcastId: string, messageId: number): Promise<void> {
  await execute(app, progress, broadcastId, (state) => noteMessage(state, messageId, app.clock.now()));
}

export async function closeProgress(app: App, { broadcast, broadcastRevision }: OpenProgress): Promise<void> {
  await execute(app, progress, broadcast.id, (state) => close(state, broadcastRevision, app.clock.now()));
}
