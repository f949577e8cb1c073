import fc from 'fast-check';
import assert from 'node:assert/strict';
import { recallBroadcast } from '../../../application/broadcasts/amend.js';
import { createBroadcast } from '../../../application/broadcasts/commands.js';
import { resolveRecipient, retryFailedRecipients } from '../../../application/broadcasts/recipients.js';
import { copyOf } from '../../../application/content/links/copy.js';
import { engage, type EngagementRule } from '../../../application/engagement/copies.js';
import { retryMessage, sendMessage } from '../../../application/messages/commands.js';
import { groupings, readReport } from '../../../application/reports/figures.js';
import { actingAs } from '../../../application/runtime/app.js';
import { type Actor, authorOf, operator } from '../../../domain/access/actor.js';
import { click, open, replyTo, unsubscribe } from '../../../domain/engagement/engagement.js';
import { dayMs } from '../../../domain/kernel/wall-clock.js';
import { jobs } from '../../../projections/delivery/jobs.js';
import { ledger, type LedgerRow } from '../../../projections/delivery/ledger.js';
import { figureNames } from '../../../projections/reports/totals.js';
import { checkReadModels } from '../../simulation/check-read-models.js';
import { lostReply } from '../../simulation/provider.js';
import { addressOf, simulate, value, type World } from '../../simulation/world.js';

const people = 5;
const quarterMs = 900_000;

const actors: Actor[] = [
  operator,
  { kind: 'key', id: 'shop', scopes: ['admin'] },
  { kind: 'person', id: 'lead', admin: false },
];

const responses: EngagementRule[] = [
  (state, happening) => open(state, happening, false),
  (state, happening) => open(state, happening, true),
  (state, happening) => click(state, happening, 'a', false),
  (state, happening) => click(state, happening, 'b', false),
  (state, happening) => click(state, happening, 'a', true),
  (state, happening) => unsubscribe(state, happening, 'lists'),
  replyTo,
];

const troubles = [undefined, undefined, { kind: 'rejected', reason: { code: 'telegram-refused' } } as const, lostReply];

const anyStep = fc.record({
  deed: fc.constantFrom(
    'broadcast',
    'broadcast',
    'message',
    'respond',
    'respond',
    'retry',
    'retry',
    'resolve',
    'recall',
  ),
  pick: fc.nat(1000),
  troubles: fc.array(fc.constantFrom(...troubles), { minLength: people, maxLength: people }),
  laterMs: fc.constantFrom(0, 60_000, 7 * 3_600_000, dayMs, 20 * dayMs),
});

type Step = typeof anyStep extends fc.Arbitrary<infer Each> ? Each : never;

const every = { where: [], orderBy: 'id', limit: 10_000 };

