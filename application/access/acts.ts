import { act, type ActNoted } from '../../domain/access/act.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { noStream } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';

/** Puts a line in the audit trail, in the name of whoever `app` acts as. Gives its event's id, for `causedBy`. */
export async function noteAct(app: App, action: ActNoted['action'], subjectId = 'all'): Promise<{ id: string }> {
  const id = app.random.uuid();
  const event: ActNoted = { type: 'ActNoted', action, subjectId };
  await app.log.append(streamOf(act, id), noStream, [{ id, event }]);
  return { id };
}
