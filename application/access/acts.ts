import { act, type ActNoted } from '../../domain/access/act.js';
import { type Actor, authorOf } from '../../domain/access/actor.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { noStream } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { enveloping } from '../runtime/envelopes.js';

/** Puts a line in the audit trail, in the name of whoever `app` acts as. */
export async function noteAct(app: App, action: ActNoted['action'], subjectId = 'all'): Promise<{ id: string }> {
  const id = app.random.uuid();
  const event: ActNoted = { type: 'ActNoted', action, subjectId };
  await app.log.append(streamOf(act, id), noStream, [{ id, event }]);
  return { id };
}

/** For an act that changes many people: their events name it as their cause, and the trail gets one line for all. */
export async function beginAct(app: App, actor: Actor, action: ActNoted['action'], subjectId?: string): Promise<App> {
  const { id } = await noteAct(app, action, subjectId);
  return { ...app, log: enveloping(app.log, app.clock, { by: authorOf(actor), cause: id }) };
}
