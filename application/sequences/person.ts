import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { noSuchSubscriber } from '../../domain/people/subscriber-rules.js';
import { type Page, pageByPlace, type PageRequest } from '../../projections/kernel/page.js';
import { type EnrolmentRow, enrolmentsOf } from '../../projections/sequences/enrolments.js';
import { type SequenceRow, sequences } from '../../projections/sequences/sequences.js';
import { getPerson, idsOf } from '../people/same-person.js';
import type { App } from '../runtime/app.js';

export type EnrolmentView = EnrolmentRow & { sequence: SequenceRow };

/** Newest first, under every id that is theirs. The caller has caught the read models up. */
export async function readEnrolments(app: App, ids: readonly string[]): Promise<EnrolmentView[]> {
  const rows = await enrolmentsOf(app.documents, ids);
  const known = await app.documents.getMany(sequences, [...new Set(rows.map(({ sequenceId }) => sequenceId))]);
  return rows
    .flatMap((row) => {
      const sequence = known.get(row.sequenceId);
      return sequence ? { ...row, sequence } : [];
    })
    .sort((a, b) => b.enteredAt - a.enteredAt);
}

export async function listEnrolments(
  app: App,
  actor: Actor,
  subscriberId: string,
  page: PageRequest,
): Promise<Result<Page<EnrolmentView>>> {
  if (!may(actor, 'see who is in a sequence')) return forbidden('see who is in a sequence');
  await app.readModels.catchUp();
  if (!(await getPerson(app, subscriberId))) return noSuchSubscriber();
  const all = (await readEnrolments(app, await idsOf(app, subscriberId))).filter(({ sequence }) => !sequence.deleted);
  return ok(pageByPlace(all, page));
}
