import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { savedSegment } from '../../domain/audiences/saved-segment.js';
import { mailTemplate } from '../../domain/content/mail-template.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { auditActions } from '../../projections/audit/actions.js';
import { type AuditEntry, auditTrail, subjectTypeOf, terms } from '../../projections/audit/trail.js';
import type { Condition } from '../../projections/kernel/collection.js';
import { type Page, type PageRequest, sortable } from '../../projections/kernel/page.js';
import { sequences } from '../../projections/sequences/sequences.js';
import { currentKeys, currentUsers } from '../access/rosters.js';
import { nameAuthor, type NamedAuthor, nameOf } from '../people/authors.js';
import { search } from '../people/search.js';
import type { App } from '../runtime/app.js';

export interface AuditQuery extends PageRequest {
  actorId?: string;
  subjectId?: string;
  /** A whole action, or the type of a subject. */
  action?: string;
  /** An id, or a part of an action or of someone's name. */
  q?: string;
  from?: number;
  to?: number;
}

export interface AuditView extends Pick<AuditEntry, 'at' | 'action' | 'particulars'> {
  actor: NamedAuthor;
  subject: { type: string; id: string };
  subjectName: string | null;
}

/** A search for a common name finds what concerns only this many of its bearers. */
const maxNamesakes = 50;

/** Newest first. */
export async function readAudit(app: App, actor: Actor, query: AuditQuery): Promise<Result<Page<AuditView>>> {
  if (!may(actor, 'read the audit trail')) return forbidden('read the audit trail');
  await Promise.all([app.readModels.catchUp(), app.readModels.catchUpOn('reporting')]);
  const { actorId, subjectId, action, q, from = 0, to, limit, cursor } = query;
  const where: Condition[] = [];
  if (subjectId !== undefined) where.push({ field: 'terms', eq: terms.subject(subjectId) });
  if (actorId !== undefined) where.push({ field: 'terms', eq: terms.actor(actorId) });
  if (q !== undefined) where.push({ field: 'terms', in: await termsFor(app, q) });
  if (action !== undefined) where.push({ field: 'terms', eq: terms.action(action) });
  // This also leaves out the erased rows, which have no time.
  where.push({ field: 'timeKey', gte: sortable(Math.max(from, 0)) });
  if (to !== undefined) where.push({ field: 'timeKey', lt: sortable(Math.max(to, 0)) });

  const listing = { where, orderBy: 'timeKey', descending: true, after: cursor, limit: limit + 1 };
  const rows = await app.documents.find(auditTrail, listing);
  const items = await Promise.all(rows.slice(0, limit).map((row) => viewOf(app, row as AuditEntry)));
  return ok({ items, nextCursor: rows.length > limit ? (rows[limit - 1]?.timeKey ?? null) : null });
}

/** The trail holds no names, so a name is first turned into the ids of those who bear it now. */
async function termsFor(app: App, text: string): Promise<string[]> {
  const has = (name: string | null): boolean => name?.toLowerCase().includes(text.toLowerCase()) === true;
  const bearers = [
    ...[...(await currentUsers(app)).values()].filter(({ login, name }) => has(login) || has(name)),
    ...[...(await currentKeys(app)).values()].filter(({ name }) => has(name)),
    ...(await search(app, text, [], { limit: maxNamesakes })).items,
  ];
  const ids = new Set([text, ...bearers.map(({ id }) => id)]);
  return [
    ...[...ids].flatMap((id) => [terms.actor(id), terms.subject(id)]),
    ...auditActions.filter(has).map(terms.action),
  ];
}

async function nameOfSubject(app: App, { type, id }: AuditView['subject']): Promise<string | null> {
  if (type === 'sequence') return (await app.documents.get(sequences, id))?.name ?? null;
  if (type !== 'segment' && type !== 'template') return nameOf(app, type === 'conversation' ? 'subscriber' : type, id);
  // Their id is a hash of their name, which the first event still tells once they are deleted.
  const [first] = await app.log.read(
    type === 'segment' ? streamOf(savedSegment, id) : streamOf(mailTemplate, id),
    0,
    1,
  );
  return (first?.event as { name: string } | undefined)?.name ?? null;
}

async function viewOf(app: App, { at, by, action, subjectId, particulars }: AuditEntry): Promise<AuditView> {
  const subject = { type: subjectTypeOf(action), id: subjectId };
  const subjectName = await nameOfSubject(app, subject);
  return { at, actor: await nameAuthor(app, by), action, subject, subjectName, particulars };
}
