import { z } from 'zod';
import { judgeDeadRun, listDeadRuns } from '../../../../../application/broadcasts/dead-runs.js';
import { type DeadRun, deadRunVerdicts } from '../../../../../domain/broadcasts/dead-run.js';
import { ok, type Result } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, identifier, timeAnswer } from '../../frame/schemas.js';
import { count } from '../kernel/schemas.js';

const params = z.object({ id: identifier });
const verdict = z.enum(deadRunVerdicts);

const answer = z.object({
  items: z.array(
    z.object({ domain: z.string(), dead: count, tried: count, at: timeAnswer, verdict: verdict.nullable() }),
  ),
  nextCursor: z.null(),
});

function show(found: Result<readonly DeadRun[]>): Result<z.output<typeof answer>> {
  if (!found.ok) return found;
  const items = found.value.map((run) => ({ ...run, at: formatTime(run.at), verdict: run.verdict ?? null }));
  return ok({ items, nextCursor: null });
}

export const deadRunRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/broadcasts/{id}/dead-runs',
    summary: 'List the domains at which so many addresses were called dead that nobody is suppressed without a verdict',
    right: 'see a broadcast',
    params,
    answer,
    handle: async ({ app, actor, params: { id } }) => show(await listDeadRuns(app, actor, id)),
  }),
  route({
    method: 'POST',
    path: '/broadcasts/{id}/dead-runs/{domain}',
    summary: 'Say whether the addresses of a run are `dead`, which suppresses them, or `alive`',
    right: 'judge a run of dead addresses',
    params: params.extend({ domain: z.string().max(253).toLowerCase() }),
    body: z.strictObject({ verdict }),
    answer,
    handle: async ({ app, actor, params: { id, domain }, body }) =>
      show(await judgeDeadRun(app, actor, id, domain, body.verdict)),
  }),
];
