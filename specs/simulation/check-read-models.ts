import assert from 'node:assert/strict';
import { cutFilter } from '../../application/operations/erased.js';
import { project } from '../../application/operations/fold.js';
import { logStart, type RecordedEvent } from '../../application/ports/event-log.js';
import { readLog } from '../../application/runtime/read-log.js';
import { groups } from '../../projections/kernel/collection.js';
import { projectionsOf } from '../../projections/kernel/projection.js';
import type { Stage } from './stage.js';
import { memoryDocuments } from './stores.js';

/** Read models rebuilt from the log in one go equal those that lived through the faults. */
export async function checkReadModels({ app, stores }: Stage) {
  const live = stores.documents.dump();
  const positions = await Promise.all(
    groups.map(async (group) => (await stores.documents.checkpoint(group))?.position),
  );
  const head = await stores.log.head();
  const events: RecordedEvent[] = [];
  for await (const batch of readLog(app.log, logStart, head)) events.push(...(await cutFilter(app)(batch)));
  const rows = memoryDocuments();
  for (const [place, group] of groups.entries()) {
    const start = { source: '', epoch: group, position: logStart };
    await rows.reset(start, group);
    const seen = events.filter(({ position }) => position <= (positions[place] ?? logStart));
    await project({ projections: projectionsOf(app.projections, group), rows }, start, seen);
  }
  assert.deepEqual(live, rows.dump(), 'rebuilt read models differ from the live ones');
}
