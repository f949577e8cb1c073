import type { Broadcast } from '../../domain/broadcasts/broadcast.js';
import { reachableBy } from '../../projections/audiences/segment.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { allowedSources } from '../../projections/people/source-policies.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { candidateFilter, membersAmong } from '../audiences/members.js';
import type { Plan, PlanRequest } from '../delivery/jobs/job-kind.js';
import type { App } from '../runtime/app.js';

/** The audience is walked twice in joining order: once to send, and once after the cut-off for those who were missed. */
interface Cursor {
  /** Set during the second pass. */
  cutOffAt?: number;
  /** Which list; other scopes have just one. */
  scope: number;
  /** The join key of the last person seen. */
  after?: string;
  /** Set when this walk has passed over closed zones: when the first of them opens, under which limits. */
  passedOver?: { until: number; under: string };
}

function filtersOf({ audience, channel, sender, category, startedAt }: Broadcast, also: Filter, now: number): Filter[] {
  const scopes = 'lists' in audience ? audience.lists.map((list) => ({ ...audience, lists: [list] })) : [audience];
  return scopes.map((scope) => [
    ...candidateFilter(scope, startedAt ?? now),
    reachableBy(channel, category, sender),
    ...also,
  ]);
}

export const readCursor = (cursor: string): Cursor => (cursor === '' ? { scope: 0 } : (JSON.parse(cursor) as Cursor));

/** `only` narrows this stretch of the walk. */
export async function planAudience(
  app: App,
  id: string,
  broadcast: Broadcast,
  request: Pick<PlanRequest, 'cursor' | 'limit' | 'drained' | 'signal'>,
  only: Filter = [],
): Promise<Plan> {
  const { limit, drained, signal } = request;
  const also = [...(await allowedSources(app.documents, broadcast.category)), ...only];
  const filters = filtersOf(broadcast, also, app.clock.now());
  let cursor = readCursor(request.cursor);
  const targets = new Set<string>();

  while (targets.size < limit && !signal.aborted) {
    const where = filters[cursor.scope];
    if (!where) {
      if (cursor.cutOffAt !== undefined) return { targets: [...targets], cursor: null };
      // The cut-off comes as late as it can, so that whoever joins while the rest are being sent gets it too.
      if (targets.size > 0 || !drained) break;
      cursor = { cutOffAt: app.clock.now(), scope: 0 };
      await app.readModels.catchUp();
      continue;
    }
    const page = await app.documents.findKeys(subscribers, { where, orderBy: 'joinKey', after: cursor.after, limit });
    const planned = await app.documents.getMany(
      ledger,
      page.map((person) => ledgerId(id, person.id)),
    );
    const unplanned = page.map((person) => person.id).filter((person) => !planned.has(ledgerId(id, person)));
    const members = await membersAmong(app, broadcast.audience, broadcast.startedAt ?? app.clock.now(), unplanned);
    for (const person of page) {
      if (members.has(person.id)) targets.add(person.id);
      cursor = { ...cursor, after: String(person.order) };
      if (targets.size === limit) break;
    }
    if (page.length < limit && targets.size < limit) cursor = { ...cursor, scope: cursor.scope + 1, after: undefined };
    // A long sweep finds few people, and an embedded store would never give way by itself.
    await app.clock.sleep(0);
  }
  return { targets: [...targets], cursor: JSON.stringify(cursor) };
}
