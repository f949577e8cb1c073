import { z } from 'zod';
import { type AuditView, readAudit } from '../../../../../application/audit/queries.js';
import { type AuditAction, auditActions } from '../../../../../projections/audit/actions.js';
import { subjectTypeOf } from '../../../../../projections/audit/trail.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, identifier, pageOf, pageQuery, timeAnswer, timeInput } from '../../frame/schemas.js';
import { authorAnswer } from '../kernel/authors.js';
import { shownPage } from '../kernel/pages.js';
import { searchInput } from '../kernel/schemas.js';

export const auditAnswer = z.object({
  at: timeAnswer,
  actor: authorAnswer,
  action: z.enum(auditActions),
  subject: z.object({ type: z.string(), id: z.string() }),
  subjectName: z.string().nullable().describe('Of a user, a key or a subscriber, as it is now'),
  particulars: z.array(z.string()).describe('A role, scopes, or the keys that changed. Never their values'),
});

export const showAudit = (entry: AuditView): z.output<typeof auditAnswer> => ({
  ...entry,
  at: formatTime(entry.at),
  action: entry.action as AuditAction,
});

const query = pageQuery.extend({
  q: searchInput.describe('An id, a part of an action, or the name of a user, a key or a subscriber'),
  actorId: identifier.optional(),
  subjectId: identifier.optional(),
  action: z
    .enum(
      [...auditActions, ...new Set(auditActions.map(subjectTypeOf))],
      'expected an action, or the type of a subject',
    )
    .optional()
    .describe('An action, or the type of a subject'),
  from: timeInput.optional(),
  to: timeInput.optional(),
});

export const auditRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/audit',
    summary: 'Read who did what, newest first',
    right: 'read the audit trail',
    query,
    answer: pageOf(auditAnswer),
    handle: async ({ app, actor, query: asked }) => shownPage(await readAudit(app, actor, asked), showAudit),
  }),
];