/** Plays the steps, and gives everything that the ledgers say happened, each with its time and its author. */
async function play(world: World, steps: Step[]) {
  const { app, provider, setClockBack } = world;
  const made = new Map<string, { author: string; kind: string; at: number }>();
  /** A ledger row keeps no time of a click or of a failure, so those are noted as they appear. */
  const seenAt = new Map<string, number>();
  /** Nor does it tell of a reply. */
  const repliedTo = new Set<string>();
  const rows = async () => (await app.documents.find(ledger, every)).filter(({ job }) => made.has(job));
  const factsOf = (row: LedgerRow) => ({
    sent: row.status === 'sent',
    failed: row.status === 'failed',
    opened: row.openedAt,
    clicked: row.clicks,
    unsubscribed: row.unsubscribedAt,
    replied: repliedTo.has(row.id),
  });
  const keyOf = (row: LedgerRow, figure: string) =>
    `${row.id} ${figure} ${figure === 'failed' ? row.target.attempts : ''}`;

  async function perform({ deed, pick }: Step) {
    const among = async (status: string) => (await rows()).filter((row) => row.status === status);
    const one = <T>(some: T[]) => some[pick % some.length];
    if (deed === 'broadcast' || deed === 'message') {
      const [actor, id] = [one(deed === 'message' ? actors.slice(0, 2) : actors), app.random.uuid()];
      const request = { channel: 'telegram', content: { text: 'Hello' }, onUnknown: 'hold' } as const;
      made.set(id, { author: authorOf(actor).id, kind: deed, at: app.clock.now() });
      if (deed === 'message')
        value(
          await sendMessage(actingAs(app, actor), actor, id, { ...request, subscriberId: `u-${1 + (pick % people)}` }),
        );
      else
        value(await createBroadcast(actingAs(app, actor), actor, id, { ...request, audience: { leaderId: 'lead' } }));
    } else if (deed === 'respond') {
      const { sign } = await app.installation();
      for (const [place, { id, job, order, target }] of (await among('sent')).entries()) {
        const response = responses[(pick + place) % responses.length];
        await engage(app, copyOf(sign, job, order, target.id), response);
        if (response === replyTo) repliedTo.add(id);
      }
    } else {
      const row = one(await among({ retry: 'failed', resolve: 'unknown', recall: 'sent' }[deed]));
      if (!row) return;
      // These may be refused, as after a recall, and the reports must agree either way.
      if (made.get(row.job)!.kind === 'message') await retryMessage(app, operator, row.job);
      else if (deed === 'retry') await retryFailedRecipients(app, operator, row.job);
      else if (deed === 'recall') await recallBroadcast(app, operator, row.job);
      else await resolveRecipient(app, operator, row.job, row.target.id, one(['sent', 'resend', 'discard'] as const));
    }
  }

  for (const step of steps) {
    // Each step has a quarter of an hour to itself, so that the time when it began tells its day and its period.
    setClockBack((app.clock.now() % quarterMs) - quarterMs - step.laterMs);
    const began = app.clock.now();
    provider.trouble = ({ address }) => step.troubles.find((_, place) => address === addressOf(`u-${place + 1}`));
    await perform(step);
    await world.until(async () => {
      await app.readModels.catchUpPatiently();
      return (await app.documents.find(jobs, every)).every(({ queuedOn }) => queuedOn === null);
    });
    for (const row of await rows())
      for (const figure of figureNames)
        if (factsOf(row)[figure] && !seenAt.has(keyOf(row, figure))) seenAt.set(keyOf(row, figure), began);
  }
  return (await rows()).flatMap((row) =>
    figureNames
      .filter((figure) => factsOf(row)[figure])
      .map((figure) => {
        const { author, at } = made.get(row.job)!;
        const byHand = figure === 'sent' && row.target.resolution === 'sent';
        return { figure, author, at: byHand ? at : seenAt.get(keyOf(row, figure))! };
      }),
  );
}

describe('the reports', () => {
  it('agree with the ledgers, for any history, period, zone and grouping', async () => {
    const met = new Set<string>();
    const anyZone = fc.constantFrom('UTC', 'Asia/Kathmandu', 'America/New_York');
    const anyEnds = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 3, maxLength: 3 });
    const agree = (steps: Step[], timezone: string, ends: [number, number][]) =>
      simulate(async (world) => {
        world.startNode();
        await world.save('lead', { role: 'leader', telegramId: 9000 });
        await world.addPeople(people);
        const facts = await play(world, steps);
        const times = [...facts.map(({ at }) => at - (at % quarterMs)), world.clock.now() + quarterMs];
        const periods = ends.map((pair) => pair.map((end) => times[end % times.length]).sort((a, b) => a - b));
        for (const [from, to] of [[0, world.clock.now() + 40 * dayMs], ...periods]) {
          for (const by of groupings) {
            const expected: Record<string, number> = {};
            for (const { figure, author, at } of facts.filter(({ at }) => at >= from && at < to)) {
              const day = new Date(at).toLocaleDateString('sv', { timeZone: timezone });
              const key = `${{ day, channel: 'telegram', sender: 'default', author }[by]} ${figure}`;
              expected[key] = (expected[key] ?? 0) + 1;
              met.add(figure);
            }
            const lines = value(await readReport({ ...world.app, timezone }, operator, { from, to, by }));
            const reported = lines.flatMap((line) =>
              figureNames.map((figure) => [`${line.key} ${figure}`, line[figure]]),
            );
            assert.deepEqual(Object.fromEntries(reported.filter(([, count]) => count !== 0)), expected);
          }
        }
        await checkReadModels(world as never);
        assert.deepEqual(world.errors, []);
      }, 3);
    await fc.assert(fc.asyncProperty(fc.array(anyStep, { minLength: 8, maxLength: 14 }), anyZone, anyEnds, agree), {
      numRuns: Number(process.env.VESTNIK_REPORT_RUNS ?? 20),
    });
    assert.deepEqual([...met].sort(), [...figureNames].sort());
  });
});
