import type { App } from './app.js';
import { repeat, untilBeat } from './workers.js';

/**
 * Like `repeat`, for a worker that finds its work in the sending group's rows. Each step answers how many milliseconds
 * there is nothing to do unless those rows change: 0 while it is busy, and Infinity when nothing is due.
 */
export const repeatOnNews = (
  app: Pick<App, 'clock' | 'logger' | 'readModels'>,
  worker: string,
  restMs: number,
  signal: AbortSignal,
  step: () => Promise<number>,
): Promise<void> =>
  repeat(app, worker, 0, signal, async () => {
    const { clock, readModels } = app;
    const mark = readModels.news.mark();
    const dueAt = (await step()) + clock.elapsed();
    if (restMs > 0) await clock.sleep(untilBeat(clock.elapsed(), restMs), signal);
    await readModels.news.wait(mark, dueAt - clock.elapsed(), signal);
  });
