import { z } from 'zod';
import type { Amendments } from '../../../../../application/amendments/report.js';
import { correctBroadcast, recallBroadcast } from '../../../../../application/broadcasts/amend.js';
import { readLedger } from '../../../../../application/broadcasts/ledger.js';
import { getBroadcast } from '../../../../../application/broadcasts/queries.js';
import { contentInput } from '../../../../../application/content/telegram/content-schema.js';
import { hasExpired } from '../../../../../application/delivery/expiry.js';
import { correctPost, recallPost } from '../../../../../application/posts/commands.js';
import { getPost } from '../../../../../application/posts/queries.js';
import type { PostOrSeriesView } from '../../../../../application/posts/views.js';
import type { App } from '../../../../../application/runtime/app.js';
import type { Seen } from '../../../../../application/runtime/versions.js';
import type { Actor } from '../../../../../domain/access/actor.js';
import type { Action } from '../../../../../domain/access/may.js';
import type { TelegramContent } from '../../../../../domain/content/telegram-content.js';
import { ledgerExpired } from '../../../../../domain/delivery/expiry.js';
import { ok, refuse, type Result } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, pageOf, pageQuery, showing, showPage } from '../../frame/schemas.js';
import { broadcastAnswer, showBroadcast } from '../broadcasts/schemas.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';
import { postAnswer, showPost } from '../posts/schemas.js';

/** What differs between the routes of broadcasts and of posts. */
interface Subject<View, Answer extends z.ZodType> {
  path: string;
  noun: string;
  rights: Record<'amend' | 'readCopies', Action>;
  answer: Answer;
  show: (view: View) => z.output<Answer>;
  amendments: (view: View) => Partial<Amendments>;
  /** Whether a copy's target is a subscriber. */
  personal: boolean;
  get: (app: App, actor: Actor, id: string) => Promise<Result<View>>;
  recall: (app: App, actor: Actor, id: string) => Promise<Result<View>>;
  correct: (app: App, actor: Actor, id: string, content: TelegramContent, seen: Seen) => Promise<Result<View>>;
}

const params = z.object({ id: identifier });

/** Each status of a copy, as the ledger of the recall or the correction names it. */
const ledgerStatuses = { pending: 'pending', done: 'sent', failed: 'failed', unknown: 'unknown' } as const;

const copyAnswer = z.object({
  subscriberId: z.string().nullable().describe('Null for a post'),
  status: z.enum(['pending', 'done', 'failed', 'skipped', 'unknown']).describe('Unknown: Telegram never answered'),
  ...optionalReasonFields(),
});

function routesOf<View, Answer extends z.ZodType>(subject: Subject<View, Answer>): Route[] {
  const { path, noun, rights, answer } = subject;
  const shown = showing(subject.show);

  const copies = (amendment: keyof Amendments): Route =>
    route({
      method: 'GET',
      path: `${path}/{id}/${amendment}/copies`,
      summary: `What the ${amendment} of a ${noun} did to each copy`,
      right: rights.readCopies,
      params,
      query: pageQuery.extend({ status: z.enum(['pending', 'done', 'failed', 'unknown']).optional() }),
      answer: pageOf(copyAnswer),
      async handle({ app, actor, params: { id }, query }) {
        const found = await subject.get(app, actor, id);
        if (!found.ok) return found;
        const report = subject.amendments(found.value)[amendment];
        if (!report) return refuse('not-found', `${amendment}-not-found`, `This ${noun} has had no ${amendment}`);
        const page = await readLedger(app, report.job, {
          ...query,
          status: query.status && ledgerStatuses[query.status],
        });
        if (await hasExpired(app, id)) return ledgerExpired();
        return ok(
          showPage(page, ({ subscriberId, status, reason }) => ({
            subscriberId: subject.personal ? subscriberId : null,
            status: status === 'sent' ? ('done' as const) : status,
            ...showOptionalReason(reason),
          })),
        );
      },
    });

  return [
    route({
      method: 'POST',
      path: `${path}/{id}/recall`,
      summary: `Recall a ${noun}: stop what is unsent, and delete what was sent`,
      right: rights.amend,
      params,
      answer,
      handle: async ({ app, actor, params: { id } }) => shown(await subject.recall(app, actor, id)),
    }),
    route({
      method: 'POST',
      path: `${path}/{id}/correct`,
      summary: `Correct a ${noun}: edit what was sent, and change what is unsent`,
      right: rights.amend,
      params,
      body: z.strictObject({ content: contentInput.describe('Text, html, entities or buttons; the rest is kept') }),
      answer,
      conditional: true,
      handle: async ({ app, actor, params: { id }, body, seen }) =>
        shown(await subject.correct(app, actor, id, body.content, seen)),
    }),
    copies('recall'),
    copies('correction'),
  ];
}

export const amendmentRoutes = (): Route[] => [
  ...routesOf({
    path: '/broadcasts',
    noun: 'broadcast',
    rights: { amend: 'go on with a broadcast', readCopies: 'see who got a broadcast' },
    answer: broadcastAnswer,
    show: showBroadcast,
    amendments: (view) => view,
    personal: true,
    get: getBroadcast,
    recall: recallBroadcast,
    correct: correctBroadcast,
  }),
  ...routesOf<PostOrSeriesView, typeof postAnswer>({
    path: '/publications',
    noun: 'post',
    rights: { amend: "post without Telegram's word", readCopies: 'see every post' },
    answer: postAnswer,
    show: showPost,
    amendments: (view) => (view.kind === 'post' ? view : {}),
    personal: false,
    get: getPost,
    recall: recallPost,
    correct: correctPost,
  }),
];
