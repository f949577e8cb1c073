import { z } from 'zod';
import { categoryWarnings, countAudience } from '../../../../../application/audiences/count.js';
import { audienceWarnings, widensByMistake } from '../../../../../application/audiences/known-fields.js';
import { resolveAudience } from '../../../../../application/audiences/resolve.js';
import {
  cancelBroadcast,
  changeBroadcast,
  createBroadcast,
  pauseBroadcast,
  resumeBroadcast,
  sendDraft,
} from '../../../../../application/broadcasts/commands.js';
import { loadBroadcast } from '../../../../../application/broadcasts/decide.js';
import { forecast } from '../../../../../application/broadcasts/forecast.js';
import { listRecipients } from '../../../../../application/broadcasts/ledger-reports.js';
import { getBroadcast, listBroadcasts } from '../../../../../application/broadcasts/queries.js';
import { resolveRecipient, retryFailedRecipients } from '../../../../../application/broadcasts/recipients.js';
import { untrackedWarnings } from '../../../../../application/broadcasts/untracked.js';
import type { BroadcastView } from '../../../../../application/broadcasts/views.js';
import { contentWarnings } from '../../../../../application/content/warnings.js';
import type { App } from '../../../../../application/runtime/app.js';
import { createOnce } from '../../../../../application/runtime/idempotency.js';
import { broadcastStatuses } from '../../../../../domain/broadcasts/broadcast.js';
import { resolutions } from '../../../../../domain/delivery/target.js';
import { ok, type Result } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, pageOf, pageQuery, showing, showPage } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { count } from '../kernel/schemas.js';
import { warned, warnings } from '../kernel/warnings.js';
import { readContent } from './content.js';
import { ledgerFilterOf, ledgerQuery, recipientAnswer, showRecipient } from './ledger-schemas.js';
import { broadcastAnswer, broadcastChanges, broadcastInput, countInput, showBroadcast } from './schemas.js';
import { showWaiting, waitingAnswer } from './timing.js';

const params = z.object({ id: identifier });

const shown = showing(showBroadcast);

const warnedAnswer = broadcastAnswer.extend({ warnings });

const shownWithWarnings = (
  app: App,
  broadcast: Result<BroadcastView>,
): Promise<Result<z.output<typeof warnedAnswer>>> =>
  warned(shown(broadcast), async ({ audience, content, channel, category }) => [
    ...(await audienceWarnings(app, audience)),
    ...(await untrackedWarnings(app, audience)),
    ...(await categoryWarnings(app, { audience, channel, category })),
    ...(await contentWarnings(app, content)),
  ]);

