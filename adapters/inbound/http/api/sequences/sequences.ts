import { z } from 'zod';
import type { App } from '../../../../../application/runtime/app.js';
import { createOnce, once } from '../../../../../application/runtime/idempotency.js';
import { countAdmission, orderAdmission } from '../../../../../application/sequences/admissions.js';
import { changeSequence, createSequence, deleteSequence } from '../../../../../application/sequences/commands.js';
import { getSequence, listSequences, listStepRecipients } from '../../../../../application/sequences/queries.js';
import { sequenceWarnings } from '../../../../../application/sequences/warnings.js';
import type { Actor } from '../../../../../domain/access/actor.js';
import { ok, type Result } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, pageOf, pageQuery, showing } from '../../frame/schemas.js';
import { audienceInput } from '../audiences/schemas.js';
import { ledgerFilterOf, ledgerQuery, recipientAnswer, showRecipient } from '../broadcasts/ledger-schemas.js';
import { shownPage } from '../kernel/pages.js';
import { count } from '../kernel/schemas.js';
import { warned, warnings } from '../kernel/warnings.js';
import { sequenceAnswer, sequenceInput, showSequence, showSummary, summaryAnswer } from './schemas.js';

const params = z.object({ id: identifier });
const shown = showing(showSequence);
const warnedAnswer = sequenceAnswer.extend({ warnings });

async function answerWith(
  app: App,
  actor: Actor,
  saved: Result<{ id: string }>,
): Promise<Result<z.output<typeof warnedAnswer>>> {
  const view = saved.ok ? await getSequence(app, actor, saved.value.id) : saved;
  return view.ok ? warned(shown(view), () => sequenceWarnings(app, view.value)) : view;
}

export function sequenceRoutes(): Route[] {
  const turn = (name: string, summary: string, active: boolean): Route =>
    route({
      method: 'POST',
      path: `/sequences/{id}/${name}`,
      summary,
      right: 'change sequences',
      params,
      answer: warnedAnswer,
      handle: async ({ app, actor, params: { id } }) =>
        answerWith(app, actor, await changeSequence(app, actor, id, { active })),
    });

  return [
    route({
      method: 'POST',
      path: '/sequences',
      summary: 'Create a sequence: a trigger, then steps',
      right: 'change sequences',
      body: sequenceInput,
      idempotent: true,
      status: 201,
      answer: warnedAnswer,
      async handle({ app, actor, body, idempotency }) {
        const create = (id: string): Promise<Result<{ id: string }>> => createSequence(app, actor, id, body);
        return answerWith(app, actor, await createOnce(app, idempotency, create, (id) => Promise.resolve(ok({ id }))));
      },
    }),
    route({
      method: 'GET',
      path: '/sequences',
      summary: 'List sequences, newest first',
      right: 'read sequences',
      query: pageQuery,
      answer: pageOf(summaryAnswer),
      handle: async ({ app, actor, query }) => shownPage(await listSequences(app, actor, query), showSummary),
    }),
    route({
      method: 'GET',
      path: '/sequences/{id}',
      summary: 'Read a sequence, with how many wait, got it, clicked and left at each step',
      right: 'read sequences',
      params,
      answer: sequenceAnswer,
      handle: async ({ app, actor, params: { id } }) => shown(await getSequence(app, actor, id)),
    }),
    route({
      method: 'PATCH',
      path: '/sequences/{id}',
      summary: 'Change a sequence. Those under way keep their place and their time, and get no step twice',
      right: 'change sequences',
      params,
      body: sequenceInput.partial(),
      conditional: true,
      answer: warnedAnswer,
      handle: async ({ app, actor, params: { id }, body, seen }) =>
        answerWith(app, actor, await changeSequence(app, actor, id, body, seen)),
    }),
    route({
      method: 'DELETE',
      path: '/sequences/{id}',
      summary: 'Delete a sequence. Those under way get nothing more',
      right: 'change sequences',
      params,
      conditional: true,
      answer: z.object({ id: z.string() }),
      handle: ({ app, actor, params: { id }, seen }) => deleteSequence(app, actor, id, seen),
    }),
    turn('pause', 'Pause a sequence: nobody enters, and those under way stay where they are', false),
    turn('resume', 'Turn a sequence on, or let a stopped one go on. It enrols nobody', true),
    route({
      method: 'POST',
      path: '/sequences/{id}/count',
      summary: 'Count how many of an audience would enter a sequence',
      right: 'change sequences',
      params,
      body: z.strictObject({ audience: audienceInput }),
      answer: z.object({ count }),
      async handle({ app, actor, params: { id }, body }) {
        const counted = await countAdmission(app, actor, id, body.audience);
        return counted.ok ? ok({ count: counted.value.count }) : counted;
      },
    }),
    route({
      method: 'POST',
      path: '/sequences/{id}/enrol',
      summary: 'Enrol an existing audience, stating how many that is',
      right: 'change sequences',
      params,
      body: z.strictObject({ audience: audienceInput, count: count.describe('It is refused if more would enter') }),
      idempotent: true,
      status: 202,
      answer: z.object({ count }),
      handle: ({ app, actor, params: { id }, body, idempotency }) =>
        once(app, idempotency, (order) => orderAdmission(app, actor, id, { ...body, id: order })),
    }),
    route({
      method: 'GET',
      path: '/sequences/{id}/steps/{stepId}/recipients',
      summary: "Read a sending step's ledger: what became of each recipient",
      right: 'see who is in a sequence',
      params: params.extend({ stepId: identifier }),
      query: pageQuery.extend(ledgerQuery.shape),
      answer: pageOf(recipientAnswer),
      handle: async ({ app, actor, params: step, query }) =>
        shownPage(await listStepRecipients(app, actor, step, { ...query, ...ledgerFilterOf(query) }), showRecipient),
    }),
  ];
}
