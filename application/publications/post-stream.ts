import { type Decision, emit } from '../../domain/aggregate.js';
import { chunkId } from '../../domain/delivery.js';
import { catchUpEvents, progress, type Sighting } from '../../domain/publication-progress.js';
import { noSuchPublication } from '../../domain/publication-rules.js';
import { evolvePost, type Publication, publication, type PublicationEvent } from '../../domain/publication.js';
import { ok, type Result } from '../../domain/result.js';
import type { App } from '../app.js';
import { execute, load } from '../streams.js';

export type PostRule = (state: Publication, seen: Sighting) => Decision<PublicationEvent>;

interface Decided {
  state: Publication;
  seen: Sighting;
  events: PublicationEvent[];
}

/** Every decision on a post first takes in what its delivery stream says. Without a rule, that is all it does. */
export async function decide(app: App, id: string, rule: PostRule = () => emit()): Promise<Result<Decided>> {
  const loaded = await load(app, publication, id);
  if (!loaded.state) return noSuchPublication();
  const { job } = loaded.state;
  const at = app.clock.now();
  const seen = { ...(await load(app, progress, chunkId(job, 0))).state, job, at };
  const executed = await execute(
    app,
    publication,
    id,
    (state) => {
      if (!state) return noSuchPublication();
      const news = catchUpEvents(state, seen);
      const decision = rule(news.reduce(evolvePost, state), seen);
      return decision.ok ? emit(...news, ...decision.value) : decision;
    },
    loaded,
  );
  if (!executed.ok) return executed;
  const { state = loaded.state, events } = executed.value;
  return ok({ state, events, seen: state.job === job ? seen : { ...progress.initial, job: state.job, at } });
}