export function broadcastRoutes(): Route[] {
  const action = (name: string, summary: string, perform: typeof pauseBroadcast): Route =>
    route({
      method: 'POST',
      path: `/broadcasts/{id}/${name}`,
      summary,
      right: 'go on with a broadcast',
      params,
      answer: broadcastAnswer,
      handle: async ({ app, actor, params: { id } }) => shown(await perform(app, actor, id)),
    });

  return [
    route({
      method: 'POST',
      path: '/broadcasts',
      summary: 'Send, schedule or draft a broadcast',
      right: 'write to a structure',
      body: broadcastInput,
      idempotent: true,
      status: 201,
      answer: warnedAnswer,
      async handle({ app, actor, body, idempotency }) {
        const create = async (id: string): Promise<Result<BroadcastView>> => {
          const content =
            (await widensByMistake(app, body.audience)) ??
            (await readContent(app, body.channel ?? 'telegram', body.content));
          return content.ok ? createBroadcast(app, actor, id, { ...body, content: content.value }) : content;
        };
        return shownWithWarnings(app, await createOnce(app, idempotency, create, (id) => getBroadcast(app, actor, id)));
      },
    }),
    route({
      method: 'GET',
      path: '/broadcasts',
      summary: 'List broadcasts, newest first',
      right: 'see every broadcast',
      query: pageQuery.extend({ status: z.enum(broadcastStatuses).optional(), authorId: identifier.optional() }),
      answer: pageOf(broadcastAnswer),
      handle: async ({ app, actor, query }) => ok(showPage(await listBroadcasts(app, actor, query), showBroadcast)),
    }),
    route({
      method: 'GET',
      path: '/broadcasts/{id}',
      summary: 'Read a broadcast and its progress',
      right: 'see a broadcast',
      params,
      answer: broadcastAnswer,
      handle: async ({ app, actor, params: { id } }) => shown(await getBroadcast(app, actor, id)),
    }),
    route({
      method: 'PATCH',
      path: '/broadcasts/{id}',
      summary: 'Change anything in a draft; later only priority, the time or content, for unsent copies',
      right: 'go on with a broadcast',
      params,
      body: broadcastChanges,
      conditional: true,
      answer: warnedAnswer,
      async handle({ app, actor, params: { id }, body, seen }) {
        const current = await loadBroadcast(app, actor, id);
        if (!current.ok) return current;
        const widened = body.audience && (await widensByMistake(app, body.audience, current.value.audience));
        if (widened) return widened;
        const content = body.content && (await readContent(app, body.channel ?? current.value.channel, body.content));
        if (content && !content.ok) return content;
        return shownWithWarnings(
          app,
          await changeBroadcast(app, actor, id, { ...body, content: content?.value }, seen),
        );
      },
    }),
    route({
      method: 'POST',
      path: '/broadcasts/{id}/send',
      summary: 'Send a draft',
      right: 'go on with a broadcast',
      params,
      conditional: true,
      answer: warnedAnswer,
      handle: async ({ app, actor, params: { id }, seen }) =>
        shownWithWarnings(app, await sendDraft(app, actor, id, seen)),
    }),
    action('pause', 'Pause a broadcast', pauseBroadcast),
    action('resume', 'Resume a paused or failed broadcast', resumeBroadcast),
    action('cancel', 'Cancel a broadcast: whoever is pending is skipped', cancelBroadcast),
    route({
      method: 'POST',
      path: '/broadcasts/{id}/retry-failed',
      summary: 'Try the failed recipients again',
      right: 'go on with a broadcast',
      params,
      answer: broadcastAnswer.extend({ retried: count.describe('Those who are still unreachable are not retried') }),
      async handle({ app, actor, params: { id } }) {
        const view = await retryFailedRecipients(app, actor, id);
        return view.ok ? ok({ ...showBroadcast(view.value), retried: view.value.retried }) : view;
      },
    }),
    route({
      method: 'GET',
      path: '/broadcasts/{id}/recipients',
      summary: 'Read the ledger: what became of each recipient',
      right: 'see who got a broadcast',
      params,
      query: pageQuery.extend(ledgerQuery.shape),
      answer: pageOf(recipientAnswer),
      handle: async ({ app, actor, params: { id }, query }) =>
        shownPage(await listRecipients(app, actor, id, { ...query, ...ledgerFilterOf(query) }), showRecipient),
    }),
    route({
      method: 'POST',
      path: '/broadcasts/{id}/recipients/{subscriberId}/resolve',
      summary: 'Settle a recipient whose status is unknown',
      right: 'go on with a broadcast',
      params: params.extend({ subscriberId: identifier }),
      body: z.strictObject({ outcome: z.enum(resolutions) }),
      answer: recipientAnswer,
      async handle({ app, actor, params: { id, subscriberId }, body }) {
        const resolved = await resolveRecipient(app, actor, id, subscriberId, body.outcome);
        return resolved.ok ? ok(showRecipient(resolved.value)) : resolved;
      },
    }),
    route({
      method: 'POST',
      path: '/audiences/count',
      summary: 'Count who matches an audience, and how many of them can be reached',
      right: 'look over a structure',
      body: countInput,
      answer: z.object({
        matching: count,
        reachable: count,
        overCap: count.describe(
          'Those among the reachable whom the cap would leave out, going by what has been sent so far',
        ),
        overCapIsEstimate: z.boolean(),
        waiting: waitingAnswer,
        warnings,
      }),
      async handle({ app, actor, body }) {
        const resolved = (await widensByMistake(app, body.audience)) ?? (await resolveAudience(app, body.audience));
        if (!resolved.ok) return resolved;
        const audience = resolved.value;
        const counted = await countAudience(app, actor, body);
        if (!counted.ok) return counted;
        const { waiting, ...capped } = await forecast(app, { ...body, audience }, counted.value.reachable);
        return warned(ok({ ...counted.value, ...capped, waiting: showWaiting(waiting) }), async () => [
          ...(await audienceWarnings(app, audience)),
          ...(await untrackedWarnings(app, audience)),
          ...(await categoryWarnings(app, { ...body, audience })),
        ]);
      },
    }),
  ];
}
