import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { Audience } from '../../domain/audiences/audience.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { categoriesIn } from '../../domain/sequences/course.js';
import { type Admission, admit, finishAdmission, type Sequence, sequence } from '../../domain/sequences/sequence.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { sortable } from '../../projections/kernel/page.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { enrolments } from '../../projections/sequences/enrolments.js';
import { sequences } from '../../projections/sequences/sequences.js';
import { widensByMistake } from '../audiences/known-fields.js';
import { unknownList } from '../audiences/known-lists.js';
import { countMembers } from '../audiences/count-members.js';
import { candidateFilter, membersAmong } from '../audiences/members.js';
import { resolveAudience } from '../audiences/resolve.js';
import type { App } from '../runtime/app.js';
import { readWhole } from '../runtime/read-whole.js';
import { execute } from '../runtime/streams.js';
import { decideOn, loadSequence } from './commands.js';
import { enterAll, whoHasEntered } from './entering.js';

// An admission enrols an audience that is there already. Nothing else ever does.

const pageSize = 1000;

const stillSubscribed = (state: Sequence): Filter =>
  categoriesIn(state).includes('marketing') ? [{ field: 'status', notIn: ['unsubscribed'] }] : [];

/** The members among the next page of people who had joined by `at`. `next` is undefined after the last page. */
async function readPage(
  app: App,
  state: Sequence,
  { audience, at }: Pick<Admission, 'audience' | 'at'>,
  after: string | undefined,
): Promise<{ ids: string[]; next: string | undefined }> {
  const joinedBy = { field: 'joinKey', lt: sortable(at + 1, 13) };
  const where = [...candidateFilter(audience, at), ...stillSubscribed(state), joinedBy];
  const keys = await app.documents.findKeys(subscribers, { where, orderBy: 'joinKey', after, limit: pageSize });
  const ids = keys.map(({ id }) => id);
  return { ids: [...(await membersAmong(app, audience, at, ids))], next: keys[pageSize - 1]?.order.toString() };
}

async function countNewcomers(app: App, id: string, state: Sequence, audience: Audience): Promise<number> {
  if ((await app.documents.count(enrolments, [{ field: 'sequenceId', eq: id }])) === 0) {
    return (await countMembers(app, audience, [stillSubscribed(state)]))[0] ?? 0;
  }
  const at = app.clock.now();
  let count = 0;
  let after: string | undefined;
  do {
    const { ids, next } = await readPage(app, state, { audience, at }, after);
    count += ids.length - (await whoHasEntered(app, id, ids)).size;
    after = next;
    // SQLite answers without I/O, so only this pause lets the sender run.
    await app.clock.sleep(0);
  } while (after !== undefined);
  return count;
}

/** How many of an audience would enter: it leaves out whoever has entered before, or has unsubscribed. */
export async function countAdmission(
  app: App,
  actor: Actor,
  id: string,
  wanted: Audience,
): Promise<Result<{ audience: Audience; count: number }>> {
  if (!may(actor, 'change sequences')) return forbidden('change sequences');
  const found = await loadSequence(app, id);
  if (!found.ok) return found;
  await app.readModels.catchUp();
  const refused = (await unknownList(app, wanted)) ?? (await widensByMistake(app, wanted));
  const audience = refused ?? (await resolveAudience(app, wanted));
  if (!audience.ok) return audience;
  const count = await readWhole(app, () => countNewcomers(app, id, found.value, audience.value));
  return ok({ audience: audience.value, count });
}

/** The caller supplies the order's id, and states the count that they expect. People then enter in the background. */
export async function orderAdmission(
  app: App,
  actor: Actor,
  id: string,
  order: Omit<Admission, 'at'>,
): Promise<Result<{ count: number }>> {
  const at = app.clock.now();
  const counted = await countAdmission(app, actor, id, order.audience);
  if (!counted.ok) return counted;
  const { audience, count } = counted.value;
  const ordered = await decideOn(app, id, (state) => admit(state, { ...order, audience, at }, count));
  return ordered.ok ? ok({ count: ordered.value.admission?.count ?? count }) : ordered;
}

/** How far an admission has come. It is not stored: after a restart the walk begins again, and passes over the done. */
export interface Walk {
  admissionId: string;
  after: string;
}

/** Enrols the next page of the sequence's admission, if it has one. */
export async function admitPage(app: App, id: string, walk: Walk | undefined): Promise<Walk | undefined> {
  const page = await readWhole(app, async () => {
    const row = await app.documents.get(sequences, id);
    if (!row?.admission) return undefined;
    const admissionId = row.admission.id;
    const after = walk?.admissionId === admissionId ? walk.after : undefined;
    return { row, admissionId, ...(await readPage(app, row, row.admission, after)) };
  });
  if (!page) return undefined;
  const { row, admissionId, ids, next } = page;
  const candidates = ids.map((subscriberId) => ({ subscriberId, entry: '' }));
  await enterAll(app, row, candidates);
  if (next !== undefined) return { admissionId, after: next };
  await execute(app, sequence, id, (state) => finishAdmission(state, admissionId, app.clock.now()));
  return undefined;
}
