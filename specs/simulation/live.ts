import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { resumeIfFailed } from '../../application/amendments/report.js';
import { getBroadcast } from '../../application/broadcasts/queries.js';
import { resetReadModels } from '../../application/operations/checkpoints.js';
import { rebuild } from '../../application/operations/rebuild.js';
import { createList } from '../../application/people/list-commands.js';
import { getPost } from '../../application/posts/queries.js';
import { operator } from '../../domain/access/actor.js';
import { chats } from '../../projections/deals/deal-chats.js';
import { jobs } from '../../projections/delivery/jobs.js';
import { groups } from '../../projections/kernel/collection.js';
import { backlogOf } from './backlog.js';
import { checkLanes } from './check-lanes.js';
import { checkLimits } from './check-limits.js';
import { checkReadModels } from './check-read-models.js';
import { checkScheduling } from './check-scheduling.js';
import { checkSequence } from './check-sequences.js';
import { checkWebhooks } from './check-webhooks.js';
import { checkNoStrays, checkWork } from './check-work.js';
import { simulatedTime } from './clock.js';
import { type Cluster, startCluster } from './cluster.js';
import { checkDeals, deliverCrmEvents } from './deals.js';
import { type History, isByLeader, type Step } from './history.js';
import { leaderStory, type Leading } from './leaders.js';
import { limitsStory } from './limits.js';
import { groupOf } from './outside.js';
import { castOf } from './people.js';
import { noteOutcomes } from './reach.js';
import { senderOf } from './senders.js';
import { sequenceStory, type Sequencing } from './sequences.js';
import { setStage, type Stage } from './stage.js';
import { webhookUsers } from './webhooks.js';
import { command, create, isFarOff, newWork, type Work } from './work.js';

/** The faults go on this long after the last step, so that a trap that it sets can spring. */
const aftermathMs = 800;
const progressLimitMs = 200_000;

/** Plays one history and judges it. Throws at the first broken promise; else gives what it reached. */
export async function live(history: History, inspect?: (stage: Stage) => void): Promise<Set<string>> {
  setMaxListeners(0);
  const time = simulatedTime({ sealed: true, maxTimers: 100_000 });
  const stage = setStage(time, history);
  process.on('unhandledRejection', stage.unexpected);
  try {
    await time.run(play(stage), 2 * progressLimitMs);
  } finally {
    await new Promise(setImmediate);
    process.off('unhandledRejection', stage.unexpected);
    inspect?.(stage);
    assert.equal(stage.errors[0], undefined, `an unexpected exception: ${stage.errors[0]}`);
  }
  return stage.reached;
}

