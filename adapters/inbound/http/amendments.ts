import { z } from 'zod';
import type { Amendments } from '../../../application/amendments/report.js';
import type { App } from '../../../application/app.js';
import { correctBroadcast, recallBroadcast } from '../../../application/broadcasts/amend.js';
import { getBroadcast, readLedger } from '../../../application/broadcasts/queries.js';
import { contentInput } from '../../../application/content/content-schema.js';
import { correctPublication, recallPublication } from '../../../application/publications/commands.js';
import { getPublication } from '../../../application/publications/queries.js';
import type { PublicationView } from '../../../application/publications/views.js';
import type { Actor } from '../../../domain/actor.js';
import { ok, refuse, type Result } from '../../../domain/result.js';
import type { TelegramContent } from '../../../domain/telegram-content.js';
import { broadcastAnswer, showBroadcast } from './broadcast-schemas.js';
import { publicationAnswer, showPublication } from './publication-schemas.js';
import { route, type Route } from './route.js';
import { identifier, pageOf, pageQuery, showing, showPage } from './schemas.js';

/** What differs between the routes of broadcasts and of posts. */
interface Subject<View, Answer extends z.ZodType> {
  path: string;
  noun: string;
  answer: Answer;
  show: (view: View) => z.output<Answer>;
  amendments: (view: View) => Partial<Amendments>;
  /** Whether a copy's target is a subscriber. */
  personal: boolean;
  get: (app: App, actor: Actor, id: string) => Promise<Result<View>>;
  recall: (app: App, actor: Actor, id: string) => Promise<Result<View>>;
  correct: (app: App, actor: Actor, id: string, content: TelegramContent) => Promise<Result<View>>;
}

const params = z.object({ id: identifier });

/** As the ledger of the amendment's own job has them. */
const ledgerStatuses = { pending: 'pending', done: 'sent', failed: 'failed', unknown: 'unknown' } as const;

const copyAnswer = z.object({
  subscriberId: z.string().nullable().describe('Null for a post'),
  status: z.enum(['pending', 'done', 'failed', 'skipped', 'unknown']).describe('Unknown: Telegram never answered'),
  reason: z.string().nullable(),
});

function routesOf<View, Answer extends z.ZodType>(app: App, subject: Subject<View, Answer>): Route[] {
  const { path, noun, answer } = subject;
  const shown = showing(subject.show);

  const copies = (amendment: keyof Amendments): Route =>
    route({
      method: 'GET',
      path: `${path}/{id}/${amendment}/copies`,
      summary: `What the ${amendment} of a ${noun} did to each copy`,
      params,
      query: pageQuery.extend({ status: z.enum(['pending', 'done', 'failed', 'unknown']).optional() }),
      answer: pageOf(copyAnswer),
      async handle({ actor, params: { id }, query }) {
        const found = await subject.get(app, actor, id);
        if (!found.ok) return found;
        const report = subject.amendments(found.value)[amendment];
        if (!report) return refuse('not-found', `${amendment}-not-found`, `This ${noun} has had no ${amendment}`);
        const page = await readLedger(app, report.job, {
          ...query,
          status: query.status && ledgerStatuses[query.status],
        });
        return ok(
          showPage(page, ({ subscriberId, status, reason }) => ({
            subscriberId: subject.personal ? subscriberId : null,
            status: status === 'sent' ? ('done' as const) : status,
            reason,
          })),
        );
      },
    });

  return [
    route({
      method: 'POST',
      path: `${path}/{id}/recall`,
      summary: `Recall a ${noun}: stop what is unsent, and delete what was sent`,
      params,
      answer,
      handle: async ({ actor, params: { id } }) => shown(await subject.recall(app, actor, id)),
    }),
    route({
      method: 'POST',
      path: `${path}/{id}/correct`,
      summary: `Correct a ${noun}: edit what was sent, and change what is unsent`,
      params,
      body: z.strictObject({ content: contentInput.describe('Text, html, entities or buttons; the rest is kept') }),
      answer,
      handle: async ({ actor, params: { id }, body }) => shown(await subject.correct(app, actor, id, body.content)),
    }),
    copies('recall'),
    copies('correction'),
  ];
}

export const amendmentRoutes = ({ app }: { app: App }): Route[] => [
  ...routesOf(app, {
    path: '/broadcasts',
    noun: 'broadcast',
    answer: broadcastAnswer,
    show: showBroadcast,
    amendments: (view) => view,
    personal: true,
    get: getBroadcast,
    recall: recallBroadcast,
    correct: correctBroadcast,
  }),
  ...routesOf<PublicationView, typeof publicationAnswer>(app, {
    path: '/publications',
    noun: 'post',
    answer: publicationAnswer,
    show: showPublication,
    amendments: (view) => (view.kind === 'post' ? view : {}),
    personal: false,
    get: getPublication,
    recall: recallPublication,
    correct: correctPublication,
  }),
];
