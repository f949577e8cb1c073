import type { Actor } from '../../domain/access/actor.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { allIdsOf } from '../../domain/people/subscriber.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { type AuditView, readAudit } from './queries.js';

const pageSize = 500;

/** What was done to a person's record, and what they did as a leader, newest first. */
export async function auditOfPerson(app: App, actor: Actor, person: SubscriberRow): Promise<Result<AuditView[]>> {
  const ids = allIdsOf(person);
  // A list may have the same id as a person.
  const isAboutThem = ({ subject }: AuditView): boolean => subject.type === 'subscriber' && ids.includes(subject.id);
  const found: AuditView[] = [];
  for (const filter of ids.flatMap((id) => [{ subjectId: id }, { actorId: id }])) {
    let cursor: string | undefined;
    do {
      const page = await readAudit(app, actor, { ...filter, limit: pageSize, cursor });
      if (!page.ok) return page;
      found.push(
        ...page.value.items.filter((entry) =>
          'subjectId' in filter ? isAboutThem(entry) : entry.actor.kind === 'subscriber' && !isAboutThem(entry),
        ),
      );
      cursor = page.value.nextCursor ?? undefined;
    } while (cursor !== undefined);
  }
  return ok(found.sort((a, b) => b.at - a.at));
}