async function play(stage: Stage) {
  const { clock, history, faults, outside, reached } = stage;
  const cast = castOf(stage);
  const needsPeople = history.steps.some(([, step]) => 'channel' in step || ['person', 'limits'].includes(step.do));
  const [[, opening] = []] = history.steps;
  const headcount = history.people + (opening?.do === 'limits' ? opening.morePeople : 0);
  for (let count = needsPeople ? headcount : 0; count > 0; count--) {
    const { person, save } = cast.add();
    assert.ok(await person.standing.change({ present: true }, () => save(stage.app)));
    await clock.sleep(1);
  }
  if (history.steps.some(([, step]) => step.do === 'broadcast' && step.audience === 'lists')) {
    for (const name of ['a', 'b']) await createList(stage.app, operator, { name });
  }
  const limits = opening?.do === 'limits' ? await limitsStory(stage, cast.people, opening) : undefined;
  const cluster = startCluster(stage);
  const leading = history.steps.some(([, step]) => isByLeader(step)) ? await leaderStory(stage, cluster) : undefined;
  const works: Work[] = [];
  const accepted: Work[] = [];
  let sequencing: Sequencing | undefined;
  /** Requests about one person or one job are made in turn; all others overlap. */
  const lines = new Map<unknown, Promise<unknown>>();
  const inTurn = (subject: unknown, request: () => Promise<unknown>) =>
    void lines.set(subject, (lines.get(subject) ?? Promise.resolve()).then(request).catch(stage.unexpected));

  /** Excuses the lane from now until `ms` after `task` has ended. */
  async function upset(ms: number, task?: Promise<unknown>) {
    const span = { from: clock.elapsed(), to: Infinity };
    stage.upsets.push(span);
    await task;
    span.to = clock.elapsed() + ms;
  }

  function take(step: Step): unknown {
    switch (step.do) {
      case 'person':
        return inTurn(...cast.change(cluster, step));
      case 'limits':
        return;
      case 'limiting':
        return inTurn(...limits!.request(cluster, step));
      case 'crm':
        return inTurn(step, () => deliverCrmEvents(stage, cluster, step));
      case 'sequence':
        sequencing = sequenceStory(stage, cluster, cast.people, step);
        return inTurn(step, sequencing.create);
      case 'sequencing':
        return inTurn(...sequencing!.request(step));
      case 'oversight':
        return inTurn(...leading!.request(step, works[step.which % works.length]));
      case 'command': {
        if (leading && step.command === 'correct')
          return take({ ...step, do: 'oversight', act: 'correct', readingMs: 0 });
        const work = works[step.which % works.length];
        return work && inTurn(work, async () => accepted.includes(work) && command(stage, cluster, work, step.command));
      }
      case 'trap':
        return faults.traps.push({ ...step });
      case 'crash':
        reached.add('fault: crash between calls');
        return cluster.pick(step.which).crash();
      case 'restart':
        reached.add('fault: clean restart');
        return void upset(1500, cluster.pick(step.which).stop());
      case 'freeze':
        reached.add('fault: freeze between calls');
        return cluster.pick(step.which).freeze(step.ms);
      case 'outage': {
        const node = step.only === null ? undefined : cluster.pick(step.only).number;
        // A subscription waits an outage out without failing, so the read models lag.
        void upset(step.ms + 500);
        return faults.outages.push({ store: step.store, node, until: clock.elapsed() + step.ms });
      }
      case 'lag':
        void upset(step.ms + 500);
        return (faults.lagUntil = clock.elapsed() + step.ms);
      case 'drop':
        reached.add('fault: read models dropped');
        return inTurn(step, () => upset(1500, resetReadModels(stage.app)));
      case 'rebuild':
        if (step.trap) take(step.trap);
        return inTurn('rebuild', async () => {
          await cluster.ask(async (app) => ({ events: await rebuild(app) }));
          if (await hasWork(stage)) reached.add('fault: rebuilt during sending');
        });
      case 'clock':
        // A parked request's limit is a time of day, and would come ten minutes late.
        if (history.steps.some(([, other]) => other.do === 'crm')) return;
        // So would the end of a sequence's wait, and the morning.
        if ((sequencing || limits) && step.backMs > 3000) return;
        reached.add('fault: clock set back');
        return stage.setClockBack(step.backMs);
      case 'backlog': {
        reached.add(`backlog: ${step.waitsFor}`);
        const jobs = Array.from({ length: step.size }, (_, place) => `j${works.length + place}`);
        const spell = { answer: 'slow-down-for-one', jobs, probeFails: false, until: clock.elapsed() + 2000 } as const;
        if (step.waitsFor === 'backing-off') outside.troubles.spells.push(spell);
        return backlogOf(step).forEach((each) => take({ ...each, sender: senderOf(step).name }));
      }
      case 'spell': {
        const { answer, only, probeFails, ms } = step;
        // The next probe may be half a minute away.
        if (probeFails && only === null) void upset(ms + 31_000);
        const victim = only === null ? undefined : cast.people[only % cast.people.length];
        const addresses =
          only === null ? undefined : [...Object.values(victim?.addresses ?? {}), String(groupOf(only % 2))];
        return outside.troubles.spells.push({ answer, addresses, probeFails, until: clock.elapsed() + ms });
      }
      default: {
        const work = newWork(stage, `j${works.length}`, step, cast.people);
        works.push(work);
        return inTurn(work, async () => (await create(stage, cluster, work)) && accepted.push(work));
      }
    }
  }

  async function calmDown() {
    faults.traps.length = outside.troubles.script.length = 0;
    await Promise.all(lines.values());
    await finish(stage, cluster, accepted, sequencing, leading);
  }

  const crm = history.webhooks && webhookUsers(stage, cluster);
  if (crm) inTurn(crm, crm.play);
  if (history.firstTrap) take(history.firstTrap);
  for (const [afterMs, step] of history.steps) {
    await clock.sleep(afterMs);
    take(step);
    if ('twice' in step) take(step);
  }
  await clock.sleep(works.some(({ step }) => step.do === 'series') ? 2500 : aftermathMs);
  await calmDown();
  for (const [afterMs, step] of history.sequel) {
    await clock.sleep(afterMs);
    take(step);
  }
  if (faults.traps.length > 0) await clock.sleep(aftermathMs);
  if (history.sequel.length > 0) await calmDown();

  checkLanes(stage);
  if (limits) await checkLimits(stage, limits, works, cast.people);
  leading?.check();
  if (sequencing) await checkSequence(stage, sequencing.story, cast.people);
  else checkNoStrays(stage, works, cast.people);
  for (const work of works) await checkWork(stage, work, cast.people, accepted.includes(work));
  if (!sequencing && !leading) checkScheduling(stage, works, cast.people, limits);
  await checkDeals(stage);
  if (crm) await checkWebhooks(stage, crm);
  await checkReadModels(stage);
  noteOutcomes(stage);
}

