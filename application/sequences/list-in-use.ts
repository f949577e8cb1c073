import { namesList } from '../../domain/audiences/audience.js';
import { refuse, type Refused } from '../../domain/kernel/result.js';
import { listKeyOf } from '../people/list-names.js';
import type { App } from '../runtime/app.js';
import { allSequences } from './reading.js';

/**
 * Without its list, a sequence would never start again, or would fill a list that no screen shows. An audience that is
 * still being enrolled would lose its members, or take in those whom it was to spare.
 */
export async function ifListInSequence(app: App, name: string): Promise<Refused | undefined> {
  const key = await listKeyOf(app, name);
  await app.readModels.catchUp();
  const user = (await allSequences(app)).find(
    ({ trigger, steps, admission }) =>
      (admission !== null && namesList(admission.audience, key)) ||
      (trigger.type === 'list-joined' && trigger.list === key) ||
      steps.some((step) => 'set' in step && step.set.lists?.includes(key)),
  );
  if (!user) return undefined;
  const message = `The sequence "${user.name}" names this list; change it first, or let it finish enrolling its audience`;
  return refuse('conflict', 'list-in-sequence', message, { details: { sequenceId: user.id, name: user.name } });
}
