import { deferredUnderOthers } from '../../../projections/delivery/queue.js';
import { repeat } from '../../runtime/workers.js';
import { deferJob } from '../jobs/deferrals.js';
import type { Drive } from '../jobs/drive.js';
import type { JobKinds } from '../jobs/scheduler.js';
import { countBack } from './back-count.js';

/** It is woken for everything that it has to do, so this is only a backstop. */
const idleMs = 3_600_000;

/** Brings a lane's waiting work into line with the limits: when its driver starts, and whenever they change. */
export function followLimits(drive: Drive, kinds: JobKinds): Promise<void> {
  const { app, lease, limits } = drive;
  return repeat(app, 'limits', 0, lease.signal, async () => {
    await limits.refresh();
    const [wakes, inForce] = [limits.changed.wakes(), limits.now()];
    if (inForce.cap && limits.countedBackFor !== inForce) {
      if (!(await countBack(drive, kinds, inForce.cap, inForce.capSetAt))) return;
      limits.countedBackFor = inForce;
    }
    await wakeOutdated(drive);
    if (limits.changed.wakes() === wakes) await limits.changed.wait(idleMs, lease.signal);
  });
}

/** Makes due the jobs that were put down under other limits. Their next runs work the waits out again. */
async function wakeOutdated(drive: Drive): Promise<void> {
  const { app, lane, lease, laneClock, limits } = drive;
  while (!lease.signal.aborted) {
    await app.readModels.catchUp();
    const query = { key: limits.now().key, after: laneClock.now(), limit: app.tuning.jobsPerPage };
    const found = await deferredUnderOthers(app.documents, lane.id, query);
    if (found.length === 0) return;
    await Promise.all(found.map((job) => deferJob(app, job, { until: 0 }, lease)));
  }
}