const hasWork = async ({ stores }: Stage) => (await stores.documents.count(jobs, [{ field: 'queue', gte: '' }])) > 0;

/** Progress: the operator ends the series and what is far off, and resumes what is held. Then all must end by itself. */
async function finish(stage: Stage, cluster: Cluster, works: Work[], sequencing?: Sequencing, leading?: Leading) {
  const { app, clock, stores, faults } = stage;
  const deadline = clock.elapsed() + progressLimitMs;
  let cancelledAt = -Infinity;

  /** Again after a while, since a post cannot be cancelled until a dead sender's claim on it has lapsed. */
  async function cancelFarOff() {
    if (clock.elapsed() - cancelledAt < 15_000) return;
    cancelledAt = clock.elapsed();
    for (const work of works)
      if (work.step.do === 'series' || isFarOff(stage, work)) await command(stage, cluster, work, 'cancel');
  }

  async function isQuiet() {
    const now = clock.elapsed();
    if (!cluster.isWhole() || faults.outages.some(({ until }) => until > now)) return false;
    if (stage.mishaps.some(({ to }) => to !== Infinity && to + 100 > now)) return false;
    if (stage.outside.arrivals.some(({ at }) => at + stage.history.roundTripMs > now)) return false;
    const head = await stores.log.head();
    for (const group of groups) if ((await stores.documents.checkpoint(group))?.position !== head) return false;
    if ((await stores.documents.count(chats, [{ field: 'hasParked', eq: true }])) > 0) return false;
    return !(await hasWork(stage));
  }

  async function resumeHeld(work: Work) {
    const { id, step } = work;
    const held = (await stores.documents.get(jobs, id))?.control === 'hold';
    if (held) await command(stage, cluster, work, step.do === 'message' ? 'retry' : 'resume');
    const { recalled, version } = work.orders.now();
    if (held || (!recalled && version === 1)) return held;
    const all = await stores.documents.find(jobs, { where: [], orderBy: 'id', limit: 1000 });
    if (!all.some(({ control }) => control === 'hold')) return false;
    const view = await (step.do === 'post' ? getPost : getBroadcast)(app, operator, id);
    assert.ok(view.ok);
    return resumeIfFailed(app, 'job' in view.value ? view.value.job : id, view.value as never);
  }

  for (;;) {
    assert.ok(clock.elapsed() < deadline, 'no progress: a job never ends');
    await cancelFarOff();
    if (await isQuiet()) {
      let resumed = sequencing !== undefined && !(await sequencing.hasEnded());
      if (leading && !(await leading.hasSettled(works))) resumed = true;
      for (const work of works) resumed = Boolean(await resumeHeld(work)) || resumed;
      if (!resumed && (await isQuiet())) return;
    }
    await clock.sleep(200);
  }
}
