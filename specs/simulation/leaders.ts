import assert from 'node:assert/strict';
import { correctBroadcast } from '../../application/broadcasts/amend.js';
import { findApprovalRequest } from '../../application/broadcasts/approval-request.js';
import { approveBroadcast, rejectBroadcast } from '../../application/broadcasts/approval.js';
import { changeBroadcast } from '../../application/broadcasts/commands.js';
import { setSuspended } from '../../application/leaders/commands.js';
import { saveSubscriber } from '../../application/people/commands.js';
import { patchPolicy } from '../../application/policy/policy.js';
import { load } from '../../application/runtime/streams.js';
import { operator } from '../../domain/access/actor.js';
import { broadcast, isAwaitingApproval } from '../../domain/broadcasts/broadcast.js';
import { ok } from '../../domain/kernel/result.js';
import { maxStaleMs } from './check-work.js';
import type { Cluster } from './cluster.js';
import type { StepOf } from './history.js';
import { textOf } from './outside.js';
import type { Stage } from './stage.js';
import { timeline } from './timeline.js';
import { command, leader, type Work } from './work.js';
import { value } from './world.js';

/** A leader under approval, and an administrator who keeps their own record of the texts that they approved. */
export async function leaderStory(stage: Stage, cluster: Cluster) {
  const { app: onlooker, clock, outside, reached } = stage;
  const { ask } = cluster;
  const rules = timeline(clock, { approval: true, suspended: false });
  const approvals: { text: string | undefined; at: number }[] = [];
  let versions = 1;

  value(await saveSubscriber(onlooker, operator, { id: leader.id, role: 'leader' }));
  value(await patchPolicy(onlooker, operator, { leaders: { approval: true } }));

  const stateOf = async ({ id }: Work) => (await load(onlooker, broadcast, id)).state;
  const suspend = (suspended: boolean) =>
    rules.change({ suspended }, () => ask((app) => setSuspended(app, operator, leader.id, suspended)));
  const requireApproval = (approval: boolean) =>
    rules.change({ approval }, () => ask((app) => patchPolicy(app, operator, { leaders: { approval } })));

  /** The leader may change the text while the administrator reads it. */
  async function judge(work: Work, verdict: 'approve' | 'reject', readingMs: number) {
    const { id } = work;
    const number = (await stateOf(work))?.review?.number ?? 1;
    const shown = value(await ask(async (app) => ok(await findApprovalRequest(app, id, number))));
    if (!shown) return false;
    await clock.sleep(readingMs);
    if (verdict === 'reject') return (await ask((app) => rejectBroadcast(app, operator, id, 'No', { number }))).ok;
    approvals.push({ text: shown.content.text, at: clock.elapsed() });
    return (await ask((app) => approveBroadcast(app, operator, id, { number }))).ok;
  }

  /** Gives the subject whose requests are made in turn, and the request. */
  function request({ act, readingMs }: StepOf<'oversight'>, work: Work): [unknown, () => Promise<void>] {
    const content = { text: textOf(work.id, ++versions) };
    const acts: Record<typeof act, [unknown, () => Promise<boolean>]> = {
      approve: [approvals, () => judge(work, 'approve', readingMs)],
      reject: [approvals, () => judge(work, 'reject', readingMs)],
      change: [work, async () => (await ask((app) => changeBroadcast(app, leader, work.id, { content }))).ok],
      correct: [work, async () => (await ask((app) => correctBroadcast(app, leader, work.id, content))).ok],
      'suspend or reinstate': [rules, () => suspend(!rules.now().suspended)],
      'switch approval': [rules, () => requireApproval(!rules.now().approval)],
    };
    const [subject, perform] = acts[act];
    return [subject, async () => void ((await perform()) && reached.add(`oversight: ${act}`))];
  }

  /** The administrator reinstates, approves what waits and cancels what was rejected. True once none of that is left. */
  async function hasSettled(works: Work[]) {
    if (rules.now().suspended) return suspend(false).then(() => false);
    for (const work of works) {
      const state = (await stateOf(work))!;
      if (isAwaitingApproval(state)) return judge(work, 'approve', 0).then(() => false);
      if (state.status === 'rejected') return command(stage, cluster, work, 'cancel').then(() => false);
    }
    return true;
  }

  function check() {
    for (const { type, job, version, leftAt } of outside.arrivals) {
      if (type === 'telegram-delete') continue;
      // A correction that has begun goes through to the end, whatever is decided meanwhile.
      const since = type === 'telegram-edit' ? -Infinity : leftAt - maxStaleMs;
      const approved = approvals.some(({ text, at }) => text === textOf(job, version) && at <= leftAt);
      assert.ok(approved || rules.may(({ approval }) => !approval, since, leftAt), 'an unapproved text arrived');
      assert.ok(
        rules.may(({ suspended }) => !suspended, since, leftAt),
        'sent while its author was suspended',
      );
    }
  }

  return { request, hasSettled, check };
}

export type Leading = Awaited<ReturnType<typeof leaderStory>>;
