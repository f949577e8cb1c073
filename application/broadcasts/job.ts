import { complete, fail, reopenIfDone, start } from '../../domain/broadcasts/broadcast-rules.js';
import { type Broadcast, channelTraits, trackingOf } from '../../domain/broadcasts/broadcast.js';
import { isCleared } from '../../domain/broadcasts/oversight.js';
import { localStart } from '../../domain/broadcasts/timing.js';
import { eligibility, type SendingPolicy } from '../../domain/delivery/eligibility.js';
import { emit } from '../../domain/kernel/aggregate.js';
import { senderOfLane } from '../../domain/kernel/sender.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { barredSources } from '../../projections/people/source-policies.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { countReachable } from '../audiences/count.js';
import { audienceTest } from '../audiences/members.js';
import { refusedOncePersonalised } from '../content/telegram/render.js';
import { type JobKind, type Prepared, readFacts } from '../delivery/jobs/job-kind.js';
import { markUnreachableOn } from '../delivery/jobs/unreachable.js';
import { getAddressees } from '../people/same-person.js';
import type { App } from '../runtime/app.js';
import { takeDeadAddress } from './dead-runs.js';
import { bringIntoLine, record } from './decide.js';
import { copyTaker } from './one-copy.js';
import { currentOversight, oversightIn } from './oversight.js';
import { plannerByZone } from './plan-by-zone.js';
import { keepRenderers, whyUnsendable } from './renderers.js';
import { takeLastRollCall } from './roll-call.js';
import { limitsIn, wavesOf } from './waves.js';

interface Facts {
  broadcast: Broadcast;
  people: (SubscriberRow | undefined)[];
  policy: SendingPolicy;
}

/** How often a broadcast that waits for its first zone looks for someone who has joined in an earlier one. */
const firstZoneLookMs = 3_600_000;

export function broadcastJob(app: App): JobKind {
  const planByZone = plannerByZone(app);
  const rendererOf = keepRenderers(app);

  async function sending(id: string): Promise<Broadcast | undefined> {
    const row = await app.documents.get(broadcasts, id);
    return row?.status === 'sending' && (await mayGo(id, row)) ? row : undefined;
  }

  /** Whether its author's standing and the policy let it go. If they do not, this also holds the broadcast. */
  async function mayGo(id: string, row: Broadcast): Promise<boolean> {
    if (isCleared(row, await oversightIn(app, row))) return true;
    // Half-built read models may lack the leader, so the log has the last word.
    if (isCleared(row, await currentOversight(app, row))) return true;
    await bringIntoLine(app, id);
    return false;
  }

  /** When the first of its people can get a broadcast that goes by local time. Undefined if it need not wait. */
  async function firstZoneAt(row: Broadcast): Promise<number | undefined> {
    if (!row.sendAtLocal) return undefined;
    const [first] = await wavesOf(app, row, await limitsIn(app));
    const at = first?.at ?? localStart(row, app.timezone) ?? 0;
    return at > app.clock.now() ? at : undefined;
  }

  async function factsOf(id: string, targets: readonly string[]): Promise<Facts | undefined> {
    const broadcast = await sending(id);
    if (!broadcast) return undefined;
    const found = await getAddressees(app, targets, broadcast.channel);
    const policy = { barredSources: await barredSources(app.documents, broadcast.category) };
    return { broadcast, people: targets.map((target) => found.get(target)), policy };
  }

  return {
    async begin({ id, control, counts, dueAt }) {
      const row = await app.documents.get(broadcasts, id);
      if (row?.status === 'scheduled') {
        if (!(await mayGo(id, row)) || (await firstZoneAt(row)) !== undefined) return;
        // The count made on acceptance is good for a broadcast that goes at once.
        const estimate = app.clock.now() - row.acceptedAt < 60_000 ? row.estimate : await countReachable(app, row);
        await record(app, id, (state, at) =>
          state.sendAtLocal === row.sendAtLocal ? start(state, estimate, at, dueAt) : emit(),
        );
      } else if (control === 'finished' && counts.waiting + counts.sending > 0) {
        await record(app, id, reopenIfDone);
      }
    },
    plansAhead: true,
    async plan({ id }, request) {
      const broadcast = await sending(id);
      if (broadcast) return planByZone(id, broadcast, request);
      const row = await app.documents.get(broadcasts, id);
      const at = row?.status === 'scheduled' ? await firstZoneAt(row) : undefined;
      if (at === undefined) return undefined;
      return { targets: [], cursor: request.cursor, nextAt: Math.min(at, app.clock.now() + firstZoneLookMs) };
    },
    async prepare({ id }, targets, orderOf) {
      const { facts, stillHolds } = await readFacts(() => factsOf(id, targets));
      if (!facts) return undefined;
      const { broadcast, people, policy } = facts;
      const { contentVersion, channel, sender, category } = broadcast;
      const render = await rendererOf(id, contentVersion, { ...broadcast, tracking: trackingOf(broadcast) });
      if (!render.ok) {
        await record(app, id, (state, at) => fail(state, whyUnsendable(render.refusal), at, contentVersion));
        return undefined;
      }
      const found = people.filter((person) => person !== undefined);
      const inAudience = await audienceTest(app, broadcast.audience, broadcast.startedAt ?? 0, found);
      const takeCopy = await copyTaker(app, id, people);
      const prepared = targets.map((target, place): Prepared => {
        const person = people[place];
        if (!person) return { target, skip: { code: 'erased' } };
        const message = {
          kind: 'broadcast',
          channel,
          sender,
          category,
          inAudience: inAudience(person),
          localStart: localStart(broadcast, person.timezone ?? app.timezone),
        } as const;
        const eligible = eligibility(person, message, policy, app.clock.now());
        if (!('send' in eligible)) return { target, ...eligible };
        if (!takeCopy(person)) return { target, skip: { code: 'same-person' } };
        const rendered = render.value(person, orderOf(target));
        return rendered.ok
          ? { target, dispatch: rendered.value, reader: { person, category } }
          : { target, fail: refusedOncePersonalised(rendered.refusal) };
      });
      return { contentVersion, prepared, stillHolds };
    },
    categoryOf: async ({ id }) => (await app.documents.get(broadcasts, id))?.category,
    async gone({ id, lane }, gone) {
      if (channelTraits[senderOfLane(lane).channel].reportsBack) await takeDeadAddress(app, id, gone);
      else await markUnreachableOn(app, lane, gone);
    },
    async complete({ id }) {
      if (await takeLastRollCall(app, id)) await record(app, id, complete);
    },
    fail: ({ id }, { cause, contentVersion }) => record(app, id, (state, at) => fail(state, cause, at, contentVersion)),
  };
}
