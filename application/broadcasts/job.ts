import { emit } from '../../domain/aggregate.js';
import { type Broadcast, complete, fail, reopen, start } from '../../domain/broadcast.js';
import { broadcasts } from '../../projections/broadcasts.js';
import { matches } from '../../projections/filter.js';
import { audienceFilter, reachableBy } from '../../projections/segment.js';
import { type SubscriberRow, subscribers } from '../../projections/subscribers.js';
import type { App } from '../app.js';
import type { JobKind, Prepared } from '../delivery/job-kind.js';
import { markUnreachable } from '../subscribers/commands.js';
import { record } from './commands.js';
import { planAudience } from './plan.js';
import { countReachable } from './queries.js';
import { refusedOncePersonalised, renderFor } from './render.js';

export function broadcastJob(app: App): JobKind {
  async function sending(id: string): Promise<Broadcast | undefined> {
    const row = await app.documents.get(broadcasts, id);
    return row?.status === 'sending' ? row : undefined;
  }

  return {
    async begin({ id, control, counts }) {
      const row = await app.documents.get(broadcasts, id);
      if (row?.status === 'scheduled') {
        // The count made on acceptance is good for a broadcast that goes at once.
        const estimate = app.clock.now() - row.acceptedAt < 60_000 ? row.estimate : await countReachable(app, row);
        await record(app, id, (state, at) => start(state, estimate, at));
      } else if (control === 'finished' && counts.waiting + counts.sending > 0) {
        await record(app, id, (state, at) => (state.status === 'done' ? reopen(state, at) : emit()));
      }
    },
    async plan({ id }, request) {
      const broadcast = await sending(id);
      return broadcast ? planAudience(app, id, broadcast, request) : { targets: [], cursor: request.cursor };
    },
    async prepare({ id }, targets) {
      const [broadcast, people] = await Promise.all([sending(id), app.documents.getMany(subscribers, targets)]);
      if (!broadcast) return undefined;
      const prepared = targets.map((target) => prepareFor(broadcast, target, people.get(target)));
      return { contentVersion: broadcast.contentVersion, prepared };
    },
    async gone(_, { target, ...found }) {
      await markUnreachable(app, target, { channel: 'telegram', ...found });
    },
    complete: ({ id }) => record(app, id, complete),
    fail: ({ id }, { cause, contentVersion }) => record(app, id, (state, at) => fail(state, cause, at, contentVersion)),
  };
}

function prepareFor(broadcast: Broadcast, target: string, person: SubscriberRow | undefined): Prepared {
  const { audience, channel, category, startedAt } = broadcast;
  if (!person || person.erased) return { target, skip: 'Erased' };
  if (!person.reachability[channel]) return { target, skip: 'No longer reachable' };
  if (!matches(person, [reachableBy(channel, category)])) return { target, skip: 'Consent withdrawn' };
  if (!matches(person, audienceFilter(audience, startedAt ?? 0))) return { target, skip: 'No longer in the audience' };
  const rendered = renderFor(person, broadcast);
  return rendered.ok
    ? { target, dispatch: rendered.value }
    : { target, fail: refusedOncePersonalised(rendered.refusal) };
}
