import type { Actor } from '../../domain/access/actor.js';
import { type Decision, emit } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { sentBy } from '../../domain/kernel/sender.js';
import { cancel, create, noSuchPost, notASeries } from '../../domain/posts/post-rules.js';
import { post } from '../../domain/posts/post.js';
import { occurrenceId, series, type Series, type SeriesEvent } from '../../domain/posts/series.js';
import * as rules from '../../domain/posts/series.js';
import { seriesRows } from '../../projections/posts/series.js';
import type { App } from '../runtime/app.js';
import { execute, load, type Loaded } from '../runtime/streams.js';
import { visible } from './access.js';
import { calendar } from './calendar.js';
import { decide } from './post-stream.js';
import { type SeriesView, seriesView } from './views.js';

type Rule = (state: Series, at: number) => Decision<SeriesEvent>;
type Answer = Promise<Result<SeriesView>>;

const missedAfterMs = 1000;

/** Reads only what came after the series' row. */
export async function loadSeries(app: App, id: string): Promise<Loaded<Series | undefined>> {
  const row = await app.documents.get(seriesRows, id);
  return load(app, series, id, row && { state: row.state, revision: row.revision });
}

export async function seriesCommand(app: App, actor: Actor, id: string, rule: Rule): Answer {
  const loaded = await loadSeries(app, id);
  const single = loaded.state ? undefined : (await load(app, post, id)).state;
  const allowed = await visible(app, actor, loaded.state ?? single);
  if (!allowed.ok) return allowed;
  if (single) return notASeries();
  const decideOn = (state: Series | undefined): Decision<SeriesEvent> =>
    state ? rule(state, app.clock.now()) : noSuchPost();
  const executed = await execute(app, series, id, decideOn, await load(app, series, id, loaded));
  if (!executed.ok) return executed;
  return executed.value.state ? ok(seriesView(id, executed.value.state)) : noSuchPost();
}

export const pauseSeries = (app: App, actor: Actor, id: string): Answer => seriesCommand(app, actor, id, rules.pause);

export const resumeSeries = (app: App, actor: Actor, id: string): Answer =>
  seriesCommand(app, actor, id, (state, at) => rules.resume(state, calendar, at));

/** Also cancels an occurrence that is still waiting. One that is being sent keeps its real outcome. */
export async function endSeries(app: App, actor: Actor, id: string): Answer {
  const ended = await seriesCommand(app, actor, id, rules.end);
  if (!ended.ok || ended.value.lastTriedAt === null) return ended;
  await advanceSeries(app, id);
  await decide(app, occurrenceId(id, ended.value.lastTriedAt), (state, seen) =>
    state.status === 'scheduled' ? cancel(state, seen) : emit(),
  );
  return ended;
}

/** Makes the occurrence that is due, if any. Any number of processes may run it at once, and stop at any point. */
export async function advanceSeries(app: App, id: string): Promise<void> {
  let loaded = await loadSeries(app, id);
  if (!loaded.state) return;
  if (!loaded.state.pending) {
    const { lastTriedAt } = loaded.state;
    const previous = lastTriedAt === null ? undefined : await decide(app, occurrenceId(id, lastTriedAt));
    const open = previous?.ok === true && previous.value.state.status === 'scheduled';
    const late = app.clock.now() - (loaded.state.nextAt ?? Infinity) > missedAfterMs;
    // After downtime, an open attempt is one that a crash left. The sender is about to find it in doubt.
    if (open && late && previous.value.seen.target.state === 'sending') return;
    const occur = (state: Series | undefined): Decision<SeriesEvent> =>
      state?.lastTriedAt === lastTriedAt ? rules.occur(state, calendar, open, app.clock.now()) : emit();
    const executed = await execute(app, series, id, occur, loaded);
    if (executed.ok) loaded = executed.value;
  }
  if (!loaded.state?.pending) return;
  const { instant, skipped } = loaded.state.pending;
  await createOccurrence(app, id, loaded.state, instant, skipped);
  await execute(app, series, id, (state) => (state ? rules.confirmOccurrence(state, instant) : emit()), loaded);
}

async function createOccurrence(app: App, seriesId: string, of: Series, sendAt: number, skip: boolean): Promise<void> {
  const { chatId, content, silent, pin, linkPreview, tracking, topicId, onUnknown, expiresAt, authorId, queue } = of;
  const spec = {
    chatId,
    content,
    silent,
    pin,
    linkPreview,
    topicId,
    onUnknown,
    expiresAt,
    ...(tracking && { tracking }),
    ...sentBy(of.sender),
  };
  const creation = { spec, sendAt, authorId, queue, seriesId, at: app.clock.now() };
  const id = occurrenceId(seriesId, sendAt);
  const skipped = skip ? ({ code: 'previous-occurrence-pending' } as const) : undefined;
  await execute(app, post, id, (state) => create(state, id, creation, skipped));
}
